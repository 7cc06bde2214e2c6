import { figure } from "../../reports/figure.ts";
import { decimal, percent, pValue, whole } from "../../reports/format.ts";
import type { Content } from "../../reports/html.ts";
import { list, page, paragraph, table } from "../../reports/page.ts";
import { credit, leftOutNote, MOST_DRAWN, notDrawnNote, numberColumn } from "../report-parts.ts";
import { accuracyChart, marksChart } from "./charts.ts";
import { LEARNERS } from "./leave-one-out.ts";
import { POPULATIONS } from "./samples.ts";
import type { Details, FirstUnitFindings, Row, Test } from "./study.ts";

const PAPER =
  "Accuracy comparison between statistical and computational classifiers applied for predicting student performance in online higher education";
const POPULATION_NAMES = { all: "All students", completers: "Without dropouts" };

export function firstUnitReport({ finding, results, details }: FirstUnitFindings): string {
  const everyone = details.samples.filter(({ population }) => population === "all");
  const drawn = everyone.slice(0, MOST_DRAWN);
  const rowsOf = (population: string) => results.filter((row) => row.population === population);
  return page({
    title: "Does the first unit predict failing?",
    subtitle: `${everyone.length === 1 ? everyone[0]!.course : `${everyone.length} courses`}, leave-one-out`,
    finding,
    summary: leftOutNote(details.leftOut),
    sections: [
      {
        title: "Accuracy",
        body: [
          figure(
            "Accuracy of each learner. The grey bar is the baseline: always guessing the commoner result.",
            accuracyChart(results.filter((row) => drawn.some(({ course }) => course === row.course))),
          ),
          notDrawnNote(everyone.length),
          POPULATIONS.map(
            (population) =>
              rowsOf(population).length > 0 && measuresTable(POPULATION_NAMES[population], rowsOf(population)),
          ),
        ],
      },
      {
        title: "Cut-off marks",
        body: [
          paragraph("With one predictor, each learner comes down to a mark at or below which it expects a fail."),
          cutOffsTable(results),
          drawn.map((sample) =>
            figure(
              `${sample.course}: ${sample.unit.join(", ")}`,
              marksChart(
                sample,
                rowsOf("all").filter(({ course }) => course === sample.course),
              ),
            ),
          ),
        ],
      },
      { title: "Do the learners differ?", body: testsBody(details.tests) },
      { title: "Method", body: methodBody(details) },
    ],
  });
}

function measuresTable(caption: string, rows: Row[]): Content {
  return table(caption, rows, [
    { heading: "Course", cell: (row) => row.learner === "SVM" && row.course },
    { heading: "Learner", cell: (row) => row.learner },
    numberColumn("Accuracy", (row) => percent(row.accuracy, 1)),
    numberColumn("Baseline", (row) => percent(row.baseline, 1)),
    numberColumn("Precision", (row) => percent(row.precision, 1)),
    numberColumn("Sensitivity", (row) => percent(row.sensitivity, 1)),
    numberColumn("Specificity", (row) => percent(row.specificity, 1)),
    numberColumn("F1", (row) => percent(row.f1, 1)),
  ]);
}

function cutOffsTable(results: Row[]): Content {
  const samples = [...Map.groupBy(results, ({ course, population }) => `${population} ${course}`).values()];
  return table("Cut-off marks. A dash means that no mark divides the learner's predictions that way.", samples, [
    {
      heading: "Course",
      cell: ([row]) => (row!.population === "all" ? row!.course : `${row!.course}, without dropouts`),
    },
    numberColumn("Students", ([row]) => whole(row!.n)),
    numberColumn("Imbalance", ([row]) => decimal(row!.imbalance_ratio, 2)),
    numberColumn("Out of", ([row]) => row!.out_of),
    ...LEARNERS.map((learner, at) => numberColumn<Row[]>(learner, (rows) => decimal(rows[at]!.cut_off, 2))),
  ]);
}

function testsBody(tests: Test[]): Content {
  if (tests.length === 0) return paragraph("The tests compare learners across courses, so they need at least two.");
  return [
    paragraph(
      "Friedman's test asks whether the three differ at all. Read a pair's paired t and Wilcoxon p-values only where it says that they do. A dash means a tie in every course.",
    ),
    POPULATIONS.map((population) => {
      const rows = tests.filter((test) => test.population === population);
      if (rows.length === 0) return null;
      return table(`${POPULATION_NAMES[population]}: p-values`, rows, [
        { heading: "Measure", cell: ({ measure }) => measure[0]!.toUpperCase() + measure.slice(1) },
        numberColumn("Courses", (test) => test.courses),
        numberColumn("Friedman", (test) => pValue(test.friedman)),
        ...rows[0]!.pairs.map(({ pair }, at) =>
          numberColumn<Test>(
            `${pair}: t / Wilcoxon`,
            ({ pairs }) => `${pValue(pairs[at]!.t)} / ${pValue(pairs[at]!.wilcoxon)}`,
          ),
        ),
      ]);
    }),
  ];
}

function methodBody({ settings, samples }: Details): Content {
  const roundings = samples.filter(({ roundedTo, population }) => roundedTo !== null && population === "all");
  return [
    credit(PAPER),
    list([
      "Each student is predicted by a model fitted to all the others in the course, over all its finished terms. A missed assessment counts as 0.",
      "Failing or withdrawing is the positive class. Sensitivity is the share of those students who were found, and precision the share of warnings that were right. Imbalance is the larger class over the smaller; above 1.5, accuracy alone misleads.",
      `SVM is a support vector machine with the ${settings.kernel} kernel and C = ${settings.cost}. PNN is a probabilistic neural network, its width tuned inside each training fold. DA is discriminant analysis with ${settings.priors} priors.`,
      "“All students” includes those who had left before the first unit was due, and their zeros are easy to predict. “Without dropouts” is the harder test.",
      ...roundings.map(
        ({ course, roundedTo }) =>
          `${course} has over 201 different marks, which were rounded to the nearest ${roundedTo}.`,
      ),
    ]),
  ];
}
