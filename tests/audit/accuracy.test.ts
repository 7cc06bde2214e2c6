import { expect, test } from "vitest";
import { auditAccuracy } from "../../shared/audit/accuracy.ts";
import { contactQuality } from "../../shared/audit/capacity.ts";
import { bootstrap, onceEach, pairedBootstrap } from "../../shared/stats/bootstrap.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { aucOf, rank } from "../../shared/stats/ranking.ts";
import { predictions } from "./predictions.ts";

const width = ({ low, high }) => high - low;

test("the figures are those of the rows, by day and by course, and a better model leads", () => {
  const given = predictions({ days: [14, 28] });
  const measured = (recipe, isWanted) => {
    const pick = (values) => values.filter((_, row) => isWanted(row));
    return measure(pick(given.labels), pick(given.risks.get(recipe)));
  };

  const { by_day, by_course, baselines, has_skill, reliability } = auditAccuracy(given, "model", 1);

  const onDay = measured("model", (row) => given.days[row] === 28);
  expect(by_day[1]).toMatchObject({ day: 28, enrolments: 2000, auc: { value: expect.closeTo(onDay.auc, 9) } });
  expect(by_day[1].ece.value).toBeCloseTo(onDay.ece, 9);
  expect(by_course[1].baselines[0].auc.value).toBeCloseTo(
    measured("current-grade", (row) => given.courses[row] === "LAW").auc,
    9,
  );
  expect(has_skill).toBe(true);
  expect(baselines[0].lead.low).toBeGreaterThan(0);
  for (const { predicted, observed } of reliability) expect(Math.abs(predicted - observed)).toBeLessThan(0.1);
});

test("seeing the same students on more days does not narrow an interval", () => {
  const [once, often] = [[28], [14, 28, 56, 84]].map((days) =>
    auditAccuracy(predictions({ students: 500, days }), "model", 1),
  );

  expect(width(often.auc)).toBeCloseTo(width(once.auc), 9);
});

test("a 95% interval of a mean is as wide as theory says", () => {
  const values = Array.from({ length: 400 }, (_, row) => row % 2);
  const mean = (weights) => values.reduce((total, value, row) => total + value * weights[row], 0) / values.length;

  expect(width(bootstrap([...values.keys()], mean, { seed: 1 }))).toBeCloseTo((2 * 1.96 * 0.5) / 20, 2);
});

test("a paired bootstrap finds no difference between a ranking and itself", () => {
  const { labels, risks, bags } = predictions({ students: 100 });
  const auc = (weights) => aucOf(rank(labels, risks.get("model")), weights);

  expect(pairedBootstrap(bags, auc, auc, { seed: 1, resamples: 20 })).toEqual({ value: 0, low: 0, high: 0 });
});

test("students who tie for a list's last places share them", () => {
  const labels = [1, 1, 0, 0, 0, ...Array(13).fill(0), 1, 1];
  const scores = [0.9, 0.8, 0.8, 0.8, 0.8, ...Array(15).fill(0.1)];

  expect(contactQuality(rank(labels, scores), onceEach(20))).toEqual([
    { precision: 1, recall: 0.25 },
    { precision: 1.25 / 2, recall: 1.25 / 4 },
    { precision: 1.75 / 4, recall: 1.75 / 4 },
  ]);
});

test("held-out students with one outcome leave AUC undefined, and no skill", () => {
  const given = predictions({ students: 30 });
  given.labels.fill(0);

  expect(auditAccuracy(given, "model", 1)).toMatchObject({ has_skill: false, auc: { value: null, low: null } });
});
