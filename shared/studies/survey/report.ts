import { figure } from "../../reports/figure.ts";
import { decimal, percent, whole } from "../../reports/format.ts";
import type { Content } from "../../reports/html.ts";
import { list, page, paragraph, table } from "../../reports/page.ts";
import { sum } from "../../stats/summary.ts";
import { credit, numberColumn } from "../report-parts.ts";
import { listed } from "../selection.ts";
import { epochsChart, importanceChart, sizesChart, whatIfChart } from "./charts.ts";
import type { Details, Row, SurveyFindings } from "./study.ts";

const PAPER = "Data Mining of Students’ Performance: Turkish Students as a Case Study";
const NETWORK_TITLES: Record<string, string> = { BPNN: "Back-propagation (BPNN)", RBFN: "Radial basis (RBFN)" };

export function surveyReport({ finding, results, details }: SurveyFindings): string {
  const { target, classes, counts, commonest, charted } = details;
  return page({
    title: "What do the answers predict?",
    subtitle: `${target}, from ${details.importance.length / results.length} items and ${whole(sum(counts))} rows`,
    finding,
    sections: [
      {
        title: "Accuracy",
        body: [
          table(`On ${whole(results[0]!.n_test)} test rows. The baseline always answers “${commonest}”.`, results, [
            { heading: "Network", cell: ({ learner }) => NETWORK_TITLES[learner!] },
            numberColumn("Accuracy", (row) => percent(row.accuracy, 1)),
            numberColumn("Baseline", (row) => percent(row.baseline, 1)),
            numberColumn("Balanced accuracy", (row) => percent(row.balanced_accuracy, 1)),
            numberColumn("AUC", (row) => decimal(row.auc)),
          ]),
          paragraph(
            `Balanced accuracy gives each class an equal say, so a fixed answer scores ${percent(1 / classes.length, 1)}. AUC is for any other class against “${commonest}”.`,
          ),
          table(
            "The classes in the whole table",
            [...classes.keys()],
            [
              { heading: target, cell: (at) => classes[at] },
              numberColumn("Rows", (at) => whole(counts[at]!)),
              numberColumn("Share", (at) => percent(counts[at]! / sum(counts), 1)),
            ],
          ),
        ],
      },
      {
        title: "Which items matter",
        body: [
          figure("The items that matter most", importanceChart(details)),
          paragraph(
            "Items that are answered alike stand in for each other, so each of them alone can seem to matter little.",
          ),
        ],
      },
      {
        title: "What if",
        body: [
          paragraph(
            "Each point is what a network predicts had everyone given that answer, with their other answers unchanged. It shows an association, and not what changing the course would do. The JSON has these curves for every item.",
          ),
          charted.map((item) => figure(`If everyone gave the same answer to ${item}`, whatIfChart(details, item))),
        ],
      },
      {
        title: "Learning curves",
        body: [
          figure(
            "The back-propagation network's error. The dashed line marks the epoch that was kept.",
            epochsChart(details),
          ),
          figure("Would more rows help? The grey line is chance.", sizesChart(details)),
        ],
      },
      { title: "Method", body: methodBody(results[0]!, details) },
    ],
  });
}

function methodBody({ n_train }: Row, { ignored }: Details): Content {
  return [
    credit(PAPER),
    list([
      `The rows are shuffled, and ${whole(n_train)} are trained on. Each item is divided by its largest answer, and a blank takes the item's mean.`,
      "The back-propagation network has 6 logistic units, a learning rate of 0.2 and momentum of 0.9. It stops early on 15% of the training rows.",
      "The radial basis network has 8 Gaussian units of spread 1, placed by k-means. Its output layer is solved directly, so it has no epochs to chart.",
      ...(ignored.length > 0 ? [`These columns were not used: ${listed(ignored)}.`] : []),
    ]),
  ];
}
