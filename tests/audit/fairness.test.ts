import * as fc from "fast-check";
import { expect, test } from "vitest";
import { absoluteArea, gapBetween, rocOf } from "../../shared/audit/abroca.ts";
import { totalsOf } from "../../shared/audit/capacity.ts";
import { auditFairness } from "../../shared/audit/fairness.ts";
import { publishableGroups } from "../../shared/audit/groups.ts";
import { onceEach } from "../../shared/stats/bootstrap.ts";
import { logit, sigmoid } from "../../shared/stats/log-odds.ts";
import { rank } from "../../shared/stats/ranking.ts";
import { NO_ATTRIBUTES, predictions } from "./predictions.ts";

const audit = (options) => auditFairness(predictions(options), "model", 28, 1);
const flagsOf = ({ attributes }) =>
  attributes.flatMap(({ groups }) => groups.flatMap(({ group, flags }) => flags.map((flag) => ({ group, ...flag }))));
const named = (flags) => flags.map(({ group, measure }) => `${group} ${measure}`);

test.each([150, 600, 3000])("a fair model is not flagged on %i students", (students) => {
  for (let seed = 1; seed <= 6; seed++) expect(flagsOf(audit({ students, seed }))).toEqual([]);
});

test("understating one group's risk is flagged for that group alone, with its direction", () => {
  const flags = flagsOf(audit({ distort: (risk, { gender }) => (gender === "F" ? sigmoid(logit(risk) - 1) : risk) }));

  expect(named(flags)).toEqual(["F calibration", "F missed_rate"]);
  expect(flags.map(({ gap }) => Math.sign(gap))).toEqual([-1, 1]);
});

test("ranking one group at random is flagged by AUC and ABROCA", () => {
  const distort = (risk, { disability }, random) => (disability === "Y" ? 0.75 * random() : risk);

  expect(named(flagsOf(audit({ distort })))).toEqual(expect.arrayContaining(["Y auc", "Y abroca"]));
});

test("groups that are alike have an ABROCA interval that reaches 0, and rates that add up", () => {
  const { attributes, flagged_share } = audit();
  const { reference, groups } = attributes[0];
  const weighted = groups.reduce((total, group) => total + group.students * group.flag_rate.value, 0);

  expect(attributes.map(({ attribute }) => attribute)).toEqual(["gender", "disability", "region"]);
  expect(reference).toBe("M");
  expect(groups[0].abroca).toMatchObject({ low: 0, value: expect.closeTo(0.02, 1) });
  expect(weighted / 2000).toBeCloseTo(flagged_share, 9);
});

test("ABROCA counts both sides of curves that cross, where the AUCs are equal", () => {
  const curve = (labels, scores) => {
    const [ranking, once] = [rank(labels, scores), onceEach(labels.length)];
    return rocOf(ranking, once, totalsOf(ranking, once));
  };
  const [level, diagonal] = [curve([1, 0, 0, 1], [4, 3, 2, 1]), curve([1, 0], [1, 1])];

  expect(absoluteArea(gapBetween(level, diagonal))).toBeCloseTo(0.25, 9);
  expect(curve([1, 1], [2, 1])).toBeNull();
});

test("a small group is neither named nor left as the difference between the total and the rest", () => {
  const attributesOf = (number) => ({
    gender: number < 3 ? "X" : number < 100 ? "F" : "M",
    disability: number < 9 ? "Y" : "N",
  });

  const [gender, disability] = audit({ students: 300, attributesOf }).attributes;

  expect(gender.groups.map(({ group, students }) => [group, students])).toEqual([
    ["M", 200],
    [null, 100],
  ]);
  expect(disability).toEqual({ attribute: "disability", reference: null, groups: [] });
});

test("published groups have ten students each and cover everyone, however many courses a student takes", async () => {
  const group = fc.record({ students: fc.integer({ min: 1, max: 25 }), courses: fc.integer({ min: 1, max: 4 }) });
  const property = fc.property(fc.array(group, { maxLength: 6 }), (sizes) => {
    const bags = sizes.flatMap(({ students, courses }, at) =>
      Array.from({ length: students * courses }, (_, row) => ({
        studentId: `${at} ${row % students}`,
        attributes: { ...NO_ATTRIBUTES, region: at === 2 ? null : `region ${at}` },
      })),
    );

    const groups = publishableGroups(bags, "region");

    for (const { rows } of groups) expect(new Set(rows.map((row) => bags[row].studentId)).size).toBeGreaterThan(9);
    expect([0, bags.length]).toContain(groups.flatMap(({ rows }) => rows).length);
  });
  await fc.assert(property, { seed: 5 });
});
