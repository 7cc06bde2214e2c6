/** What the audit costs on OULAD, and the drift that it reports for each term against the terms before it. */

import { readOfferings } from "../../shared/assembly/read.ts";
import { driftReferenceOf, findDrift } from "../../shared/audit/drift.ts";
import { evaluate } from "../../shared/audit/evaluation.ts";
import { buildBags } from "../../shared/bags/bags.ts";
import { splitAtTerm } from "../../shared/risk/backtest.ts";
import { rewind } from "../../shared/risk/rewind.ts";
import { trainAndValidate } from "../../shared/risk/train.ts";
import { dataset } from "../timing.ts";

const DAYS = [14, 28, 56, 84, 112, 168];
const SEED = 1;

function printCost(name: string, work: () => unknown): void {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  console.log(`${name}: ${((user + system) / 1e6).toFixed(2)} CPU-seconds`);
}

const cohorts = (await readOfferings([dataset("oulad")])).map(buildBags);

const { history } = splitAtTerm(cohorts, "2014J");
const { model, heldOut } = await trainAndValidate(history, { seed: SEED });
printCost("Drift reference", () => driftReferenceOf(history, SEED));
printCost(`Audit of ${heldOut.labels.length} held-out rows`, () => evaluate(heldOut, model.recipe, SEED));

for (const term of ["2013J", "2014B", "2014J"]) {
  const { history: earlier, tested } = splitAtTerm(cohorts, term);
  const reference = driftReferenceOf(earlier, SEED);
  const flagged = tested.flatMap((cohort) =>
    DAYS.flatMap((day) => {
      const findings = findDrift(reference, rewind(cohort, day)) ?? [];
      return findings.length === 0
        ? []
        : `  ${cohort.course}, day ${day}: ${findings.map((each) => each.message).join(" ")}`;
    }),
  );
  console.log([`${term}: ${flagged.length} of ${tested.length * DAYS.length} checks flagged`, ...flagged].join("\n"));
}
