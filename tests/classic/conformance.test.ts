import { perceptron } from "../../shared/learners/classic/perceptron.ts";
import { rbfNetwork } from "../../shared/learners/classic/rbf-network.ts";
import { svm } from "../../shared/learners/classic/svm.ts";
import { describeLearner } from "../learners/conformance.ts";

describeLearner(svm);
describeLearner(svm, { settings: { kernel: "linear" } });
describeLearner(perceptron);
describeLearner(rbfNetwork);
describeLearner(rbfNetwork, { settings: { units: 8, perClass: false, spread: 1 } });
