import { figure } from "../../reports/figure.ts";
import { decimal, percent, pValue, whole } from "../../reports/format.ts";
import { type Content, html } from "../../reports/html.ts";
import { caution, facts, list, page, paragraph, table } from "../../reports/page.ts";
import { credit, leftOutNote, MOST_DRAWN, numberColumn } from "../report-parts.ts";
import type { Findings } from "../study.ts";
import { accuracyChart, balanceChart, passChart, submissionChart } from "./charts.ts";
import {
  bestOf,
  type CourseFacts,
  type Details,
  MEASURES,
  type Mean,
  type Model,
  type Row,
  type Test,
} from "./findings.ts";
import { LEARNERS, type Representation } from "./options.ts";

const PAPER = "Assignments as Influential Factor to Improve the Prediction of Student Performance in Online Courses";

const MEANINGS: Record<Representation, string> = {
  flat: "five columns for each assessment, missing where nothing was handed in. It alone keeps the students who handed in nothing at all.",
  "flat-submitters":
    "the same columns for the students who handed something in, who are those of every other representation.",
  simplemi: "one row a bag, of its instances' means. A nominal column takes the majority's value.",
  "simplemi-midrange":
    "one row a bag, half-way between each column's lowest and highest value. Weka calls this geometric.",
  "simplemi-minmax": "one row a bag, of each column's lowest and highest value.",
  miwrapper: "each instance is a row with its bag's class. A bag's probability is the mean of its instances'.",
  "miwrapper-geometric": "the same, with the geometric mean.",
  "miwrapper-maximum": "the same, with the highest: one positive instance makes a positive bag.",
  bags: "for Earlymark's own learners, the bag with its size and each column's mean, extremes, spread and total. Coursework adds figures such as the weight earned and the work missed.",
};

/** Below this many, chance alone moves an accuracy by more than most differences between learners. */
const FEW_BAGS = 200;

export function milReport({ finding, results, details }: Findings<"study_mil", Details>): string {
  const { courses, means, isCoursework, asOf } = details;
  const rows = results as Row[];
  const best = bestOf(means);
  const small = courses.filter(({ bags }) => bags < FEW_BAGS);
  const scope = courses.length === 1 ? courses[0]!.course : `${courses.length} ${isCoursework ? "courses" : "files"}`;
  return page({
    title: isCoursework ? "What coursework says about who passes" : "Learning from bags of instances",
    subtitle: `${scope}, stratified ten-fold cross-validation${asOf === null ? "" : `, as of day ${asOf}`}`,
    finding,
    summary: [
      facts([
        {
          label: "Best accuracy",
          value: percent(best.accuracy, 1),
          detail: `${best.learner} on ${best.representation}`,
        },
        { label: "Majority baseline", value: percent(best.baseline, 1) },
        {
          label: "Its sensitivity",
          value: percent(best.sensitivity, 1),
          detail: isCoursework ? "passes foreseen" : "positives found",
        },
        {
          label: "Its specificity",
          value: percent(best.specificity, 1),
          detail: isCoursework ? "fails and withdrawals foreseen" : "negatives found",
        },
      ]),
      isCoursework &&
        asOf === null &&
        caution(
          "These models see all of the term's work, so they can tell who stopped handing it in. An early warning cannot: use --as-of for what was knowable on a given day.",
        ),
      small.length > 0 &&
        caution(
          `Fewer than ${FEW_BAGS} ${isCoursework ? "students" : "bags"} in ${courses.length === 1 ? scope : `${small.length} of the ${scope}`}: differences of several points there can be chance, and the best of many models is flattered.`,
        ),
      leftOutNote(details.leftOut),
    ],
    sections: [
      {
        title: "Accuracy",
        body: [
          figure("Each learner on each representation. A dashed line is a majority baseline.", accuracyChart(means)),
          measureTable("Accuracy", means, "accuracy"),
          courses.length > 1 &&
            courses.slice(0, MOST_DRAWN).map(({ course }) =>
              folded(
                course,
                measureTable(
                  `Accuracy in ${course}`,
                  rows.filter((row) => row.course === course),
                  "accuracy",
                ),
              ),
            ),
        ],
      },
      {
        title: "Sensitivity and specificity",
        body: [
          figure("A point is a learner on a representation. The best lie at the top right.", balanceChart(means)),
          folded("Sensitivity", measureTable("Sensitivity", means, "sensitivity")),
          folded("Specificity", measureTable("Specificity", means, "specificity")),
        ],
      },
      { title: "Do the representations differ?", body: testsBody(details.tests) },
      { title: isCoursework ? "The courses" : "The data", body: coursesBody(details, rows) },
      ...(details.models.length > 0 ? [{ title: "Trees and rules", body: modelsBody(details) }] : []),
      { title: "Method", body: methodBody(details) },
    ],
  });
}

function folded(summary: string, content: Content): Content {
  return html`<details><summary>${summary}</summary>${content}</details>`;
}

const representationsOf = (rows: Mean[]): Representation[] => [...new Set(rows.map((row) => row.representation))];

function measureTable(caption: string, rows: Mean[], measure: (typeof MEASURES)[number]): Content {
  const learners = LEARNERS.filter((name) => rows.some(({ learner }) => learner === name));
  const cell = (learner: string | null, representation: Representation): Content => {
    const row = rows.find((row) => row.representation === representation && (learner ?? row.learner) === row.learner);
    if (row === undefined) return null;
    return learner === null ? html`<b>${percent(row.baseline, 1)}</b>` : percent(row[measure], 1);
  };
  return table<string | null>(caption, measure === "accuracy" ? [null, ...learners] : learners, [
    { heading: "Learner", cell: (learner) => learner ?? html`<b>Majority baseline</b>` },
    ...representationsOf(rows).map((name) => numberColumn<string | null>(name, (learner) => cell(learner, name))),
  ]);
}

function testsBody(tests: Test[]): Content {
  if (tests.length === 0)
    return paragraph("The tests need two representations of the paper's, and at least two learners.");
  const tableOf = (caption: string, rows: Test[]): Content =>
    rows.length > 0 &&
    table(caption, rows, [
      { heading: "Comparison", cell: ({ first, second }) => `${first} against ${second}` },
      numberColumn("Difference, points", ({ difference }) => decimal(100 * difference, 1)),
      numberColumn("Unequal pairs", ({ n }) => n),
      numberColumn("R+", ({ plus }) => plus),
      numberColumn("R−", ({ minus }) => minus),
      numberColumn("p", ({ p }) => pValue(p)),
    ]);
  return [
    paragraph(
      "Wilcoxon's signed-rank test, two-sided. R+ sums the ranks of the pairs that the first representation wins. A comparison with flat is also between different students; one with flat-submitters is not.",
    ),
    MEASURES.map((measure) =>
      tableOf(
        `Pairs of learners, by ${measure}`,
        tests.filter((test) => test.over === "learners" && test.measure === measure),
      ),
    ),
    tableOf(
      "Configurations, by the accuracy of each learner in each course",
      tests.filter(({ over }) => over !== "learners"),
    ),
  ];
}

function coursesBody({ courses, isCoursework }: Details, rows: Row[]): Content {
  const drawn = courses.slice(0, MOST_DRAWN);
  const bests = new Map([...Map.groupBy(rows, ({ course }) => course)].map(([course, own]) => [course, bestOf(own)]));
  const bestIn = ({ course }: CourseFacts): Row => bests.get(course)!;
  return [
    table("Size and best result", courses, [
      { heading: isCoursework ? "Course" : "File", cell: ({ course }) => course },
      numberColumn(isCoursework ? "Enrolments" : "Bags", ({ enrolments }) => whole(enrolments)),
      numberColumn(isCoursework ? "Passed" : "Positive", ({ positiveShare }) => percent(positiveShare)),
      numberColumn("Non-empty bags", ({ bags }) => whole(bags)),
      numberColumn("Instances", ({ instances }) => whole(instances)),
      numberColumn("Baseline", (course) => percent(bestIn(course).baseline, 1)),
      numberColumn("Best", (course) => percent(bestIn(course).accuracy, 1)),
      {
        heading: "By",
        cell: (course) => html`${bestIn(course).learner}<small>${bestIn(course).representation}</small>`,
      },
    ]),
    isCoursework && [
      figure("Enrolments and passes", passChart(drawn)),
      figure("Work set and handed in", submissionChart(drawn)),
    ],
    courses.length > MOST_DRAWN &&
      paragraph(`Only the first ${MOST_DRAWN} are shown in detail. The JSON file has them all.`),
  ];
}

function modelsBody({ models, courses }: Details): Content {
  const printed = ({ learner, representation, text }: Model): Content =>
    folded(
      `${learner} on ${representation}`,
      html`<pre style="overflow-x: auto; font-size: 0.8rem" tabindex="0">${text}</pre>`,
    );
  return [
    paragraph(
      "Each is fitted to all of the rows, so its shares of right answers are higher than it would get on new ones. Under miwrapper a row is one instance, and weights stand in for counts.",
    ),
    courses.slice(0, MOST_DRAWN).map(({ course }) => {
      const own = models.filter((model) => model.course === course && model.learner !== "ZeroR");
      return folded(course, html`<div style="margin-left: 1.25rem">${own.map(printed)}</div>`);
    }),
  ];
}

function methodBody({ means, seeds, asOf, isCoursework }: Details): Content {
  return [
    credit(PAPER),
    list([
      ...(isCoursework
        ? [
            "A student is a bag, and each piece of coursework that they handed in is an instance: its kind, weight, days early, score out of 100 and whether it was carried over. Final exams are left out. A pass or distinction is positive, and a course's finished terms are pooled.",
          ]
        : []),
      ...(asOf === null
        ? []
        : [
            `Only the students enrolled on day ${asOf} count, with their work up to then. A mark with no date is placed on its due day or, lacking that, by its column's place in the course.`,
          ]),
      `All learners meet the same ten folds, with settings fixed beforehand. A random learner is ${seeds === 1 ? "run with one seed" : `averaged over ${seeds} seeds`}.`,
      ...representationsOf(means).map((name) => html`<b>${name}</b>: ${MEANINGS[name]}`),
    ]),
  ];
}
