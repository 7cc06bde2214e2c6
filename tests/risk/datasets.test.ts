import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { readOfferings } from "../../shared/assembly/read.ts";
import { buildBags } from "../../shared/bags/bags.ts";
import { backtest } from "../../shared/risk/backtest.ts";
import { risksIn } from "../../shared/risk/score.ts";
import starter from "../../shared/risk/starter.json" with { type: "json" };
import { STARTER_MODEL } from "../../shared/risk/starter.ts";
import { fitStarter } from "../../shared/risk/starter-fit.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { mean } from "../../shared/stats/summary.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { gradebook } from "./classes.ts";

const DAYS = [14, 28, 56, 84, 112, 168];
const OTHER_DAYS = [0, 21, 41, 70, 99, 140, 210];

describe.skipIf(!hasDatasets)("on public data", () => {
  let oulad = [];
  beforeAll(async () => {
    oulad = (await readOfferings([dataset("oulad")])).map(buildBags);
  }, 120_000);

  test("a backtest of OULAD's 2014J scores those enrolled each day, and beats the current grade on any day", async () => {
    const { results } = await backtest(oulad, { seed: 1, term: "2014J", days: [...DAYS, ...OTHER_DAYS] });
    const [own, rule] = ["earlymark", "current-grade"].map((name) => results.filter(({ model }) => model === name));
    const usual = own.slice(0, DAYS.length);
    expect(usual.map(({ n }) => n)).toEqual([9331, 9211, 8877, 8567, 8319, 7800]);
    expect(mean(usual.map(({ auc }) => auc))).toBeGreaterThanOrEqual(0.785);
    for (const [at, { day, auc }] of own.entries()) expect(auc, `day ${day}`).toBeGreaterThan(rule[at].auc);
  }, 120_000);

  test("the starter model's figures are what fitting it gives today", () => {
    const { terms } = fitStarter(oulad.filter(({ term }) => term.name < "2014J"));
    const slopesOf = (given) => Object.entries(given).map(([name, { slope }]) => [name, slope]);
    expect(slopesOf(starter.terms)).toEqual(slopesOf(terms).map(([name, slope]) => [name, expect.closeTo(slope, 3)]));
  }, 120_000);

  test("the starter model ranks a school's two period marks about as well as their sum", () => {
    const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
    const { data } = Papa.parse(readFileSync(dataset("student-mat.csv"), "utf8"), options);
    const cohort = gradebook(
      data.map(({ G1, G2 }) => [G1, G2]),
      () => ({ max: 20 }),
    );
    const aucOf = (scores) =>
      measure(
        data.map(({ G3 }) => Number(G3 < 10)),
        scores,
      ).auc;
    expect(aucOf(risksIn(STARTER_MODEL, cohort))).toBeGreaterThan(aucOf(data.map(({ G1, G2 }) => -G1 - G2)) - 0.01);
  });
});
