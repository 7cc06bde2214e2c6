/** The expected values are what scikit-learn 1.9.1 and Weka 3.6.14 give on the same rows. */
import { describe, expect, it } from "vitest";
import { c45 } from "../../shared/learners/classic/c45.ts";
import { ridgeLogistic } from "../../shared/learners/classic/linear.ts";
import { part } from "../../shared/learners/classic/part.ts";
import { decisionValues, svm } from "../../shared/learners/classic/svm.ts";
import { matrix, noisyRows, setOf, trained } from "./sets.ts";

describe("beside scikit-learn, with weights", () => {
  const { rows, labels } = noisyRows(120, 1);
  const training = setOf(
    rows,
    labels,
    rows.map((_, row) => 0.5 + (row % 3)),
  );
  const unseen = { features: matrix(noisyRows(5, 2).rows) };
  const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

  it.each([
    ["linear", 1, [-3.1622, 2.0541, 2.7297, -1.027, 1.7838]],
    ["polynomial", 0.1, [-1.385, 2.7389, 4.462, -0.8398, 2.8506]],
    ["rbf", null, [-1.1454, 0.6914, 1.0874, -0.7184, 1.3947]],
    ["rbf", 20, [-0.0869, -0.0869, 0.2002, -0.1618, -0.0842]],
    ["sigmoid", 0.01, [-1.6367, 1.1835, 1.4432, -0.6613, 1.0147]],
  ])("the SVM gives SVC's decision values for the %s kernel with gamma %s", (kernel, gamma, expected) => {
    const state = trained(svm, training, { kernel, gamma, cost: 2, tolerance: 1e-6 });
    expect([...decisionValues(state, unseen)]).toEqual(near(expected, 3));
  });

  it("logistic regression gives its probabilities", () => {
    const probabilities = ridgeLogistic.predict(trained(ridgeLogistic, training), unseen);
    expect([...probabilities]).toEqual(near([0.02241, 0.91864, 0.9629, 0.24179, 0.88953], 4));
  });
});

describe("beside Weka", () => {
  function printed(learner, missing) {
    const { rows, labels } = noisyRows(300, 3, missing);
    return learner
      .describe(trained(learner, setOf(rows, labels)), { columns: ["a", "b", "c"], classes: ["no", "yes"] })
      .split("\n");
  }

  it("C4.5 grows J48's tree", () => {
    expect(printed(c45, 0)).toEqual([
      "a <= 1.5: no (right for 88% of 140)",
      "a > 1.5",
      "|  b <= 1.25",
      "|  |  a <= 2.5: no (right for 88% of 25)",
      "|  |  a > 2.5",
      "|  |  |  b <= 0.25: no (right for 88% of 8)",
      "|  |  |  b > 0.25: yes (right for 79% of 19)",
      "|  b > 1.25: yes (right for 87% of 108)",
    ]);
  });

  it("C4.5 divides rows with missing values as J48 does", () => {
    expect(printed(c45, 0.1)).toEqual([
      "a <= 1.5: no (right for 85% of 142.9)",
      "a > 1.5",
      "|  b <= 1.25",
      "|  |  a <= 2.25: no (right for 88% of 22)",
      "|  |  a > 2.25",
      "|  |  |  b <= 0.5: no (right for 76% of 13.2)",
      "|  |  |  b > 0.5: yes (right for 78% of 15.8)",
      "|  b > 1.25: yes (right for 85% of 106.1)",
    ]);
  });

  it("PART finds the same rules, with and without missing values", () => {
    expect(printed(part, 0)).toEqual([
      "if a <= 1.5: no (right for 88% of 140)",
      "else if b > 1.25: yes (right for 87% of 108)",
      "else if a <= 2.5: no (right for 88% of 25)",
      "else if b > 0.25 and b <= 1 and a > 2.75: yes (right for 83% of 12)",
      "else if b <= 1: no (right for 90% of 10)",
      "else: yes (right for 100% of 5)",
    ]);
    expect(printed(part, 0.1)).toEqual([
      "if a <= 1.5: no (right for 85% of 142.9)",
      "else if b > 1.25: yes (right for 85% of 106.1)",
      "else if a <= 2.25: no (right for 88% of 22)",
      "else if b > 0.5: yes (right for 78% of 15.8)",
      "else: no (right for 76% of 13.2)",
    ]);
  });
});
