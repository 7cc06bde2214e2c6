/** Four studies on one class of 10,000, whose twelve marks have two decimals and so hardly ever repeat. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom, randomNormal } from "../shared/stats/random.ts";
import { cells, EARLYMARK, printTable, scratch, TIMING_HEADS, timed } from "./timing.ts";

const STUDENTS = 10_000;
const TASKS = Array.from({ length: 12 }, (_, at) => `Task ${at + 1}`);

const random = createRandom(1);
const rows = Array.from({ length: STUDENTS }, (_, student) => {
  const ability = 60 + 15 * randomNormal(random);
  const mark = (): number => Number(Math.min(100, Math.max(0, ability + 12 * randomNormal(random))).toFixed(2));
  const final = mark();
  return [student, student % 2 ? "Online" : "Campus", ...TASKS.map(mark), final, final < 50 ? "fail" : "pass"];
});
const path = join(scratch(), "class.csv");
writeFileSync(path, [["id", "mode", ...TASKS, "final", "result"], ...rows].join("\n"));

const finished = ["--id", "id", "--max", 100, "--final", "final", "--pass-mark", 50, "--section", "mode"];
const FLAGS = {
  "first-unit": [...finished, "--marks", TASKS.slice(0, 2).join()],
  migration: [...finished, "--marks", TASKS.join()],
  cohorts: [...finished, "--marks", TASKS.join()],
  survey: ["--target", "result", "--items", TASKS.join(), "--train", 7500, "--test", 2500],
};
printTable(
  [`Study of ${STUDENTS.toLocaleString("en")} students`, ...TIMING_HEADS],
  Object.entries(FLAGS).map(([name, flags]) => [
    name,
    ...cells(timed([...EARLYMARK, "study", name, path, ...flags, "--out", scratch()])),
  ]),
);
