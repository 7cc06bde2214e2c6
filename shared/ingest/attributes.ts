import { type Cell, name } from "./table/cells.ts";

/** One spelling for each group, so that letter case cannot split it in the fairness audit. */
export const group: Cell<string> = (text) =>
  name(text.toLowerCase().replace(/(?<=^|\s)\p{L}/gu, (first) => first.toUpperCase()));

/** OULAD leaves the percent sign off `10-20`, which Excel then takes for a date. */
export const deprivationBand: Cell<string> = (text) => {
  if (/^(?:20-oct|oct-20)$/i.test(text)) return "10-20%";
  return /^\d+-\d+$/.test(text) ? name(`${text}%`) : group(text);
};
