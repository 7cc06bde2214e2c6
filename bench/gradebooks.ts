/** 500 Canvas gradebooks of 100 students, from one zip to scores; then one course's next week. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom, randomNormal } from "../shared/stats/random.ts";
import { zipOf } from "../tests/helpers/zip.ts";
import { cells, EARLYMARK, median, printTable, scratch, TIMING_HEADS, timed } from "./timing.ts";

const [COURSES, STUDENTS, COLUMNS] = [500, 100, 20];

function gradebook(course: number, marked: number): string {
  const random = createRandom(course);
  const columns = Array.from({ length: COLUMNS }, (_, at) => at);
  const students = Array.from({ length: STUDENTS }, (_, row) => {
    const [id, ability] = [100_000 + ((course * 37 + row * 131) % 15_000), 14 + 3 * randomNormal(random)];
    const marks = columns.map((at) => {
      const [mark, isMissed] = [Math.min(20, Math.max(0, ability + 2 * randomNormal(random))), random() < 0.08];
      return at >= marked || isMissed ? "" : mark.toFixed(2);
    });
    return [`"Student, ${id}"`, row + 1, id, `u${id}`, `Section ${row % 4}`, ...marks];
  });
  const rows = [
    [
      "Student",
      "ID",
      "SIS User ID",
      "SIS Login ID",
      "Section",
      ...columns.map((at) => `Task ${at + 1} (${9000 + at})`),
    ],
    ["    Points Possible", "", "", "", "", ...columns.map(() => "20.00")],
    ...students,
  ];
  return rows.map((row) => `${row.join(",")}\n`).join("");
}

const nameOf = (date: string, course: number): string => `${date}T0915_Grades-C${course}.csv`;
const folder = scratch();
const [zip, week] = [join(folder, "gradebooks.zip"), join(folder, nameOf("2026-11-09", 0))];
writeFileSync(zip, zipOf(Array.from({ length: COURSES }, (_, at) => [nameOf("2026-11-02", at), gradebook(at, 12)])));
writeFileSync(week, gradebook(0, 13));

const rounds = Array.from({ length: Number(process.argv[2] ?? 3) }, () => {
  const data = scratch();
  const all = timed([...EARLYMARK, "run", zip, "--data", data]);
  const expected = `Published ${(COURSES * STUDENTS).toLocaleString("en")} scores`;
  if (!all.output.includes(expected)) throw new Error(`Not every student was scored:\n${all.output}`);
  return { all, one: timed([...EARLYMARK, "run", week, "--data", data]) };
});
printTable(
  ["Gradebooks to scores", ...TIMING_HEADS],
  [
    [`${COURSES} of ${STUDENTS} students and ${COLUMNS} columns`, ...cells(median(rounds.map(({ all }) => all)))],
    ["One of them, a week later", ...cells(median(rounds.map(({ one }) => one)))],
  ],
);
