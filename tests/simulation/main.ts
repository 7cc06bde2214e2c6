/** `npm run simulate -- [count] [first seed]` */
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { simulationIn } from "./schedules.ts";

const [count = 10_000, first = 0] = process.argv.slice(2).map(Number);
using folder = mkdtempDisposableSync(join(tmpdir(), "earlymark-simulation-"));
const play = await simulationIn(folder.path);

const totals = { schedules: 0, failed: 0 };
for (let seed = first; seed < first + count; seed++) {
  try {
    for (const [name, times] of Object.entries(await play(seed))) totals[name] = (totals[name] ?? 0) + times;
  } catch (error) {
    totals.failed++;
    console.log(`Seed ${seed}: ${error.message.slice(0, 1500)}\n`);
  }
  if (++totals.schedules % 250 === 0) console.error(`${totals.schedules} schedules, ${totals.failed} failed`);
}
console.log(totals);
process.exitCode = totals.failed > 0 ? 1 : 0;
