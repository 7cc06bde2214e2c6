import { describe, expect, it } from "vitest";
import { createRandom } from "../../shared/stats/random.ts";
import { randomClass, study } from "./helpers.ts";

describe.each([
  ["mil", { learners: ["J48", "OneR", "DecisionStump", "NaiveBayes"] }],
  ["first-unit", {}],
])("the %s study of a class of 60", (name, options) => {
  const claims = async (offering) => /helps to tell/.test((await study(name, [offering], options)).finding);

  it("claims nothing from outcomes drawn by lot", async () => {
    for (const seed of [1, 2, 3, 4, 5, 6]) {
      const [offering, random] = [randomClass(60, 3, { seed }), createRandom(100 + seed)];
      for (const student of offering.enrolments) student.outcome = random() < 0.5 ? "pass" : "fail";
      expect(await claims(offering)).toBe(false);
    }
  });

  it("says that marks help when they decide the outcome", async () => {
    const offering = randomClass(60, 3);
    for (const student of offering.enrolments) student.outcome = student.marks[0].score > 58 ? "pass" : "fail";
    expect(await claims(offering)).toBe(true);
  });
});
