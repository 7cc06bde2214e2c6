import { figure } from "../../reports/figure.ts";
import { decimal, percent, pValue, whole } from "../../reports/format.ts";
import type { Content } from "../../reports/html.ts";
import { caution, list, page, paragraph, table } from "../../reports/page.ts";
import { credit, numberColumn } from "../report-parts.ts";
import { classesChart, correlationsChart, mapsChart } from "./charts.ts";
import type { CohortsFindings, Details, Row } from "./study.ts";

const PAPER =
  "Towards Using Unsupervised Learning for Comparing Traditional and Synchronous Online Learning in Assessing Students’ Academic Performance";

const NAMES = [
  { heading: "Cohort", cell: (row: Row) => row.cohort },
  { heading: "Classes", cell: (row: Row) => row.scheme },
];

export function cohortsReport({ finding, results, details }: CohortsFindings): string {
  const { cohorts, schemes, notes } = details;
  const maps = (method: "autoencoder" | "tsne") =>
    schemes.map((scheme, at) =>
      figure(`Students coloured by final ${scheme.name}`, mapsChart(cohorts, method, scheme, at)),
    );
  const isSampled = results.some((row) => row.tsne_n! < row.n!);
  const losses = cohorts.map(
    ({ name, autoencoder }) => `${decimal(autoencoder.loss, 2)} for ${name} after ${whole(autoencoder.steps)} steps`,
  );
  return page({
    title: "Do the two cohorts learn alike?",
    subtitle: cohorts.map(({ name }) => name).join(" and "),
    finding,
    summary: notes.map(caution),
    sections: [
      { title: "Predicting the result", body: predictionBody(results, details) },
      {
        title: "The cohorts",
        body: [
          table(
            "Entropy is higher where classes are more even. Difficulty is the share whose nearest neighbour is in another class.",
            results,
            [
              ...NAMES,
              numberColumn("Students", (row) => whole(row.n)),
              numberColumn("Assessments", (row) => row.features),
              numberColumn("Entropy", (row) => decimal(row.entropy)),
              numberColumn("Difficulty", (row) => decimal(row.difficulty)),
            ],
          ),
          figure("Final results", classesChart(cohorts, schemes.at(-1)!, schemes.length - 1)),
          figure("How closely each assessment follows the final result", correlationsChart(cohorts)),
        ],
      },
      {
        title: "Autoencoder maps",
        body: [
          paragraph(
            `A network squeezes each student's marks into two numbers without seeing their result, so colours that separate were there in the coursework. Students with the same marks are fanned out. Its mean squared error, on marks out of 10, is ${losses.join(" and ")}.`,
            isSampled && " It learns from everyone; a random sample is drawn.",
          ),
          maps("autoencoder"),
        ],
      },
      {
        title: "t-SNE maps",
        body: [
          paragraph(
            "t-SNE places similar students near each other in three dimensions, seen here from one corner.",
            isSampled && " It maps a random sample.",
          ),
          maps("tsne"),
          table("Students whose nearest neighbour on the map is in their class", results, [
            ...NAMES,
            numberColumn("Students mapped", (row) => whole(row.tsne_n)),
            numberColumn("Accuracy", (row) => percent(row.tsne_accuracy, 1)),
            numberColumn("Baseline", (row) => percent(row.baseline, 1)),
          ]),
        ],
      },
      { title: "Method", body: methodBody(details) },
    ],
  });
}

function predictionBody(results: Row[], { difference, cohorts }: Details): Content {
  const { n, plus, minus, p, higher } = difference;
  return [
    table(
      "Linear discriminant analysis over ten 80/20 splits. The baseline always guesses the commonest class.",
      results,
      [
        ...NAMES,
        numberColumn("Accuracy", (row) => percent(row.accuracy, 1)),
        numberColumn("Baseline", (row) => percent(row.baseline, 1)),
        numberColumn("Precision", (row) => percent(row.precision, 1)),
        numberColumn("Recall", (row) => percent(row.recall, 1)),
        numberColumn("F1", (row) => percent(row.f1, 1)),
      ],
    ),
    paragraph(
      p === null
        ? "The two cohorts' figures are the same, so there is nothing to test."
        : `Wilcoxon's signed-rank test on these ${n} pairs of figures gives W = ${Math.min(plus, minus)} and an exact one-tailed p of ${pValue(p)} for ${cohorts[higher]!.name} being higher. The four measures rise and fall together, so that p overstates the evidence. The finding above rests instead on whether the accuracies are more than 1.96 standard errors apart.`,
    ),
  ];
}

function methodBody({ schemes }: Details): Content {
  const bands = schemes.map(({ name, classes, from }) =>
    from === null
      ? "There are no final marks, so the four outcomes are the classes, and correlations use their order."
      : `The lowest final mark of each ${name}: ${from.map((mark, at) => `${classes[at + 1]} from ${decimal(mark, 1)}`).join(", ")}.`,
  );
  return [
    credit(PAPER),
    list([
      "Each student is their coursework marks, out of 10, with missed work as 0. The final examination is never among them, and students with no final result are left out.",
      ...bands,
      "Precision, recall and F1 are weighted by class size. Entropy is in base 10. t-SNE runs on the inverse hyperbolic sine of the marks, with perplexity 20, learning rate 3 and 1,000 iterations.",
      "A difference between cohorts need not come from how they were taught: their students and assessments differ too.",
    ]),
  ];
}
