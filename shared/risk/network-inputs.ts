/**
 * What the attention network reads. Coursework reaches it only as instances, one for each assessment that the student
 * has done or lacks, so that removing them shows all of their effect. Background and activity go beside the bag.
 */
import type { Bag } from "../bags/bags.ts";
import type { Mark } from "../domain/offering.ts";
import type { Examples, Matrix } from "../learners/learner.ts";
import type { Checkpoint } from "./challenger.ts";
import { type ClassProfile, profileClass } from "./class-profile.ts";
import { COLUMN, TOPICS, type Topic } from "./columns.ts";
import { fractionOf, type ItemProfile, rankIn } from "./item-profile.ts";

/** An instance's fields. Those under `item` are the same for the whole class. A change needs a new model format. */
export const FIELDS = {
  item: ["quiz", "weight", "handedIn", "reached", "position", "recency", "age", "pastDue"],
  missing: ["lacking", "gap", "banked"],
  marks: ["mark", "rank"],
  timing: ["lead", "leadOnDue", "daysSince"],
} as const;

const FIELD_NAMES = Object.values(FIELDS).flat();
type FieldName = (typeof FIELD_NAMES)[number];
export const FIELD = Object.fromEntries(FIELD_NAMES.map((name, at) => [name, at])) as Record<FieldName, number>;
export const INSTANCE_WIDTH = FIELD_NAMES.length;

/** `setting` is left out too: with it the network learns to recognise past offerings, and does worse on a new term. */
const LEFT_OUT: Topic[] = ["grade", "marks", "missing", "timing", "setting"];
export const FLAT_TOPICS = (Object.keys(TOPICS) as Topic[]).filter((topic) => !LEFT_OUT.includes(topic));
/** Where each of the network's flat inputs is in a feature row. */
export const FLAT_COLUMNS = FLAT_TOPICS.flatMap((topic) => TOPICS[topic].map((name) => COLUMN[name]));

/** Before an item is reached, lacking it counts for something once this share of the class has it. */
const UNDER_WAY = 0.1;
/** Bounds time and memory for a gradebook of hundreds of columns. The newest and weightiest items are kept. */
const MOST_INSTANCES = 40;

export type EncodedBags = Required<Examples> & {
  /** Which assessment each instance stands for. */
  items: number[];
};

export function encodeBags(checkpoints: Checkpoint[], features: Matrix): EncodedBags {
  const offsets = new Int32Array(features.rows + 1);
  const items: number[] = [];
  const blocks: Float32Array[] = [];
  let row = 0;
  for (const { cohort, bags } of checkpoints) {
    const instancesOf = instanceMaker(profileClass(cohort));
    const block = new Float32Array(bags.length * Math.min(cohort.assessments.length, MOST_INSTANCES) * INSTANCE_WIDTH);
    let filled = 0;
    for (const bag of bags) {
      for (const [item, instance] of instancesOf(bag)) {
        items.push(item);
        block.set(instance, filled);
        filled += INSTANCE_WIDTH;
      }
      offsets[++row] = items.length;
    }
    blocks.push(block.slice(0, filled));
  }
  const values = new Float32Array(items.length * INSTANCE_WIDTH);
  let end = 0;
  for (const block of blocks) {
    values.set(block, end);
    end += block.length;
  }
  const instances = { rows: items.length, columns: INSTANCE_WIDTH, values };
  return { features: flatInputs(features), bags: { offsets, instances }, items };
}

function flatInputs({ rows, columns, values }: Matrix): Matrix {
  const flat = new Float32Array(rows * FLAT_COLUMNS.length);
  for (let row = 0, at = 0; row < rows; row++) {
    for (const column of FLAT_COLUMNS) flat[at++] = values[row * columns + column]!;
  }
  return { rows, columns: FLAT_COLUMNS.length, values: flat };
}

/** The function that it returns yields one array again and again, with each instance's fields in turn. */
function instanceMaker(profile: ClassProfile): (bag: Bag) => Generator<[item: number, instance: Float32Array]> {
  const { items, day } = profile;
  const shared = items.map((_, index) => itemFields(profile, index));
  const importance = items.map(({ handedIn, weight }, index) => handedIn * (weight + shared[index]![FIELD.recency]!));
  const order = [...items.keys()].sort((a, b) => importance[b]! - importance[a]! || b - a);
  const marks = new Array<Mark | undefined>(items.length);
  const instance = new Float32Array(INSTANCE_WIDTH);

  return function* (bag) {
    marks.fill(undefined);
    for (const mark of bag.instances) marks[mark.assessment] = mark;
    let count = 0;
    for (const index of order) {
      const [item, mark] = [items[index]!, marks[index]];
      if (mark ? mark.status === "excused" : !canBeLacking(item)) continue;
      instance.set(shared[index]!);
      writeOwnFields(instance, item, mark, day);
      yield [index, instance];
      if (++count === MOST_INSTANCES) break;
    }
  };
}

function canBeLacking({ trust, reached, handedIn }: ItemProfile): boolean {
  return trust > 0 && (reached || handedIn >= UNDER_WAY);
}

/** Attention ignores the order of a bag, so each instance says where its item stands in the course. */
function itemFields({ items, recent, day }: ClassProfile, index: number): Float32Array {
  const { assessment, weight, handedIn, reached, usualDay } = items[index]!;
  const fields = new Float32Array(INSTANCE_WIDTH).fill(Number.NaN);
  const itemsSince = recent.indexOf(index);
  fields[FIELD.quiz] = Number(assessment.kind === "quiz");
  fields[FIELD.weight] = Math.sqrt(weight);
  fields[FIELD.handedIn] = handedIn;
  fields[FIELD.reached] = Number(reached);
  fields[FIELD.position] = (index + 1) / items.length;
  fields[FIELD.recency] = itemsSince < 0 ? 0 : 1 / (1 + itemsSince);
  fields[FIELD.age] = squashed(day - usualDay, 21);
  fields[FIELD.pastDue] = squashed(day - (assessment.dueDay ?? Number.NaN), 7);
  return fields;
}

function writeOwnFields(instance: Float32Array, item: ItemProfile, mark: Mark | undefined, day: number): void {
  instance[FIELD.lacking] = mark ? 0 : item.trust;
  instance[FIELD.gap] = mark ? item.handedIn - 1 : item.handedIn * item.trust;
  instance[FIELD.banked] = Number(mark?.banked ?? false);
  if (!mark) return;
  const fraction = fractionOf(mark, item);
  instance[FIELD.mark] = fraction;
  instance[FIELD.rank] = rankIn(item.rankOf, fraction);
  if (mark.submittedDay === null || mark.banked) return;
  instance[FIELD.lead] = squashed(item.usualDay - mark.submittedDay, 5);
  instance[FIELD.leadOnDue] = squashed((item.assessment.dueDay ?? Number.NaN) - mark.submittedDay, 5);
  instance[FIELD.daysSince] = squashed(day - mark.submittedDay, 21);
}

/** Between -1 and 1, and a half at `scale` days: each further day counts for less. */
function squashed(days: number, scale: number): number {
  return days / (Math.abs(days) + scale);
}
