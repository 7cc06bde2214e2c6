/** What a final grade says about the outcome. */
import type { ExportOptions } from "./options.ts";
import type { Result } from "./parts.ts";
import { Fault } from "./problems.ts";

/** E, N and U are left out: each passes somewhere and fails, or means nothing, elsewhere. */
const USUAL_GRADES: Record<Result["outcome"], RegExp> = {
  distinction: /^(?:distinction|high distinction|hd)$/,
  pass: /^(?:[a-d][+-]?|p|s|cr|pass|passed|merit|credit|satisfactory)$/,
  fail: /^(?:f|fx|np|nc|fail|failed|unsatisfactory)$/,
  withdrawn: /^(?:w[dfpu]?|withdrawn|withdrew|withdrawal|dropped)$/,
  none: /^(?:i|inc|incomplete|au|aud|audit)$/,
};
const NOT_YET = /^(?:ip|in progress|enrolled|nr)$/;

const UNKNOWN_GRADE = new Fault(
  "unknown-grade",
  'This grade has no known meaning. Give it one in earlymark.json, as in {"mappings":{"grades":{"E":"fail"}}}.',
);
const NO_PASS_MARK = new Fault(
  "no-pass-mark",
  "Final marks are numbers, so the lowest that passes is needed. Give --pass-mark, or passMark.",
);

/** The reader gives null for a student who has no result yet. */
export function gradeReader({
  passMark,
  mappings,
}: Pick<ExportOptions, "passMark" | "mappings">): (grade: number | string) => Result | Fault | null {
  const wordOf = (grade: number | string): string => String(grade).trim().toLowerCase().replace("−", "-");
  const given = new Map(Object.entries(mappings?.grades ?? {}).map(([grade, outcome]) => [wordOf(grade), outcome]));
  const usual = Object.entries(USUAL_GRADES) as [Result["outcome"], RegExp][];

  return (grade) => {
    const word = wordOf(grade);
    const finalMark = typeof grade === "number" ? grade : null;
    const outcome = given.get(word) ?? usual.find(([, pattern]) => pattern.test(word))?.[0];
    if (outcome !== undefined) return { outcome, finalMark };
    if (finalMark === null) return NOT_YET.test(word) ? null : UNKNOWN_GRADE;
    return passMark === undefined ? NO_PASS_MARK : { outcome: finalMark >= passMark ? "pass" : "fail", finalMark };
  };
}
