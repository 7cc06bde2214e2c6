/** `run` at 1, 10 and 100 times OULAD's enrolments, or at the multiples given. */
import { exportAt } from "./scaled-export.ts";
import { cells, EARLYMARK, printTable, scratch, TIMING_HEADS, timed } from "./timing.ts";

const runs: (string | number)[][] = [];
for (const times of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10, 100]) {
  const timing = timed([...EARLYMARK, "run", await exportAt(times), "--data", scratch()]);
  runs.push([times, timing.output.match(/([\d,]+) enrolments/)![1]!, ...cells(timing)]);
}
printTable(["Times OULAD", "Enrolments", ...TIMING_HEADS], runs);
