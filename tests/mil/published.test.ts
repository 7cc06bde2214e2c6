import { beforeAll, describe, expect, it } from "vitest";
import { meanAccuracy, TOLERANCE, WEKA } from "../../bench/mil/accuracy.ts";
import { measure, readCourses } from "../../bench/mil/measure.ts";
import { PAPER_REPRESENTATIONS, TABLE_12 } from "../../bench/mil/paper.ts";
import { compare } from "../../shared/studies/mil/findings.ts";
import { ENTRIES } from "../../shared/studies/mil/learners.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { offeringsSource, study } from "./helpers.ts";

it("gets the paper's Table 13 from its Table 12", () => {
  const rows = PAPER_REPRESENTATIONS.flatMap((representation, at) =>
    Object.values(TABLE_12).map((accuracies) => ({ representation, accuracy: accuracies[at] })),
  );
  const [test] = compare(rows, ["simplemi", "flat"], "accuracy", "learners");
  expect(test).toMatchObject({ plus: 273, minus: 3, method: "exact", p: expect.closeTo(1.192e-6, 9) });
});

describe.skipIf(!hasDatasets)("on OULAD", () => {
  let offerings = [];
  let courses = [];
  beforeAll(async () => {
    ({ offerings, courses } = await readCourses(dataset("oulad")));
  });
  const gapFromWeka = async (representation, name, learner = ENTRIES[name].learner, some = courses) => {
    const rows = WEKA.filter((row) => some.some((course) => course.name === row.course));
    return Math.abs((await measure(some, representation, learner)).accuracy - meanAccuracy(rows, representation, name));
  };

  it("has the published bags, and the paper's ZeroR rows", async () => {
    const options = { learners: ["ZeroR"], representations: ["flat", "flat-submitters", "simplemi", "miwrapper"] };
    const { results, details } = await study(offeringsSource(...offerings), options);
    const counts = (name) => details.courses.map((course) => course[name]);
    expect(counts("enrolments")).toEqual([748, 7909, 4434, 6272, 2934, 7762, 2534]);
    expect(counts("bags")).toEqual([705, 6077, 3413, 4940, 2298, 6294, 2112]);
    expect(counts("instances")).toEqual([3149, 43032, 17025, 27820, 7893, 54815, 15219]);
    const zeroR = (name) => results.filter((row) => row.representation === name).map((row) => row.accuracy.toFixed(3));
    expect(zeroR("flat")).toEqual(["0.710", "0.525", "0.622", "0.584", "0.562", "0.530", "0.597"]);
    for (const name of options.representations.slice(1)) {
      expect(zeroR(name)).toEqual(["0.752", "0.618", "0.509", "0.528", "0.718", "0.580", "0.717"]);
    }
  });

  it.each([
    ...[
      "DecisionStump",
      "OneR",
      "J48",
      "RandomTree",
      "PART",
      "NaiveBayes",
      "Logistic",
      "SMO",
      "RBFNetwork",
      "Ridor",
    ].map((name) => [name, "simplemi"]),
    ["DecisionStump", "flat"],
    ["J48", "miwrapper"],
  ])("matches Weka's %s on %s", async (name, representation) => {
    expect(await gapFromWeka(representation, name)).toBeLessThan(TOLERANCE);
  });

  // The others take minutes over all seven courses, which bench/mil does.
  it.each([
    ...[
      "RandomForest",
      "NNge",
      "SPegasos",
      "MultilayerPerceptron",
      "LibSVM",
      "AdaBoost-PART",
      "Bagging-PART",
      "AdaBoost-NaiveBayes",
      "Bagging-NaiveBayes",
    ].map((name) => [name, "simplemi"]),
    ["J48", "flat"],
    ["PART", "flat"],
    ["Logistic", "flat"],
  ])("matches Weka's %s on %s in course GGG", async (name, representation) => {
    expect(await gapFromWeka(representation, name, undefined, courses.slice(-1))).toBeLessThan(TOLERANCE);
  });

  it("matches Weka's OneR on miwrapper once the weights, which Weka's ignores, are taken away", async () => {
    const { learner } = ENTRIES.OneR;
    const unweighted = { ...learner, fit: (data, ...rest) => learner.fit({ ...data, weights: undefined }, ...rest) };
    expect(await gapFromWeka("miwrapper", "OneR", unweighted)).toBeLessThan(TOLERANCE);
  });

  it("beats the paper's best with boosted trees", async () => {
    expect((await measure(courses, "bags", ENTRIES.BoostedTrees.learner)).accuracy).toBeGreaterThan(0.912);
  });
});

it.skipIf(!hasDatasets)("learns Musk from its ARFF file", async () => {
  const source = await sourceAt([dataset("musk1.arff")], {});
  const { results } = await study(source, { learners: ["SMO"], representations: ["simplemi"] });
  expect(results).toMatchObject([{ course: "musk1", n: 92, baseline: 47 / 92 }]);
  expect(results[0].accuracy).toBeGreaterThan(0.75);
});
