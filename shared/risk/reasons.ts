import type { Bag } from "../bags/bags.ts";
import type { ClassProfile } from "./class-profile.ts";
import { COLUMN, TOPICS, type Topic } from "./columns.ts";
import { CONCERNS, type ItemEffects, STRENGTHS } from "./statements.ts";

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
 * their whole class is. If no topic then counts for enough, they get the one true concern that counts for most.
 */
export function reasonsFor(
  bag: Bag,
  profile: ClassProfile,
  attributions: { columns: Float64Array; items: ItemEffects },
  direction: "raises" | "lowers",
): string[] {
  const [sign, statements] = direction === "raises" ? [1, CONCERNS] : [-1, STRENGTHS];
  const effects: { topic: Topic; effect: number }[] = [];
  for (const { topic, columns } of COLUMNS_OF) {
    let effect = 0;
    for (const column of columns) effect += sign * attributions.columns[column]!;
    effects.push({ topic, effect });
  }
  const reasons: string[] = [];
  for (const { topic, effect } of effects.sort((a, b) => b.effect - a.effect)) {
    if (effect < LEAST_EFFECT && (reasons.length > 0 || direction === "lowers")) break;
    const statement = statements[topic]?.(bag, profile, attributions.items);
    if (statement && !reasons.includes(statement) && reasons.push(statement) === MOST_REASONS) break;
  }
  return reasons;
}
