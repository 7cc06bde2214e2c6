import type { PAPER_LEARNERS } from "../../shared/studies/mil/options.ts";

export const PAPER_REPRESENTATIONS = ["flat", "simplemi", "miwrapper"] as const;

/**
 * Mean accuracy over OULAD's seven courses in each of those, from Table 12 of "Assignments as Influential Factor to
 * Improve the Prediction of Student Performance in Online Courses".
 */
export const TABLE_12: Record<(typeof PAPER_LEARNERS)[number], [number, number, number]> = {
  DecisionStump: [0.677, 0.86, 0.73],
  J48: [0.6, 0.903, 0.814],
  RandomTree: [0.636, 0.865, 0.792],
  RandomForest: [0.64, 0.893, 0.804],
  ZeroR: [0.59, 0.631, 0.631],
  OneR: [0.676, 0.898, 0.692],
  NNge: [0.674, 0.878, 0.672],
  PART: [0.607, 0.903, 0.817],
  Ridor: [0.906, 0.874, 0.67],
  NaiveBayes: [0.733, 0.844, 0.783],
  Logistic: [0.798, 0.876, 0.785],
  LibSVM: [0.841, 0.872, 0.72],
  SPegasos: [0.48, 0.87, 0.697],
  SGD: [0.718, 0.874, 0.69],
  SMO: [0.719, 0.874, 0.767],
  RBFNetwork: [0.812, 0.879, 0.788],
  MultilayerPerceptron: [0.899, 0.909, 0.808],
  "AdaBoost-RandomForest": [0.723, 0.892, 0.798],
  "AdaBoost-PART": [0.696, 0.899, 0.816],
  "AdaBoost-NaiveBayes": [0.774, 0.863, 0.8],
  "Bagging-RandomForest": [0.642, 0.906, 0.808],
  "Bagging-PART": [0.61, 0.899, 0.819],
  "Bagging-NaiveBayes": [0.735, 0.836, 0.775],
};
