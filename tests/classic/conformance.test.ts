import { c45 } from "../../shared/learners/classic/c45.ts";
import { adaBoost, bagging } from "../../shared/learners/classic/ensembles.ts";
import { randomForest, randomTree } from "../../shared/learners/classic/forest.ts";
import { hingeSgd, pegasos, ridgeLogistic } from "../../shared/learners/classic/linear.ts";
import { naiveBayes } from "../../shared/learners/classic/naive-bayes.ts";
import { nnge } from "../../shared/learners/classic/nnge.ts";
import { decisionStump, oneR } from "../../shared/learners/classic/one-column.ts";
import { part } from "../../shared/learners/classic/part.ts";
import { perceptron } from "../../shared/learners/classic/perceptron.ts";
import { rbfNetwork } from "../../shared/learners/classic/rbf-network.ts";
import { ridor } from "../../shared/learners/classic/ridor.ts";
import { svm } from "../../shared/learners/classic/svm.ts";
import { describeLearner } from "../learners/conformance.ts";

const trees = [decisionStump, c45, randomTree, randomForest];
const rules = [oneR, nnge, part, ridor];
for (const learner of [...trees, ...rules, naiveBayes, ridgeLogistic, svm, pegasos, hingeSgd, rbfNetwork, perceptron]) {
  describeLearner(learner);
}
describeLearner(svm, { settings: { kernel: "linear", scaling: "range" } });
describeLearner(rbfNetwork, { settings: { units: 8, perClass: false, spread: 1 } });

for (const base of [part, naiveBayes]) {
  describeLearner(adaBoost(base));
  describeLearner(bagging(base));
}
describeLearner(bagging(randomForest), { settings: { base: { ...randomForest.defaults, trees: 10 } } });
// Boosting gives half of all weight to the rows that a round got wrong, however light they were. A forest grown in full
// then learns those rows by heart, so only one with larger leaves can go on ignoring them.
describeLearner(adaBoost(randomForest), {
  settings: { base: { ...randomForest.defaults, trees: 10, leastInLeaf: 40 } },
});
