import { z } from "zod";
import { InputError } from "../../domain/errors.ts";

/** The paper's 23, by their names in Weka. */
export const PAPER_LEARNERS = [
  "DecisionStump",
  "J48",
  "RandomTree",
  "RandomForest",
  "ZeroR",
  "OneR",
  "NNge",
  "PART",
  "Ridor",
  "NaiveBayes",
  "Logistic",
  "LibSVM",
  "SPegasos",
  "SGD",
  "SMO",
  "RBFNetwork",
  "MultilayerPerceptron",
  "AdaBoost-RandomForest",
  "AdaBoost-PART",
  "AdaBoost-NaiveBayes",
  "Bagging-RandomForest",
  "Bagging-PART",
  "Bagging-NaiveBayes",
] as const;

/** They take the `bags` representation, and no other learner does. */
const OWN_LEARNERS = ["BoostedTrees", "Attention"] as const;

export const LEARNERS = [...PAPER_LEARNERS, ...OWN_LEARNERS] as const;
export type LearnerName = (typeof LEARNERS)[number];

export const REPRESENTATIONS = [
  "flat",
  "flat-submitters",
  "simplemi",
  "simplemi-midrange",
  "simplemi-minmax",
  "miwrapper",
  "miwrapper-geometric",
  "miwrapper-maximum",
  "bags",
] as const;
export type Representation = (typeof REPRESENTATIONS)[number];

const USUAL_LEARNERS: LearnerName[] = [
  "DecisionStump",
  "J48",
  "ZeroR",
  "OneR",
  "NaiveBayes",
  "Logistic",
  "BoostedTrees",
];
const USUAL_REPRESENTATIONS: Representation[] = ["flat", "flat-submitters", "simplemi", "miwrapper", "bags"];

export const milOptions = z.strictObject({
  learners: z
    .array(z.enum(LEARNERS))
    .min(1)
    .optional()
    .describe(`the learners to run (default: ${USUAL_LEARNERS.join(",")})`),
  representations: z
    .array(z.enum(REPRESENTATIONS))
    .min(1)
    .optional()
    .describe(`the representations to compare (default: ${USUAL_REPRESENTATIONS.join(",")})`),
  all: z.boolean().default(false).describe("every learner and representation, unless a list says otherwise"),
  seeds: z.int().min(1).max(100).default(1).describe("how many seeds to average a random learner over"),
  asOf: z.int().optional().describe("use only the students enrolled on this day of the course, and their work by then"),
  positive: z.string().optional().describe("for an ARFF file, the class to tell from the rest"),
});

export type MilOptions = z.infer<typeof milOptions>;

export type Grid = { learner: LearnerName; representations: Representation[] }[];

/** What to run, in the order of the lists above. A learner that was asked for and cannot run is an error. */
export function gridOf({ learners, representations, all }: MilOptions): Grid {
  const wanted: readonly Representation[] = representations ?? (all ? REPRESENTATIONS : USUAL_REPRESENTATIONS);
  const isOwn = (learner: LearnerName): boolean => OWN_LEARNERS.some((own) => own === learner);
  const grid = LEARNERS.filter((learner) => (learners ?? (all ? LEARNERS : USUAL_LEARNERS)).includes(learner)).map(
    (learner) => ({ learner, representations: wanted.filter((name) => (name === "bags") === isOwn(learner)) }),
  );
  const idle = grid.find((entry) => entry.representations.length === 0);
  if (learners && idle) {
    throw new InputError(
      `${idle.learner} cannot run on ${wanted.join(", ")}: bags is for ${OWN_LEARNERS.join(" and ")}, and they take nothing else.`,
    );
  }
  return grid.filter((entry) => entry.representations.length > 0);
}
