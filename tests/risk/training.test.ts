import { describe, expect, test } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { backtest } from "../../shared/risk/backtest.ts";
import { sampleOfferings } from "../../shared/risk/history.ts";
import { parseRiskModel } from "../../shared/risk/model.ts";
import { rewind, withoutActivity } from "../../shared/risk/rewind.ts";
import { trainAndValidate, trainRiskModel } from "../../shared/risk/train.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { mean, sum } from "../../shared/stats/summary.ts";
import { asGradebook, estimates, finished, labels, measured, risks, withBags } from "./classes.ts";

const train = (history, options) => trainRiskModel(history, { seed: 1, ...options });
const twoCourses = (year) => [finished(year), finished(year, { course: "HARD", difficulty: 0.8 })];
const history = [2020, 2021].flatMap(twoCourses);
const next = finished(2022, { size: 1000 });
const running = rewind(finished(2022), 90);
const { model, heldOut, baselines } = await trainAndValidate(history, { seed: 1, baselines: ["trees"] });

describe("a trained model", () => {
  test("ranks a later term well, and its risks are near the real shares", () => {
    const { auc, ece } = measured(model, next);
    expect(auc).toBeGreaterThan(0.85);
    expect(ece).toBeLessThan(0.06);
  });

  test("is the candidate with the highest AUC on the latest term, and each says why it won or lost", () => {
    expect(model.validation).toEqual({ method: "latest-term", term: "2021J", rewoundByColumn: false });
    expect(new Set(heldOut.terms)).toEqual(new Set(["2021J"]));
    const best = Math.max(...model.candidates.map(({ auc }) => auc));
    for (const { recipe, auc, verdict, byDay } of model.candidates) {
      expect(verdict).toMatch(recipe === model.recipe ? /^Won/ : /^Lost/);
      if (recipe === model.recipe) expect(auc).toBe(best);
      const onDay = (values) => [...values].filter((_, row) => heldOut.days[row] === byDay[2].day);
      expect(measure(onDay(heldOut.labels), onDay(heldOut.risks.get(recipe))).auc).toBe(byDay[2].auc);
    }
  });

  test("gives the same record a higher risk in a course that has been harder, and a new course neither", () => {
    const [easy, fresh, hard] = ["ZZZ", "NEW", "HARD"].map((course) => mean(risks(model, { ...running, course })));
    expect(hard - fresh).toBeGreaterThan(0.03);
    expect(fresh - easy).toBeGreaterThan(0.03);
  });

  test("forgets how hard a course has been when the latest term contradicts it", async () => {
    const swapped = twoCourses(2021).map((cohort) => ({ ...cohort, course: cohort.course === "ZZZ" ? "HARD" : "ZZZ" }));
    expect((await train([...twoCourses(2020), ...swapped])).calibration.courses).toEqual([]);
  });

  test("is the same whatever the order of offerings and rows, and whatever they are called", async () => {
    const random = createRandom(5);
    const rename = (cohort) => ({
      ...cohort,
      course: cohort.course === "ZZZ" ? "A" : "B",
      bags: shuffled(cohort.bags, random).map((bag, at) => ({ ...bag, studentId: `${random()}-${at}` })),
    });
    const again = await train(history.toReversed().map(rename));
    expect(risks(again, { ...running, course: "A" })).toEqual(risks(model, running));
  });

  test("takes nothing from protected attributes, even one that gives the outcome away", async () => {
    const shuffle = (cohort) => {
      const others = shuffled(cohort.bags, createRandom(2));
      return withBags(cohort, (bag, at) => ({ ...bag, attributes: others[at].attributes }));
    };
    expect(await train(history.map(shuffle))).toEqual(model);
    expect(estimates(model, shuffle(running))).toEqual(estimates(model, running));
  });

  test("is the same on one thread as on two", async () => {
    const large = [finished(2020, { size: 2000 })];
    const [one, two] = [1, 2].map((threads) => trainAndValidate(large, { seed: 1, threads, baselines: ["trees"] }));
    expect((await two).baselines).toEqual((await one).baselines);
    expect((await two).model).toEqual((await one).model);
  });

  test("has no skill and a nearly flat risk when outcomes are shuffled", async () => {
    const shuffle = (cohort) => {
      const others = shuffled(cohort.bags, createRandom(3));
      const outcomeAt = (at) => (others[at].outcome === "pass" ? "pass" : "fail");
      return withBags(cohort, (bag, at) => ({ ...bag, leftDay: null, outcome: outcomeAt(at) }));
    };
    const blind = await train([2020, 2021].map((year) => shuffle(finished(year, { size: 500 }))));
    for (const { auc } of blind.candidates) expect(Math.abs(auc - 0.5)).toBeLessThan(0.06);
    expect(Math.abs(measured(blind, shuffle(next)).auc - 0.5)).toBeLessThan(0.06);
    const flat = risks(blind, running);
    expect(Math.max(...flat) - Math.min(...flat)).toBeLessThan(0.1);
  });
});

describe("a short history", () => {
  test("is judged by folds of students when it has one term", async () => {
    const single = await train([finished(2020)]);
    expect(single.validation.method).toBe("folds");
    expect(measured(single, next).auc).toBeGreaterThan(0.84);
  });

  test("is refused with what it lacks when nearly everyone passed", async () => {
    const passing = withBags(finished(2020), (bag, at) => ({ ...bag, outcome: at < 3 ? "fail" : "pass" }));
    await expect(train([passing])).rejects.toThrow(/197 who passed and 3 who failed/);
  });

  test("leaves the starter model out of a contest on a term that it may have seen", async () => {
    const recipesOf = ({ candidates }) => candidates.map(({ recipe }) => recipe).join();
    expect(recipesOf(model)).toContain("starter");
    expect(recipesOf(await train([finished(2012), finished(2013)]))).not.toContain("starter");
  });

  test("keeps the starter model when its own teaches the wrong thing", async () => {
    const reversed = withBags(finished(2020), (bag) => ({ ...bag, outcome: bag.outcome === "pass" ? "fail" : "pass" }));
    const kept = await train([reversed, finished(2021)].map(asGradebook));
    expect(kept.recipe).toBe("starter");
  });
});

describe("failing and withdrawing", () => {
  test("sum to the risk, and withdrawing counts for less late in the course", () => {
    const shareOn = (day) => {
      const all = estimates(model, rewind(next, day));
      for (const { risk, p_fail, p_withdraw } of all) {
        expect(Math.min(p_fail, p_withdraw)).toBeGreaterThan(0);
        expect(p_fail + p_withdraw).toBeCloseTo(risk, 12);
      }
      return sum(all.map(({ p_withdraw }) => p_withdraw)) / sum(all.map(({ risk }) => risk));
    };
    expect(shareOn(10) - shareOn(190)).toBeGreaterThan(0.15);
  });

  test.each([
    ["no leavers", (cohort) => ({ ...cohort, bags: cohort.bags.filter(({ leftDay }) => leftDay === null) })],
    ["leavers without dates", (cohort) => withBags(cohort, (bag) => ({ ...bag, leftDay: null }))],
  ])("are null when history has %s", async (_, change) => {
    const [first] = estimates(await train(history.map(change)), running);
    expect(first).toMatchObject({ p_fail: null, p_withdraw: null });
  });
});

test("clicks help when there are some, and an offering without them is not taken to be inactive", async () => {
  const clicking = await train([2020, 2021].map((year) => finished(year, { size: 900, clicks: true })));
  const early = rewind(finished(2022, { size: 1000, clicks: true }), 30);
  const [withClicks, without] = [early, withoutActivity(early)].map((cohort) => measured(clicking, cohort));
  expect(withClicks.auc - without.auc).toBeGreaterThan(0.03);
  expect(Math.abs(mean(risks(clicking, withoutActivity(early))) - mean(labels(early)))).toBeLessThan(0.08);
});

test("final gradebooks without dates are rewound by column to train on, and the figures say so", async () => {
  const cohorts = [2020, 2021, 2022].map((year) => asGradebook(finished(year)));
  const undated = await train(cohorts.slice(0, 2));
  expect(undated.validation.rewoundByColumn).toBe(true);
  const { auc, ece } = measured(undated, asGradebook(rewind(next, 90)));
  expect(auc).toBeGreaterThan(0.84);
  expect(ece).toBeLessThan(0.08);
  expect(await backtest(cohorts, { seed: 1, term: "2022J", days: [50] })).toMatchObject({ rewoundByColumn: true });
});

describe("a saved model", () => {
  const both = { ...model, members: [...model.members, ...baselines[0].members] };
  const damaged = (change) => {
    const copy = structuredClone(both);
    change(copy);
    return JSON.stringify(copy);
  };

  test("scores as it did, and names no student", () => {
    expect(estimates(parseRiskModel(JSON.stringify(both)), running)).toEqual(estimates(both, running));
    expect(JSON.stringify(both)).not.toMatch(/ZZZ-20/);
  });

  test.each([
    ["cut short", JSON.stringify(both).slice(0, -9), /not JSON/],
    ["null", "null", /no format/],
    ["newer", damaged((copy) => copy.format++), /Upgrade/],
    ["older", damaged((copy) => copy.format--), /Train it again/],
    ["of other columns", damaged((copy) => copy.columns.reverse()), /Train it again/],
    ["without a field", damaged((copy) => delete copy.withdrawal), /no "withdrawal"/],
    ["without members", damaged((copy) => copy.members.splice(0)), /empty/],
    ["of an unknown learner", damaged((copy) => copy.members[0].version++), /lacks/],
    ["with a leaf gone", damaged((copy) => copy.members.at(-1).state.trees[0].leaves.pop()), /"trees" part/],
    ["with a slope gone", damaged((copy) => delete copy.withdrawal.terms[3].slope), /"withdrawal" part/],
    ["with a shift gone", damaged((copy) => delete copy.calibration.courses[0].shift), /"calibration"/],
  ])("is refused when %s", (_, text, message) => {
    expect(() => parseRiskModel(text)).toThrow(InputError);
    expect(() => parseRiskModel(text)).toThrow(message);
  });
});

test("a large history is read as a bounded sample that has every term, whatever its order", () => {
  const offerings = Array.from({ length: 3000 }, (_, at) => ({
    course: `C${at}`,
    term: { name: `T${at % 6}`, start: `202${at % 6}-01-01` },
    enrolments: 1100,
  }));
  const sample = (given) => sampleOfferings(given, (each) => each, 1);
  expect(sample(offerings).length * 1100).toBeLessThan(130_000);
  expect(new Set(sample(offerings).map(({ term }) => term.name)).size).toBe(6);
  expect(sample(offerings.toReversed())).toEqual(sample(offerings));
  expect(sample(offerings.slice(0, 50))).toHaveLength(50);
});
