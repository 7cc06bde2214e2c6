/** Every command that reads or changes a store, on a small and a large synthetic institution. */
import { join } from "node:path";
import { writeSyntheticExport } from "../shared/synthetic/export.ts";
import { EARLYMARK, printTable, race, scratch, timed } from "./timing.ts";

const SIZES = [600, 30_000];
/** Not the seed that the tests and the demo use. */
const SEED = 77;

async function timeCommands(students: number): Promise<Map<string, number>> {
  const [first, next, data, out] = [scratch(), scratch(), scratch(), scratch()];
  await writeSyntheticExport(first, { students, seed: SEED, day: 63 });
  await writeSyntheticExport(next, { students, seed: SEED, pastTerms: 0 });
  const seconds = new Map<string, number>();
  const time = (name: string, words: (string | number)[]): string => {
    const { seconds: taken, output } = timed([...EARLYMARK, ...words]);
    seconds.set(name, taken);
    return output;
  };
  const here = (name: string, ...words: string[]): string => time(name, [...words, "--data", data]);

  seconds.set("--help", race(9, [() => timed([...EARLYMARK, "--help"])])[0]!.seconds);
  time("demo --no-serve", ["demo", "--no-serve", "--students", students, "--seed", SEED, "--data", scratch()]);
  const { offerings } = JSON.parse(time("inspect", ["inspect", first, "--json"]));
  const lastFinished = offerings.findLast(({ state }: { state: string }) => state === "finished").term;
  here("run, with training", "run", first);
  here("run, a week later", "run", next);
  const [{ student_id: student, model_id: model }] = JSON.parse(here("scores", "scores", "--format", "json"));
  here("contacts", "contacts");
  here("query", "query", "select course, band, count(*), avg(risk) from score_history group by all");
  const { uploads } = JSON.parse(here("status", "status", "--json"));
  here("models card", "models", "card", model);
  here("key create", "key", "create");
  here("audit", "audit", student);
  time("backtest", ["backtest", first, "--term", lastFinished]);
  time("export-arff", ["export-arff", first, "--out", join(out, "arff")]);
  for (const study of ["first-unit", "migration"])
    time(`study ${study}`, ["study", study, first, "--out", join(out, study)]);
  here("retract", "retract", uploads[0].id);
  here("erase", "erase", student);
  return seconds;
}

const timings: Map<string, number>[] = [];
for (const students of SIZES) timings.push(await timeCommands(students));
printTable(
  ["Command, wall seconds", ...SIZES.map((students) => `${students.toLocaleString("en")} students a term`)],
  [...timings[0]!.keys()].map((name) => [`\`${name}\``, ...timings.map((each) => each.get(name)!.toFixed(2))]),
);
