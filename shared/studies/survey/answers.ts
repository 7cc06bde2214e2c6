/** Reads a questionnaire: a row for each respondent, a column to predict, and items answered with numbers. */
import { InputError } from "../../domain/errors.ts";
import { compareText } from "../../domain/offering.ts";
import { Fault, Problems } from "../../ingest/problems.ts";
import type { ExportFile } from "../../ingest/reading.ts";
import { type Cell, number } from "../../ingest/table/cells.ts";
import { openTables } from "../../ingest/table/open.ts";
import { cellReader } from "../../ingest/table/records.ts";
import { batchesOf, folded } from "../../ingest/table/rows.ts";
import { listed, selectNamed } from "../selection.ts";
import type { SurveyOptions } from "./options.ts";

export type Answers = {
  target: string;
  classes: string[];
  labels: number[];
  /** NaN for a blank. */
  items: { name: string; values: number[] }[];
  /** The headings that are neither the target nor an item. */
  ignored: string[];
};

type Column = { name: string; cells: string[] };

const MOST = { cells: 5_000_000, items: 300, classes: 10 };
const TARGET = /repeat|attempt/i;
/** These hold numbers, but name a thing and do not measure one. */
const IDENTIFIER =
  /^(|(.*_)?(id|code)|instr(uctor)?|teacher|class|course|section|student|respondent|timestamp|year|term)$/;
const AGREEMENT = ["strongly_disagree", "disagree", "neutral", "agree", "strongly_agree"];

const anyNumber = number(-1e9, 1e9);
const answer: Cell<number> = (text) =>
  AGREEMENT.indexOf(folded(text).replace(/^neither.*/, "neutral")) + 1 || anyNumber(text);

export async function readAnswers(
  files: ExportFile[],
  options: Pick<SurveyOptions, "target" | "items">,
): Promise<Answers> {
  const { columns, rowNumbers } = await readColumns(files);
  const target = targetAmong(columns, options.target);
  const readClass = cellReader({
    cell: (text) => (anyNumber(text) instanceof Fault ? text : `${anyNumber(text)}`),
    need: "present",
  });
  const given = target.cells.map(readClass) as (string | null)[];
  const rows = [...given.keys()].filter((row) => given[row] !== null);
  const classes = [...new Set(rows.map((row) => given[row]!))].sort(
    (a, b) => Number(a) - Number(b) || compareText(a, b),
  );
  if (classes.length < 2 || classes.length > MOST.classes) {
    throw new InputError(
      `The target must have 2 to ${MOST.classes} different values, and "${target.name}" has ${classes.length}.`,
    );
  }

  const others = columns.filter((column) => column !== target);
  const candidates = options.items
    ? selectNamed(others, options.items, "item column", ({ name }) => name)
    : others.filter(({ name }) => !IDENTIFIER.test(folded(name).replaceAll(".", "_")));
  const items = candidates.flatMap(({ name, cells }) => {
    const read = cellReader({ cell: answer, need: "present" });
    const values = rows.map((row) => read(cells[row]!));
    const numbers = values.filter((value) => typeof value === "number");
    const faulty = values.filter((value) => value instanceof Fault);
    if (!options.items && (faulty.length > numbers.length || new Set(numbers).size < 2)) return [];
    if (faulty[0])
      throw new InputError(
        `Row ${rowNumbers[rows[values.indexOf(faulty[0])]!]}, column "${name}": ${faulty[0].message}`,
      );
    return { name, values: values.map((value) => (value ?? Number.NaN) as number) };
  });
  if (items.length === 0 || items.length > MOST.items) {
    throw new InputError(
      `The study needs 1 to ${MOST.items} items answered with numbers, and found ${items.length}. Name them with --items.`,
    );
  }
  const ignored = others.map(({ name }) => name).filter((name) => name && !items.some((item) => item.name === name));
  return { target: target.name, classes, labels: rows.map((row) => classes.indexOf(given[row]!)), items, ignored };
}

function targetAmong(columns: Column[], wanted: string | undefined): Column {
  const found = wanted
    ? selectNamed(columns, [wanted], "column", ({ name }) => name)
    : columns.filter(({ name }) => TARGET.test(name));
  if (found.length === 1) return found[0]!;
  throw new InputError(
    `Name the column to predict with --target. Choose from: ${listed(columns.map(({ name }) => name))}.`,
  );
}

async function readColumns(files: ExportFile[]): Promise<{ columns: Column[]; rowNumbers: number[] }> {
  if (files.length !== 1)
    throw new InputError(`The survey study reads one table, and was given ${files.length} files.`);
  const problems = new Problems();
  const [table] = await openTables(files[0]!, problems);
  const filled = (cells: string[]) => cells.filter((cell) => cell.trim() !== "").length;
  const widest = Math.max(0, ...(table?.head ?? []).map(filled));
  if (table === undefined || widest < 2)
    throw new InputError(problems.list()[0]?.message ?? `${files[0]!.name} is not a table.`);

  // A title may stand above the header.
  const header = table.head.findIndex((cells) => filled(cells) > Math.max(1, widest / 2));
  const columns = table.head[header]!.map((name): Column => ({ name: name.trim(), cells: [] }));
  const width = columns.findLastIndex(({ name }) => name !== "") + 1;
  const named = columns.filter(({ name }) => name).map(({ name }) => name.toLowerCase());
  if (new Set(named).size < named.length) throw new InputError("Two columns have the same heading. Rename one.");
  const rowNumbers: number[] = [];
  let row = 0;
  for await (const { rows, broken } of batchesOf(table)) {
    for (const cells of rows) {
      if (row++ <= header || filled(cells) === 0) continue;
      if (cells.length < width || filled(cells.slice(columns.length)) > 0) {
        throw new InputError(`Row ${row} has ${cells.length} cells, and the header has ${width}.`);
      }
      for (const [at, column] of columns.entries()) column.cells.push(cells[at] ?? "");
      rowNumbers.push(row);
    }
    if (broken) throw new InputError(`Row ${row + 1}: ${broken.message}`);
    if (rowNumbers.length * columns.length > MOST.cells)
      throw new InputError(`A survey may have at most ${MOST.cells} cells.`);
  }
  return { columns, rowNumbers };
}
