import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { selectTraining } from "../../shared/learners/examples.ts";
import { boostedTrees } from "../../shared/learners/trees/fit.ts";
import { measure } from "../../shared/stats/metrics.ts";
import { createRandom, randomIndex, shuffled } from "../../shared/stats/random.ts";
import { mean } from "../../shared/stats/summary.ts";
import { sourceAt } from "../../shared/studies/source.ts";
import { readAnswers } from "../../shared/studies/survey/answers.ts";
import { dataset, hasDatasets } from "../helpers/datasets.ts";
import { scratch } from "../helpers/scratch.ts";
import { expectSoundPage, MARKUP, plan, study } from "./helpers.ts";

function tableOf(content) {
  const path = join(scratch(), "survey.csv");
  writeFileSync(path, content);
  return sourceAt([path], {});
}

/** Sorted by the target, as files often are. With `signal`, those who attend least take a second attempt. */
function surveyLines(count, signal) {
  const random = createRandom(4);
  const rows = Array.from({ length: count }, (_, row) => {
    const [attendance, q1, q2] = [0, 1, 2].map(() => 1 + randomIndex(random, 5));
    return [row, (signal ? attendance < 3 : random() < 0.3) ? 2 : 1, attendance, q1, q2];
  });
  return ["student_id,attempts,attendance,Q1,Q2", ...rows.sort((a, b) => a[1] - b[1]).map(String)];
}

it("finds the item that decides the class, and which way it works", async () => {
  const lines = surveyLines(550, true);
  const findings = await study("survey", await tableOf(lines.with(0, lines[0].replace("Q2", MARKUP)).join("\n")), {
    whatIf: [MARKUP],
  });
  const chances = findings.details.whatIf.filter(({ item, learner }) => item === "attendance" && learner === "BPNN");

  expect(findings.finding).toMatch(/predict attempts better than.*attendance matters most/);
  for (const row of findings.results)
    expect(row).toMatchObject({ n_train: 400, n_test: 150, accuracy: expect.closeTo(1, 1) });
  expect(chances.map(({ chance }) => Math.round(chance))).toEqual([1, 1, 0, 0, 0]);
  await expectSoundPage(findings);
});

it("claims nothing from 10,000 rows of noise", async () => {
  const { finding } = await study("survey", await tableOf(surveyLines(10_000, false).join("\n")));
  expect(finding).toMatch(/no more accurately.*no item can be said to matter/);
});

it("reads a table as people save it", async () => {
  const clean = await tableOf("attempts,Q1,Q2\n1,4,2.5\n2,1,\n10,3,1\n");
  const messy =
    "\ufeffCourse survey;;;;\r\nID;Comment;attempts ;Q1;Q2\r\n7;good;1,0;Agree;2,5\r\n\r\n8;;2;strongly disagree;N/A\r\n9;;;Agree;3\r\n6;bad;10;Neither agree nor disagree;1";
  const expected = await readAnswers(clean.files, {});
  expect(expected).toMatchObject({ classes: ["1", "2", "10"], labels: [0, 1, 2] });
  expect(await readAnswers((await tableOf(messy)).files, {})).toEqual({ ...expected, ignored: ["ID", "Comment"] });
});

const sound = surveyLines(60, true);
it.each([
  ["no clear target", sound.with(0, "id,result,a,b,c"), {}, /Name the column to predict with --target/],
  ["an unknown target", sound, { target: "grade" }, /no column "grade"/],
  ["too many classes", sound, { target: "student_id" }, /2 to 10 different values, and "student_id" has 60/],
  ["a stray word", sound.with(9, "1,1,3,oops,2"), {}, /^Row 10, column "Q1": This must be a number.$/],
  ["a short row", sound.with(5, "1,1,3"), {}, /Row 6 has 3 cells/],
  ["a repeated heading", sound.with(0, "id,attempts,a,Q1,q1"), {}, /same heading/],
  ["too few rows", surveyLines(20, true), {}, /needs 50 rows/],
  ["a split larger than the table", sound, { train: 55, test: 20 }, /too few for that split/],
  ["an empty file", [""], {}, /is not a table/],
])("refuses %s", async (_, lines, options, reason) => {
  await expect(plan("survey", await tableOf(lines.join("\n")), options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(reason),
  });
});

describe.skipIf(!hasDatasets)("on the Gazi University evaluations", () => {
  const LIGHTGBM_AUC = 0.722;

  it("does no better than always answering once, which is right for 4,909 of 5,820", async () => {
    const { results, details, finding } = await study(
      "survey",
      await sourceAt([dataset("turkiye-student-evaluation.csv")], {}),
    );
    expect(details).toMatchObject({ target: "nb.repeat", counts: [4909, 576, 335], ignored: ["instr", "class"] });
    expect(finding).toMatch(/no more accurately/);
    for (const row of results) {
      expect(row).toMatchObject({
        n_train: 4000,
        n_test: 1500,
        baseline: expect.closeTo(0.843, 2),
        accuracy: expect.closeTo(row.baseline, 2),
      });
      // More than boosted trees find would be a leak.
      expect(row.auc).toSatisfy((auc) => auc > 0.6 && auc < LIGHTGBM_AUC);
    }
  });

  it("holds as much for our boosted trees as for LightGBM, over five shuffled folds", async () => {
    const { files } = await sourceAt([dataset("turkiye-student-evaluation.csv")], {});
    const { items, labels } = await readAnswers(files, {});
    const values = Float32Array.from([...labels.keys()].flatMap((row) => items.map((item) => item.values[row])));
    const all = {
      features: { rows: labels.length, columns: items.length, values },
      labels: Uint8Array.from(labels, Math.sign),
    };
    const order = shuffled(labels.keys(), createRandom(1));

    const aucs = [0, 1, 2, 3, 4].map((fold) => {
      const [training, test] = [false, true].map((isTest) =>
        selectTraining(
          all,
          order.filter((_, at) => (at % 5 === fold) === isTest),
        ),
      );
      const trees = boostedTrees.fit(training, boostedTrees.defaults, 1);
      return measure(test.labels, boostedTrees.predict(trees, test)).auc;
    });

    expect(Math.abs(mean(aucs) - LIGHTGBM_AUC)).toBeLessThan(0.015);
  });
});
