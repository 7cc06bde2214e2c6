/** A model's card: what it was trained on, how well it did and for whom, and where not to trust it. */
import { decimal, percent, whole } from "../reports/format.ts";
import type { Interval } from "../stats/bootstrap.ts";
import type { Accuracy, Comparison } from "./accuracy.ts";
import type { Evaluation } from "./evaluation.ts";
import type { AttributeAudit, FairnessFlag, GroupAudit } from "./fairness.ts";
import type { ServedRecord } from "./grading.ts";

type Metrics = { auc: number | null; brier: number | null; ece: number | null };

/** A model as the registry lists it. */
export type ListedModel = {
  id: string;
  promoted: boolean;
  pinned: boolean;
  source: "live" | "replay" | "synthetic";
  recipe: string;
  calibrated: boolean;
  /** Null for a model that is built in. */
  trained_at: string | null;
  trained_on: { terms: string[]; enrolments: number };
  trained_with: { backend: string; device: string } | null;
  validation: { method: "latest-term" | "folds"; term: string; rewound_by_column: boolean } | null;
  candidates: (Metrics & { recipe: string; verdict: string; by_day: (Metrics & { day: number; n: number })[] })[];
};

export type TrainedOffering = {
  course: string;
  term: string;
  enrolments: number;
  upload: string;
  received_at: string;
  /** A hash of the offering's content. */
  revision: string;
};

export type Evidence = {
  /** The outside data that went into it, if any did. */
  credit: string | null;
  /** Null for a model that is built in. */
  lineage: { seed: number; offerings: TrainedOffering[] } | null;
  /** Null for a model that is built in, and for a moment after any other is trained. */
  evaluation: Evaluation | null;
  /** Filled in as the outcomes of the students that it scored arrive. */
  served: ServedRecord[];
};

export type Card = Evidence & { finding: string; cautions: string[]; limits: string[] };
export type CardedModel = ListedModel & { card: Card };

/** Above this calibration error, a percentage should not be quoted as it stands. */
const POOR_CALIBRATION = 0.08;

export function cardOf(model: ListedModel, evidence: Evidence): Card {
  const { evaluation } = evidence;
  return {
    finding: findingOf(model, evaluation),
    cautions: cautionsOf(model, evaluation),
    limits: limitsOf(model, evaluation),
    ...evidence,
  };
}

/** About a quarter of the way through a course: there are marks to go on, and still time to help. */
export function reviewDayOf({ by_day }: Accuracy): Accuracy["by_day"][number] {
  return by_day[Math.floor((by_day.length - 1) / 2)]!;
}

export function groupName({ group }: GroupAudit): string {
  return group ?? "Other or not recorded";
}

function findingOf({ trained_at, validation, candidates }: ListedModel, evaluation: Evaluation | null): string {
  if (trained_at === null) {
    return "This model is built in, and has not been measured on this institution's students. Use its order as a guide to whom to contact first, and do not quote its percentages.";
  }
  if (evaluation === null) return "This model's audit is not ready yet. Its candidates' figures are below.";
  const { auc, has_skill, baselines, students } = evaluation;
  const heldOut = `${whole(students)} students${validation?.method === "latest-term" ? ` of ${validation.term}` : ""} held out from training`;
  if (!has_skill) {
    return `This model has no skill that can be shown. On ${heldOut} its AUC was ${ranged(auc)}, where guessing gives 0.5. Do not act on its scores.`;
  }
  const { day, capacity, at_risk_rate } = reviewDayOf(evaluation);
  const { share, precision } = capacity[1]!;
  return [
    `On ${heldOut}, its AUC was ${ranged(auc)}${againstGrade(baselines)}.`,
    `Of the ${percent(share)} that it ranked highest on day ${day}, ${percent(precision.value)} went on to fail or withdraw, against ${percent(at_risk_rate)} of all.`,
    `It was picked as the best of ${candidates.length} on these same students, so expect a little less from new ones.`,
  ].join(" ");
}

function againstGrade(baselines: Comparison[]): string {
  const grade = baselines.find(({ recipe }) => recipe === "current-grade");
  if (grade === undefined) return "";
  const verb = (grade.lead.low ?? 0) > 0 ? "ahead of" : "not clearly ahead of";
  return `, ${verb} the ${decimal(grade.auc.value)} of ranking by current grade`;
}

function cautionsOf(model: ListedModel, evaluation: Evaluation | null): string[] {
  const cautions: string[] = [];
  if (model.source === "synthetic" && model.trained_at !== null) {
    cautions.push("Synthetic data: these students and courses are made up, so the figures say nothing of real ones.");
  }
  if (model.validation?.rewound_by_column) {
    cautions.push(
      "These figures rest on rewinding by column. The held-out marks have no dates, so their order in time was guessed from the columns, and a day stands for a share of them. If the guess is wrong, early days look better than they will be.",
    );
  }
  if (evaluation === null) return cautions;
  const { ece, fairness, has_withdrawals } = evaluation;
  // Older cards do not say.
  if (has_withdrawals === false) {
    cautions.push(
      "None of the held-out students withdrew. Final gradebooks often leave out those who did, and then these figures are for students who stay, and live risks are too low.",
    );
  }
  if ((ece.low ?? 0) > POOR_CALIBRATION) {
    cautions.push(`Its risks were ${points(ece.value!)} from the real rates on average. Trust their order more.`);
  }
  return cautions.concat(fairness.attributes.flatMap(fairnessCautions));
}

function fairnessCautions({ attribute, reference, groups }: AttributeAudit): string[] {
  return groups
    .filter(({ flags }) => flags.length > 0)
    .map(
      (group) =>
        `Fairness, ${attribute}: for "${groupName(group)}" beside "${reference}", ${group.flags.map(flagWords).join("; ")}.`,
    );
}

function flagWords({ measure, gap }: FairnessFlag): string {
  const [size, direction] = [Math.abs(gap), gap > 0 ? "higher" : "lower"];
  return {
    auc: `AUC is ${decimal(size)} ${direction}`,
    calibration: `risk is put ${points(size)} ${direction} for the same outcomes`,
    missed_rate: `the share of at-risk students who are missed is ${points(size)} ${direction}`,
    abroca: `the ROC curves differ by an area of ${decimal(size)}`,
  }[measure];
}

function limitsOf({ recipe, validation, calibrated }: ListedModel, evaluation: Evaluation | null): string[] {
  return [
    "A risk is an association in past terms. It is not a cause or a verdict on a student, and is for offering help, never for refusing a place or lowering a mark.",
    "The model sees coursework, enrolment details and any activity supplied. It knows nothing of illness, money or work.",
    "Gender, age, disability, deprivation and region are read by the fairness audit and never by the model. Other inputs can still carry their trace.",
    !calibrated && "It was not fitted on this institution's outcomes, so its percentages may be too high or too low.",
    evaluation &&
      "The recipe was chosen and calibrated on the students that it is measured on. That flatters its AUC and its calibration error, the more so the fewer they are, and the intervals do not allow for it. The grades of served scores have no such bias.",
    evaluation &&
      recipe !== "starter" &&
      "The model that serves was then fitted again, with those students included, so it is not quite the one that was measured.",
    evaluation &&
      validation?.method === "folds" &&
      "There was too little history to hold out a whole term, so held-out students had classmates in training. Expect less from a new term.",
    evaluation &&
      "History shows a mark from the day that the work was handed in. Where marking is slow, live scores will be less accurate.",
    evaluation &&
      "Precision and recall rank everyone enrolled. A live contact list leaves out students of whom nothing is known yet.",
    "Help that works changes outcomes, so the grades of served scores can understate a model's accuracy.",
  ].filter((limit) => typeof limit === "string");
}

function ranged({ value, low, high }: Interval): string {
  if (value === null) return "undefined";
  return low === null ? decimal(value) : `${decimal(value)} (95% interval ${decimal(low)} to ${decimal(high)})`;
}

function points(share: number): string {
  return `${decimal(100 * share, 0)} percentage points`;
}
