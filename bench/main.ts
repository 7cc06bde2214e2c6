/** `npm run bench` runs every timing, or those named. Accuracy has its own commands, given where its figures are. */
import { execFileSync } from "node:child_process";
import { cpus, totalmem } from "node:os";
import { join } from "node:path";

const BENCHMARKS = ["run", "commands", "api", "start-up", "gradebooks", "clicks", "studies", "scale", "stages"];

console.log(
  `${cpus().length} cores of ${cpus()[0]!.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS) {
  if (!BENCHMARKS.includes(name)) throw new Error(`The benchmarks are ${BENCHMARKS.join(", ")}.`);
  console.log(`## ${name}\n`);
  execFileSync(process.execPath, [join(import.meta.dirname, `${name}.ts`)], { stdio: "inherit" });
}
