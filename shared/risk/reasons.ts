import type { Bag } from "../bags/bags.ts";
import type { ClassProfile } from "./class-profile.ts";
import { COLUMN, TOPICS, type Topic } from "./columns.ts";
import { fractionOf } from "./item-profile.ts";
import { CONCERNS, type ItemEffects, missedBy, SLIGHT_CONCERN, STRENGTHS } from "./statements.ts";

const MOST_REASONS = 3;
/** In log-odds: about one percentage point of risk. A topic that moves it less is not worth an adviser's breath. */
const LEAST_EFFECT = 0.04;

const COLUMNS_OF = (Object.keys(TOPICS) as Topic[]).map((topic) => ({
  topic,
  columns: TOPICS[topic].map((name) => COLUMN[name]),
}));

/**
 * The model picks the topics and their order, through `attributions`; the words come from the student's own record.
 * A topic with nothing true to say in that direction is passed over. Early on, a student can be at risk mostly because
 * their whole class is. If no topic then counts for enough, they get the one true concern that counts for most,
 * or else a slight one.
 */
export function reasonsFor(
  bag: Bag,
  profile: ClassProfile,
  attributions: { columns: Float64Array; items: ItemEffects },
  direction: "raises" | "lowers",
): string[] {
  const [sign, statements] = direction === "raises" ? [1, CONCERNS] : [-1, STRENGTHS];
  const effects: { topic: Topic; effect: number }[] = [];
  // The grade counts a blank as 0, so some of its effect is that of missing work.
  const ofGrade = attributions.columns[COLUMN.grade]!;
  const ofBlanks = ofGrade > 0 ? ofGrade * shareLostToBlanks(bag, profile) : 0;
  for (const { topic, columns } of COLUMNS_OF) {
    let effect = sign * (topic === "missing" ? ofBlanks : topic === "grade" ? -ofBlanks : 0);
    for (const column of columns) effect += sign * attributions.columns[column]!;
    if (effect >= LEAST_EFFECT || direction === "raises") effects.push({ topic, effect });
  }
  const reasons: string[] = [];
  for (const { topic, effect } of effects.sort((a, b) => b.effect - a.effect)) {
    if (effect < LEAST_EFFECT && reasons.length > 0) break;
    const statement = statements[topic]?.(bag, profile, attributions.items);
    if (statement && !reasons.includes(statement) && reasons.push(statement) === MOST_REASONS) break;
  }
  const lastResort = reasons.length === 0 && direction === "raises" && SLIGHT_CONCERN(bag, profile, attributions.items);
  return lastResort ? [lastResort] : reasons;
}

/** Of all that a student's grade has lost against the class's marks, the share that blanks rather than marks cost. */
function shareLostToBlanks(bag: Bag, profile: ClassProfile): number {
  let toBlanks = 0;
  for (const { weight, trust, marks } of missedBy(bag, profile)) toBlanks += weight * trust * (marks.mean || 0);
  if (toBlanks === 0) return 0;
  let toMarks = 0;
  for (const mark of bag.instances) {
    const item = profile.items[mark.assessment]!;
    toMarks += item.weight * Math.max(0, item.marks.mean - fractionOf(mark, item) || 0);
  }
  return toBlanks / (toBlanks + toMarks);
}
