/** What handing in one more piece of work would do to an estimate. */
import type { Bag } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import type { Estimate } from "../domain/score.ts";
import type { ClassProfile } from "./class-profile.ts";
import { type ItemProfile, isExtraCredit } from "./item-profile.ts";
import { percent } from "./statements.ts";

const NONE = -1;
/** A smaller fall in risk is within the model's noise. */
const LEAST_FALL = 0.01;

/** A student's next item is the newest that they lack of those reached, else the first to come. NONE if they have all. */
export function nextItemFinder({ items, recent, day }: ClassProfile): (bag: Bag) => number {
  const isToCome = ({ reached, assessment }: ItemProfile): boolean =>
    !reached && !isExtraCredit(assessment) && !((assessment.dueDay ?? day) < day);
  const order = [
    ...recent.filter((index) => items[index]!.reached),
    ...[...items.keys()].filter((index) => isToCome(items[index]!)),
  ];
  const has = new Uint8Array(items.length);
  return ({ instances }) => {
    has.fill(0);
    for (const mark of instances) has[mark.assessment] = 1;
    return order.find((index) => !has[index]) ?? NONE;
  };
}

/** Handed in today and not yet marked, so that no mark is assumed. */
export function withHandedIn(bag: Bag, assessment: number, { items, day }: ClassProfile): Bag {
  if (assessment === NONE) return bag;
  const submittedDay = Number.isNaN(day) || !items.some((item) => item.dated) ? null : day;
  const mark: Mark = { assessment, status: "pending", score: null, submittedDay, banked: false };
  const place = bag.instances.findLastIndex((earlier) => earlier.assessment < assessment) + 1;
  return { ...bag, instances: bag.instances.toSpliced(place, 0, mark) };
}

export function nextStep(
  item: ItemProfile | undefined,
  risk: number,
  riskAfter: number,
): Pick<Estimate, "next_step" | "next_step_risk"> {
  if (!item || risk - riskAfter < LEAST_FALL) return { next_step: null, next_step_risk: null };
  return {
    next_step: `Similar students who have already handed in ${item.assessment.name} have a risk of ${percent(riskAfter)} rather than ${percent(risk)}`,
    next_step_risk: riskAfter,
  };
}
