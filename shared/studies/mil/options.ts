import { z } from "zod";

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
export const OWN_LEARNERS = ["BoostedTrees", "Attention"] as const;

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

export const USUAL_LEARNERS: LearnerName[] = [
  "DecisionStump",
  "J48",
  "ZeroR",
  "OneR",
  "NaiveBayes",
  "Logistic",
  "BoostedTrees",
];
export const USUAL_REPRESENTATIONS: Representation[] = ["flat", "flat-submitters", "simplemi", "miwrapper", "bags"];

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
