import { LIMITS } from "../limits.ts";
import type { GradebookAssessment } from "./gradebook.ts";
import { wordsOf } from "./headings.ts";

/** Leaves room for the number that tells repeated titles apart. */
const TITLE_BYTES = LIMITS.nameBytes - 10;

type Described = Pick<GradebookAssessment, "max" | "weight" | "dueDate"> & {
  title: string;
  id?: string | undefined;
  quiz?: boolean | undefined;
};

/** Gives each assessment its kind, and an id and a name that no other in the class has. */
export function assessmentsOf(described: Described[]): GradebookAssessment[] {
  const names = distinct(described.map(({ title }) => title || "Untitled"));
  const ids = distinct(described.map(({ id }, at) => id ?? names[at]!));
  return described.map(({ title, quiz, max, weight, dueDate }, at) => ({
    id: ids[at]!,
    name: names[at]!,
    kind: kindOf(wordsOf(title), quiz),
    max,
    weight,
    dueDate,
  }));
}

/** Only the final examination is an `exam`: a midterm is evidence, where the final is part of the outcome. */
function kindOf(words: string, quiz = false): GradebookAssessment["kind"] {
  if (/^(?:the )?final(?: exam| examination| test)?(?: \d+| mark| score)?$/.test(words)) return "exam";
  return quiz || /\b(?:quiz|test)\b/.test(words) ? "quiz" : "assignment";
}

/** The second `Quiz` becomes `Quiz (2)`. */
export function distinct(titles: string[]): string[] {
  const short = titles.map((title) => title.slice(0, encoder.encodeInto(title, new Uint8Array(TITLE_BYTES)).read));
  const taken = new Set(short.map((title) => title.toLowerCase()));
  const copies = new Map<string, number>();
  return short.map((title) => {
    const key = title.toLowerCase();
    let copy = (copies.get(key) ?? 0) + 1;
    while (copy > 1 && taken.has(`${key} (${copy})`)) copy++;
    copies.set(key, copy);
    return copy === 1 ? title : `${title} (${copy})`;
  });
}

const encoder = new TextEncoder();
