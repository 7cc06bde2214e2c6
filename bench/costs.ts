/**
 * Prints the tables of docs/deployment.md. It runs the synthesised bundles against the emulators for one institution,
 * counts their requests and CPU time, and scales both in proportion.
 *
 *   node bench/costs.ts [students, default 5000]
 */
import { join } from "node:path";
import type { ApiOffering } from "../shared/api/routes/offerings.ts";
import type { ApiScore } from "../shared/api/served.ts";
import { deploy } from "../tests/deployed/deployment.ts";
import { synthesise } from "../tests/deployed/template.ts";
import { LARGE_ENROLMENTS, rateLimits, rounded, sizeLimits } from "./costs/limits.ts";
import { createMeter, UNITS, type Usage } from "./costs/meter.ts";
import { costOfUse, idleCost, type Month } from "./costs/prices.ts";
import { COURSES_A_STUDENT, writeExport } from "./costs/workload.ts";
import { printTable, scratch } from "./timing.ts";

const SIZES = [5000, 50_000, 1_000_000];
const PAST_TERMS = 2;
const HISTORIES_A_YEAR = 2;
const WEEKS_A_YEAR = 52;
/** Each week advisers open every class, and this many of its students. */
const STUDENTS_OPENED = 5;

const students = Number(process.argv[2] ?? SIZES[0]);
const template = await synthesise(scratch(), { trainer: "cpu", institutions: { default: {} } });
const meter = createMeter(template);
const deployment = await deploy(template, { onCall: meter.onCall });

async function upload(name: string, day: number, pastTerms: number): Promise<Usage> {
  console.error(`Uploading ${name}`);
  await deployment.copy(
    await writeExport(join(scratch(), name), students, day, pastTerms),
    "default",
    `default/${name}/`,
  );
  await deployment.settle();
  const { uploads, failures } = await deployment.client("default:admin").status();
  if (failures.length > 0 || uploads.some(({ state }) => state !== "done")) {
    throw new Error(`The upload did not finish: ${JSON.stringify({ uploads, failures })}`);
  }
  return meter.read(deployment.runs);
}

async function browse(): Promise<Usage> {
  const offerings = await deployment.client("default:reader").list<ApiOffering>("/offerings");
  for (const { course_alias, term_alias } of offerings.filter(({ scores }) => scores !== null)) {
    const adviser = deployment.client("default:reader");
    const scores = await adviser.list<ApiScore>(`/offerings/${course_alias}/${term_alias}/scores`);
    for (const { student_id } of scores.slice(0, STUDENTS_OPENED)) await adviser.list(`/students/${student_id}/scores`);
  }
  return meter.read(deployment.runs);
}

const history = await upload("history", 63, PAST_TERMS);
const week = await upload("week", 70, 0);
const reading = await browse();
await deployment.stop();

/** The twelfth month, when a year's scores are stored. Raw uploads are kept for one. */
function monthOf(size: number): Month {
  const yearOf = (count: (usage: Usage) => number): number =>
    ((HISTORIES_A_YEAR * count(history) + WEEKS_A_YEAR * (count(week) + count(reading))) * size) / students;
  const kept = ["objectBytes", "tableBytes"];
  return {
    ...Object.fromEntries(UNITS.map((unit) => [unit, yearOf((usage) => usage[unit]) / (kept.includes(unit) ? 1 : 12)])),
    apiRequests: yearOf((usage) => usage.functions.get("api")?.invocations ?? 0) / 12,
  } as Month;
}

const idle = idleCost(template, true);
const columns = [0, ...SIZES].map((size) => {
  const use = costOfUse(monthOf(size));
  const total = Object.values(use).reduce((sum, each) => sum + each);
  return new Map([
    ["Queue polling, alarms and dashboard", idle],
    ...Object.entries(use),
    ["**Total**", total + idle],
    ["Total with no free allowance", total + idleCost(template, false)],
  ]);
});
printTable(
  ["Dollars a month", "Idle", ...SIZES.map((size) => `${rounded(size)} students`)],
  [...columns[0]!.keys()].map((item) => [item, ...columns.map((column) => column.get(item)!.toFixed(2))]),
);

const aTerm = students * COURSES_A_STUDENT;
printTable(
  [
    "Stage",
    `For ${rounded(aTerm * (PAST_TERMS + 1))} enrolments`,
    "Enrolments that fit its timeout",
    "That fit its memory",
  ],
  sizeLimits(template, history, aTerm * (PAST_TERMS + 1)),
);
printTable(["Rate", "Used in a week", "Allowed a second", "Least time"], rateLimits(week, LARGE_ENROLMENTS / aTerm));

const start = deployment.runs.find(({ name, cold }) => cold && name === "api")!;
console.log(
  `The API's bundle initialised in ${Math.round(start.wallMs)} ms, using ${Math.round(start.cpuMs)} ms of CPU.`,
);
