/** A model's card as a page, made from its JSON alone. */
import type { Comparison } from "../audit/accuracy.ts";
import { type CardedModel, groupName, reviewDayOf } from "../audit/card.ts";
import type { Evaluation } from "../audit/evaluation.ts";
import type { AttributeAudit, FairnessFlag, GroupAudit } from "../audit/fairness.ts";
import type { ServedRecord } from "../audit/grading.ts";
import type { Interval } from "../stats/bootstrap.ts";
import { aucByDayChart, groupCalibrationChart, reliabilityChart } from "./card-charts.ts";
import { figure } from "./figure.ts";
import { decimal, percent, whole } from "./format.ts";
import { type Content, html } from "./html.ts";
import { type Column, caution, facts, list, page, paragraph, type Section, subheading, table } from "./page.ts";

type Show = (value: number | null) => string;

export function cardPage(model: CardedModel): string {
  const { id, recipe, trained_at, promoted, pinned, card } = model;
  const { evaluation } = card;
  const trained = trained_at === null ? "built in" : `trained ${trained_at.slice(0, 10)}`;
  return page({
    title: `Model card: ${recipe}`,
    subtitle: [id, trained, promoted ? "serving" : "not serving", pinned && "pinned"].filter(Boolean).join(" · "),
    finding: card.finding,
    summary: [evaluation && headlines(evaluation), card.cautions.map(caution)],
    sections: [
      ...(evaluation
        ? [accuracy(evaluation, recipe), contactLists(evaluation), calibration(evaluation), fairness(evaluation)]
        : []),
      served(card.served),
      ...(model.candidates.length > 0 ? [candidates(model)] : []),
      dataUsed(model),
      { title: "Limits", body: list(card.limits) },
    ],
  });
}

function headlines(evaluation: Evaluation): Content {
  const { day, capacity } = reviewDayOf(evaluation);
  const { share, precision } = capacity[1]!;
  const groups = evaluation.fairness.attributes.flatMap((attribute) => attribute.groups);
  const fact = (label: string, interval: Interval, show: Show) => ({
    label,
    value: show(interval.value),
    detail: range(interval, show),
  });
  return facts([
    fact("Mean AUC", evaluation.auc, decimal),
    fact("Calibration error", evaluation.ece, decimal),
    fact(`Precision at ${percent(share)}, day ${day}`, precision, percent),
    {
      label: "Fairness flags",
      value: whole(groups.length === 0 ? null : groups.filter(({ flags }) => flags.length > 0).length),
      detail: `of ${groups.length} groups`,
    },
  ]);
}

function accuracy(evaluation: Evaluation, recipe: string): Section {
  const { by_day, by_course, baselines, resamples } = evaluation;
  type Row = { auc: Interval; baselines: Comparison[] };
  const comparisons = (against: Comparison[]): Column<Row>[] => [
    ranged("AUC", (row) => row.auc),
    ...against.flatMap(({ recipe: name }, at): Column<Row>[] => [
      ranged(name, (row) => row.baselines[at]!.auc),
      ranged(`Lead over ${name}`, (row) => row.baselines[at]!.lead),
    ]),
  ];
  const days = [...by_day, { ...evaluation, day: "Mean", enrolments: null }];
  return {
    title: "Accuracy",
    body: [
      paragraph(
        "AUC is the chance that a student who went on to fail or withdraw was ranked above one who passed: 0.5 is guessing and 1 is perfect. Each day counts only students still enrolled, and a large term is sampled. ",
        `Small figures are 95% intervals, from ${resamples} resamples of the students.`,
      ),
      figure("AUC through the course, beside the baselines", aucByDayChart(evaluation, recipe)),
      table<(typeof days)[number]>("By day", days, [
        { heading: "Day", cell: (row) => row.day },
        number("Enrolments", (row) => row.enrolments, whole),
        ...comparisons(baselines),
      ]),
      by_course.length > 0 &&
        table("By course, as a mean over the days", by_course, [
          { heading: "Course", cell: (row) => row.course },
          number("Students", (row) => row.students, whole),
          ...comparisons(by_course[0]!.baselines),
        ]),
    ],
  };
}

function contactLists({ by_day }: Evaluation): Section {
  type Day = (typeof by_day)[number];
  return {
    title: "Contact lists",
    body: [
      paragraph(
        "Suppose that advisers contact the students at highest risk. Precision is the share of those contacted who went on to fail or withdraw. Recall is the share of all such students who were contacted.",
      ),
      table("By the share of students that can be contacted", by_day, [
        { heading: "Day", cell: (row) => row.day },
        number("At risk", (row) => row.at_risk_rate, percent),
        ...by_day[0]!.capacity.flatMap(({ share }, at) => [
          ranged<Day>(`Precision at ${percent(share)}`, (row) => row.capacity[at]!.precision, percent),
          ranged<Day>(`Recall at ${percent(share)}`, (row) => row.capacity[at]!.recall, percent),
        ]),
      ]),
    ],
  };
}

function calibration(evaluation: Evaluation): Section {
  return {
    title: "Calibration",
    body: [
      paragraph(
        "Of the students given a risk of 30%, about 30% should fail or withdraw, which would put every point on the dashed line. The calibration error is the mean distance from it.",
      ),
      figure("Reliability over all days, in ten groups of equal size", reliabilityChart(evaluation)),
      table(
        "Calibration error by day",
        [evaluation],
        [
          { heading: "Measure", cell: () => "Error" },
          ...evaluation.by_day.map(({ day, ece }) => ranged(`Day ${day}`, () => ece)),
          ranged("Mean", ({ ece }) => ece),
        ],
      ),
    ],
  };
}

function fairness({ fairness: { day, flagged_share, attributes } }: Evaluation): Section {
  const explanation = [
    paragraph(
      `Measured on day ${day}, with the ${percent(flagged_share)} at highest risk on the contact list. Each group is compared with the largest, and a gap is marked ⚑ when it is both wide and beyond chance. A gap shows where to look; it does not give the cause.`,
    ),
    list([
      "Calibration is the mean risk less the share really at risk. Above 0, the group's risk is overstated.",
      "Flag rate is the share of the group on the list, and missed is the share of its at-risk students left off.",
      "ABROCA is the area between the group's ROC curve and the largest group's. At 0 the model ranks them alike.",
      "Groups of under ten students are pooled, unnamed. If that leaves a pool of under ten, the next smallest group is in it too, however large. A dash stands for a figure that would rest on fewer.",
    ]),
  ];
  const unaudited = paragraph(
    "The data gives no gender, age, disability, deprivation or region, so fairness was not audited.",
  );
  return {
    title: "Fairness",
    body: attributes.length === 0 ? unaudited : [explanation, attributes.map(attributeAudit)],
  };
}

function attributeAudit(audit: AttributeAudit): Content {
  const { attribute, reference, groups } = audit;
  const heading = subheading(attribute.replace(/^./, (first) => first.toUpperCase()));
  if (groups.length === 0) return [heading, paragraph("There are no two groups large enough to compare.")];
  const flaggable = (title: string, measure: FairnessFlag["measure"], show: Show): Column<GroupAudit> => ({
    heading: title,
    numeric: true,
    cell: (group) => [
      group.flags.some((flag) => flag.measure === measure) &&
        html`<strong class="flag" role="img" aria-label="Flagged:">⚑ </strong>`,
      withRange(group[measure], show),
    ],
  });
  return [
    heading,
    table(`By ${attribute}, beside "${reference}"`, groups, [
      { heading: "Group", cell: groupName },
      number("Students", (group) => group.students, whole),
      number("At risk", (group) => group.at_risk_rate, percent),
      flaggable("AUC", "auc", decimal),
      flaggable("Calibration", "calibration", percent),
      ranged("Flag rate", (group) => group.flag_rate, percent),
      flaggable("Missed", "missed_rate", percent),
      flaggable("ABROCA", "abroca", decimal),
    ]),
    groups.length > 2 && figure(`Calibration by ${attribute}`, groupCalibrationChart(audit)),
  ];
}

function served(records: ServedRecord[]): Section {
  const body =
    records.length === 0
      ? paragraph("When outcomes arrive for students that this model scored, those scores are graded here.")
      : table("The scores that were served, against the outcomes that followed", records, [
          { heading: "Term", cell: (row) => row.term },
          { heading: "As of", cell: (row) => row.as_of },
          number("Scores", (row) => row.n, whole),
          number("AUC within offerings", (row) => row.auc, decimal),
          number("Mean risk", (row) => row.mean_risk, percent),
          number("At risk", (row) => row.at_risk_rate, percent),
          number("Precision of the high band", (row) => row.high_band_precision, percent),
          number("Recall of the high band", (row) => row.high_band_recall, percent),
        ]);
  return { title: "In service", body };
}

function candidates(model: CardedModel): Section {
  return {
    title: "Candidates",
    body: table("Every recipe that competed, as means over the days", model.candidates, [
      { heading: "Recipe", cell: (row) => row.recipe },
      number("AUC", (row) => row.auc, decimal),
      number("Brier score", (row) => row.brier, decimal),
      number("Calibration error", (row) => row.ece, decimal),
      { heading: "Verdict", cell: (row) => row.verdict },
    ]),
  };
}

function dataUsed({ trained_on, trained_with, validation, card: { lineage, credit } }: CardedModel): Section {
  const outside = credit && paragraph(`It uses the starter model. ${credit}`);
  if (lineage === null)
    return { title: "Data", body: [paragraph("None of this institution's data went into it."), outside] };
  const heldOut =
    validation?.method === "latest-term"
      ? `Recipes were fitted on the terms before ${validation.term} and compared on it.`
      : "Recipes were compared on folds of students.";
  return {
    title: "Data",
    body: [
      paragraph(
        `${whole(trained_on.enrolments)} enrolments with outcomes, from ${trained_on.terms.join(", ")}, with seed ${lineage.seed}. ${heldOut}`,
        trained_with && ` The network was trained on ${trained_with.device} (${trained_with.backend}).`,
      ),
      outside,
      table("The offerings, and the upload that brought each", lineage.offerings, [
        { heading: "Course", cell: (row) => row.course },
        { heading: "Term", cell: (row) => row.term },
        number("Enrolments", (row) => row.enrolments, whole),
        { heading: "Upload", cell: (row) => html`<code>${row.upload}</code>` },
        { heading: "Revision", cell: (row) => html`<code>${row.revision}</code>` },
      ]),
    ],
  };
}

function number<Row>(heading: string, pick: (row: Row) => number | null, show: Show): Column<Row> {
  return { heading, numeric: true, cell: (row) => show(pick(row)) };
}

function ranged<Row>(heading: string, pick: (row: Row) => Interval, show: Show = decimal): Column<Row> {
  return { heading, numeric: true, cell: (row) => withRange(pick(row), show) };
}

function withRange(interval: Interval, show: Show): Content {
  return html`${show(interval.value)} <small>${range(interval, show)}</small>`;
}

function range({ low, high }: Interval, show: Show): string {
  return low === null ? "" : `${show(low)} to ${show(high)}`;
}
