/**
 * A click table the size of OULAD's, from CSV to Parquet bags. The peers only sum the clicks into a list of days for each
 * student. Earlymark also validates them, and reads the five other tables. An argument sets the number of rounds.
 */
import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeClickTable } from "./clicks/table.ts";
import { cells, dataset, PYTHON, printTable, race, scratch, TIMING_HEADS, timed } from "./timing.ts";

const folder = scratch();
cpSync(dataset("oulad"), folder, { recursive: true });
const table = join(folder, "studentVle.csv");
const { rows, clicks } = await writeClickTable(folder, table);
console.log(`${rows.toLocaleString("en")} rows, ${(statSync(table).size / 1e6).toFixed(0)} MB\n`);

const here = (file: string): string => join(import.meta.dirname, file);
const contestants = {
  Earlymark: () => [process.execPath, here("clicks/to-bags.ts"), folder, scratch()],
  "DuckDB, one query": () => [process.execPath, here("peers/duckdb-clicks.mjs"), table, join(scratch(), "out.parquet")],
  Polars: () => [PYTHON, here("peers/polars_clicks.py"), table, join(scratch(), "out.parquet")],
  pandas: () => [PYTHON, here("peers/pandas_clicks.py"), table, join(scratch(), "out.parquet")],
};
const timings = race(
  Number(process.argv[2] ?? 3),
  Object.entries(contestants).map(([name, command]) => () => {
    const timing = timed(command());
    if (Number(timing.output) !== clicks) throw new Error(`${name} counted ${timing.output} clicks, not ${clicks}.`);
    return timing;
  }),
);
printTable(
  ["CSV to bags", ...TIMING_HEADS],
  Object.keys(contestants).map((name, at) => [name, ...cells(timings[at]!)]),
);
