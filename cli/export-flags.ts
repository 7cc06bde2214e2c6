/** The flags that say how to read an export. They have the names that `earlymark.json` uses. */
import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../shared/domain/errors.ts";
import { type ExportOptions, exportOptions } from "../shared/ingest/options.ts";
import { wholeNumber } from "./options.ts";

export function withExportFlags(command: Command): Command {
  return command
    .option("--as-of <day|date>", "the day of the course, or the date, that the export describes", dayOrDate)
    .option("--replay <term>", "treat this finished term as running on the as-of day")
    .option("--course <name>", "the course, where a file's name does not give it")
    .option("--term <name>", 'the term, such as "Fall 2025", or "current"')
    .option("--id <column>", "the column of student ids")
    .option("--marks <columns>", "the columns of marks, with commas between them", (text) => text.split(","))
    .option("--max <n>", "what each mark is out of", decimal)
    .option("--section <column>", "the column that names each student's group")
    .option("--final <column>", "the column of final results, in a finished gradebook")
    .option("--pass-mark <n>", "the lowest final mark that passes", decimal)
    .option("--seed <n>", "the seed for training", wholeNumber(0, 0xffff_ffff))
    .option("--deep", "also train the attention network");
}

export function exportOptionsOf(flags: object): ExportOptions {
  const given = Object.entries(flags).filter(([name]) => Object.hasOwn(exportOptions.shape, name));
  const { data, error } = exportOptions.safeParse(Object.fromEntries(given));
  if (data) return data;
  const [{ path, message }] = error.issues as [(typeof error.issues)[number]];
  const flag = String(path[0]).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new InputError(
    flag === "as-of" ? "--as-of takes a day, such as 56, or a date, such as 2026-11-23." : `--${flag}: ${message}`,
  );
}

function decimal(text: string): number {
  if (/^-?\d+(?:\.\d+|,\d\d?)?$/.test(text)) return Number(text.replace(",", "."));
  throw new InvalidArgumentError("It must be a number, such as 20 or 9.5.");
}

function dayOrDate(text: string): number | string {
  return /^-?\d+$/.test(text) ? Number(text) : text;
}
