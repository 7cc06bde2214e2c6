/**
 * CPU time of 20 learners on SimpleMI, turn by turn with Weka, which reads the files that export-arff writes:
 * node bench/mil/speed.ts. Needs EARLYMARK_DATASETS, a JDK, and Debian's weka and libsvm-java.
 */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mean, sum } from "../../shared/stats/summary.ts";
import { arffExportOf } from "../../shared/studies/mil/export.ts";
import { ENTRIES } from "../../shared/studies/mil/learners.ts";
import type { LearnerName } from "../../shared/studies/mil/options.ts";
import { dataset, scratch } from "../timing.ts";
import { type Measured, measure, readCourses } from "./measure.ts";

const JARS = "/usr/share/java/weka.jar:/usr/share/java/libsvm.jar";

const IN_WEKA: [LearnerName, classifier: string][] = [
  ["ZeroR", "rules.ZeroR"],
  ["DecisionStump", "trees.DecisionStump"],
  ["OneR", "rules.OneR"],
  ["J48", "trees.J48"],
  ["RandomTree", "trees.RandomTree"],
  ["PART", "rules.PART"],
  ["NaiveBayes", "bayes.NaiveBayes"],
  ["Logistic", "functions.Logistic"],
  ["SMO", "functions.SMO"],
  ["SPegasos", "functions.SPegasos"],
  ["RBFNetwork", "functions.RBFNetwork"],
  ["Ridor", "rules.Ridor"],
  ["RandomForest", "trees.RandomForest -- -I 100"],
  ["MultilayerPerceptron", "functions.MultilayerPerceptron"],
  ["NNge", "rules.NNge"],
  ["AdaBoost-NaiveBayes", "meta.AdaBoostM1 -- -W weka.classifiers.bayes.NaiveBayes"],
  ["Bagging-NaiveBayes", "meta.Bagging -- -W weka.classifiers.bayes.NaiveBayes"],
  ["AdaBoost-PART", "meta.AdaBoostM1 -- -W weka.classifiers.rules.PART"],
  ["Bagging-PART", "meta.Bagging -- -W weka.classifiers.rules.PART"],
  ["LibSVM", "functions.LibSVM"],
];

const folder = scratch();
execFileSync("javac", ["-cp", JARS, "-d", folder, join(import.meta.dirname, "WekaStudy.java")]);

const { courses, names } = await readCourses(dataset("oulad")).then(({ offerings, courses }) => {
  const files = arffExportOf(offerings).files.filter(({ name }) => name.endsWith("-mil.arff"));
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  return { courses, names: files.map(({ name }) => name) };
});

function inWeka(classifier: string): Measured {
  const options = `weka.classifiers.mi.SimpleMI -W weka.classifiers.${classifier}`.split(" ");
  const words = ["-cp", `${JARS}:.`, "WekaStudy", names.join(","), ...options];
  const lines = [...execFileSync("java", words, { cwd: folder, encoding: "utf8" }).matchAll(/^result (\S+) (\S+)/gm)];
  return { accuracy: mean(lines.map((line) => Number(line[1]))), seconds: sum(lines.map((line) => Number(line[2]))) };
}

const row = (name: string, ours: number, theirs: number): string =>
  `| ${name} | ${ours.toFixed(2)} | ${theirs.toFixed(2)} | ${(ours / theirs).toFixed(2)} |`;

console.log("| Learner | Ours, s | Weka, s | Ratio | Our accuracy | Weka's |\n|---|--:|--:|--:|--:|--:|");
const totals = { ours: 0, theirs: 0 };
for (const [name, classifier] of IN_WEKA) {
  const theirs = inWeka(classifier);
  const ours = await measure(courses, "simplemi", ENTRIES[name].learner);
  console.log(
    `${row(name, ours.seconds, theirs.seconds)} ${ours.accuracy.toFixed(3)} | ${theirs.accuracy.toFixed(3)} |`,
  );
  totals.ours += ours.seconds;
  totals.theirs += theirs.seconds;
  if (ours.seconds > 2 * theirs.seconds) process.exitCode = 1;
}
console.log(`${row("All 20", totals.ours, totals.theirs)} | |`);
if (totals.ours > totals.theirs / 2) process.exitCode = 1;
