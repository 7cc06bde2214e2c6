import { parseHTML } from "linkedom";
import { beforeAll, expect, test } from "vitest";
import { cardOf } from "../../shared/audit/card.ts";
import { evaluate } from "../../shared/audit/evaluation.ts";
import { listingOf } from "../../shared/pipeline/registry.ts";
import { cardPage } from "../../shared/reports/card-page.ts";
import { trainAndValidate } from "../../shared/risk/train.ts";
import { createRandom, shuffled } from "../../shared/stats/random.ts";
import { syntheticExport } from "../helpers/pipeline.ts";
import { cohortsAt, undated, withBags } from "./cohorts.ts";

let finished = [];
beforeAll(async () => {
  finished = (await cohortsAt(await syntheticExport({ students: 400 }))).filter(({ state }) => state === "finished");
});

async function carded(history, source = "live") {
  const { model, heldOut } = await trainAndValidate(history, { seed: 1, threads: 1 });
  const evaluation = evaluate(heldOut, model.recipe, 1);
  const listed = listingOf({ id: "m", source, endedAt: "2026-01-05T00:00:00Z", trainedWith: null, summary: model }, {});
  const evidence = { evaluation, lineage: { seed: 1, offerings: [] }, served: [], credit: null };
  return JSON.parse(JSON.stringify({ ...listed, card: cardOf(listed, evidence) }));
}

test("clean data gives a card with skill, the winner's own figures and no caution", async () => {
  const { card, candidates, recipe } = await carded(finished);

  expect(card.evaluation.has_skill).toBe(true);
  expect(card.evaluation.auc.value).toBeCloseTo(candidates.find((each) => each.recipe === recipe).auc, 9);
  expect(card.evaluation.fairness.attributes).toHaveLength(5);
  expect(card.cautions).toEqual([]);
});

test("shuffled outcomes give an AUC near 0.5 and a card that says the model has no skill", async () => {
  const outcomes = shuffled(
    finished.flatMap(({ bags }) => bags.map((bag) => bag.outcome)),
    createRandom(1),
  );

  const model = await carded(finished.map((cohort) => withBags(cohort, () => ({ outcome: outcomes.pop() }))));

  expect(Math.abs(model.card.evaluation.auc.value - 0.5)).toBeLessThan(0.06);
  expect(model.card.evaluation.has_skill).toBe(false);
  expect(parseHTML(cardPage(model)).document.querySelector(".finding").textContent).toMatch(/has no skill/);
});

test("a group that fails more often than its marks foretell is flagged at the top of the page, its name as text", async () => {
  const group = '<i>"North" & East</i>';
  const biased = finished.map((cohort) =>
    withBags(cohort, ({ attributes, outcome }, row) =>
      row % 6 === 0 ? { attributes: { ...attributes, region: group }, outcome: row % 30 ? "fail" : outcome } : {},
    ),
  );

  const { document } = parseHTML(cardPage(await carded(biased)));

  const cautions = [...document.querySelectorAll(".caution")].map((each) => each.textContent);
  expect(cautions).toEqual([
    expect.stringMatching(/^Fairness, region: for "<i>.* risk is put \d+ percentage points lower/),
  ]);
  expect(document.querySelectorAll("i, script, link, [src]")).toHaveLength(0);
  expect(document.querySelector("main").textContent).not.toMatch(/NaN|undefined|null|\[object/);
});

test("synthetic data and rewinding by column are labelled", async () => {
  const { card } = await carded(finished.slice(0, 4).map(undated), "synthetic:2026A");

  expect(card.cautions.slice(0, 2)).toEqual([
    expect.stringMatching(/^Synthetic/),
    expect.stringMatching(/rewinding by column/),
  ]);
});
