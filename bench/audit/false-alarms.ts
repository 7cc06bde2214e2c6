/** How often the fairness audit flags a model that is fair, and how often it finds a planted bias. */
import { auditFairness } from "../../shared/audit/fairness.ts";
import type { Predictions } from "../../shared/audit/held-out.ts";
import { logit, sigmoid } from "../../shared/stats/log-odds.ts";
import { createRandom, randomIndex, randomNormal } from "../../shared/stats/random.ts";

const RUNS = 100;
const DAY = 28;

/** The risks are exactly right, except that those of one gender are lowered by `bias` in log-odds. */
function simulate(students: number, bias: number, seed: number): Predictions {
  const random = createRandom(seed);
  const oneOf = (values: string) => values[randomIndex(random, values.length)]!;
  const bags = Array.from({ length: students }, (_, number) => ({
    studentId: String(number),
    outcome: null,
    attributes: {
      gender: oneOf("FM"),
      age: oneOf("AAAAAAABBC"),
      disability: oneOf("NNNNNNNNNY"),
      deprivation: oneOf("0123456789"),
      region: oneOf("ABCDEFGHIJKLM"),
    },
  }));
  const truths = bags.map(() => sigmoid(1.5 * randomNormal(random) - 0.7));
  const given = truths.map((truth, row) => sigmoid(logit(truth) - (bags[row]!.attributes.gender === "F" ? bias : 0)));
  return {
    bags,
    courses: bags.map(() => "any"),
    days: bags.map(() => DAY),
    labels: Uint8Array.from(truths, (truth) => Number(random() < truth)),
    risks: new Map([["model", Float64Array.from(given)]]),
  };
}

function shareFlagged(students: number, bias: number): number {
  let flagged = 0;
  for (let seed = 1; seed <= RUNS; seed++) {
    const { attributes } = auditFairness(simulate(students, bias, seed), "model", DAY, seed);
    const judged = bias === 0 ? attributes : attributes.slice(0, 1);
    if (judged.some(({ groups }) => groups.some(({ flags }) => flags.length > 0))) flagged++;
  }
  return flagged / RUNS;
}

console.table(
  [150, 600, 3000].map((students) => ({
    students,
    fair: shareFlagged(students, 0),
    biased: shareFlagged(students, 1),
  })),
);
