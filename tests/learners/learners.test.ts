import { logisticRegression } from "../../shared/learners/logistic/fit.ts";
import { boostedTrees } from "../../shared/learners/trees/fit.ts";
import { describeLearner } from "./conformance.ts";

describeLearner(logisticRegression);
describeLearner(boostedTrees);
describeLearner({ ...logisticRegression, name: "logistic with drift" }, { settings: { modifier: 1 } });
