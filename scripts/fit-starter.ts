/** Fits the starter model on OULAD's terms before 2014J: node scripts/fit-starter.ts OULAD_FOLDER */
import { writeFile } from "node:fs/promises";
import { buildBags } from "../shared/bags/bags.ts";
import { readExport } from "../shared/ingest/export.ts";
import { filesAt } from "../shared/ingest/files.ts";
import type { StarterFit } from "../shared/risk/starter.ts";
import { fitStarter } from "../shared/risk/starter-fit.ts";

const TERMS = ["2013B", "2013J", "2014B"];
const CREDIT =
  "Fitted on the Open University Learning Analytics Dataset (Kuzilek, Hlosta and Zdrahal, Scientific Data 4:170171, 2017; CC BY 4.0).";

const { offerings } = await readExport(await filesAt(process.argv.slice(2)), {});
const fit = fitStarter(offerings.filter(({ term }) => TERMS.includes(term.name)).map(buildBags));
const terms = fit.trainedOn.terms.map((term) => `OULAD ${term}`);
const starter: StarterFit = { credit: CREDIT, ...fit, trainedOn: { ...fit.trainedOn, terms } };
const rounded = (_: string, value: unknown): unknown =>
  typeof value === "number" ? Number(value.toPrecision(6)) : value;
await writeFile(new URL("../shared/risk/starter.json", import.meta.url), `${JSON.stringify(starter, rounded, 2)}\n`);
