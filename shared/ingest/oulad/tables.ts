import type { Outcome } from "../../domain/offering.ts";
import { deprivationBand, group } from "../attributes.ts";
import { LIMITS } from "../limits.ts";
import { Fault, type Problems } from "../problems.ts";
import { type Cell, day, flag, id, name, number, oneOf, percentage } from "../table/cells.ts";
import { type Columns, filled, type HeadedTable, key, optional, present } from "../table/records.ts";
import { folded, type Table } from "../table/rows.ts";

/** Codes such as AAA and 2014J are capitals, however they are typed. */
const code: Cell<string> = (text) => name(/^(?:[a-z]{3}|\d{4}[a-l])$/i.test(text) ? text.toUpperCase() : text);

export const MOST_CLICKS = 999_999;

const count = (max: number) => number(0, max, { whole: true });
const outcome = oneOf<Outcome>({ Pass: "pass", Distinction: "distinction", Fail: "fail", Withdrawn: "withdrawn" });
const education = oneOf({
  "No Formal quals": 0,
  "Lower Than A Level": 1,
  "A Level or Equivalent": 2,
  "HE Qualification": 3,
  "Post Graduate Qualification": 4,
});

const offering = { code_module: key(code), code_presentation: key(code) };
const enrolment = { ...offering, id_student: key(id) };

export const TABLES = {
  courses: { ...offering, module_presentation_length: filled(number(1, LIMITS.days, { whole: true })) },
  assessments: {
    ...offering,
    id_assessment: key(id),
    assessment_type: filled(oneOf({ TMA: "TMA", CMA: "CMA", Exam: "Exam" } as const)),
    date: present(day),
    weight: optional(percentage),
  },
  studentInfo: {
    ...enrolment,
    gender: optional(group),
    region: optional(group),
    highest_education: optional(education),
    imd_band: optional(deprivationBand),
    age_band: optional(group),
    num_of_prev_attempts: optional(count(100)),
    studied_credits: optional(count(10_000)),
    disability: optional(group),
    final_result: optional(outcome),
  },
  studentRegistration: { ...enrolment, date_registration: optional(day), date_unregistration: present(day) },
  studentAssessment: {
    id_assessment: key(id),
    id_student: key(id),
    date_submitted: present(day),
    is_banked: optional(flag),
    score: present(percentage),
  },
  studentVle: { ...enrolment, date: filled(day), sum_click: filled(count(MOST_CLICKS)) },
  vle: { ...offering, id_site: key(id), activity_type: optional(name) },
} satisfies Record<string, Columns>;

export type TableName = keyof typeof TABLES;
export type OuladTable = HeadedTable & { kind: TableName };

export const NEEDED_TABLES: TableName[] = [
  "courses",
  "assessments",
  "studentInfo",
  "studentRegistration",
  "studentAssessment",
];

/** In the format, but of no use to us. The nameless one is the row number that pandas writes. */
const UNUSED_HEADINGS = ["id_site", "week_from", "week_to", ""];

/** Headings that no other kind of file is likely to have. */
const OWN_HEADINGS = ["code_module", "code_presentation", "id_assessment", "id_student", "id_site"];

/** `lacks` holds the needed columns that a look-alike does not have. */
export type Likeness = OuladTable & { lacks: string[] };

/** The OULAD table that shares the most headings with one of these first rows, or null if none shares two. */
export function recognise(table: Table): Likeness | null {
  const [best] = table.head
    .flatMap((cells, index) => {
      const headings = cells.some((cell) => /code|id/i.test(cell)) ? cells.map(folded) : [];
      if (!headings.some((heading) => OWN_HEADINGS.includes(heading))) return [];
      return (Object.keys(TABLES) as TableName[]).map((kind) => {
        const columns = Object.entries<Columns[string]>(TABLES[kind]);
        const absent = columns.filter(([heading]) => !headings.includes(heading));
        const lacks = absent.filter(([, { need }]) => need !== "optional").map(([heading]) => heading);
        return { kind, headings, headerRow: index + 1, shares: columns.length - absent.length, lacks };
      });
    })
    .sort((a, b) => b.shares - a.shares || a.lacks.length - b.lacks.length);
  return best === undefined || best.shares < 2 ? null : { ...table, ...best };
}

export function reportColumns({ file, kind, headings, headerRow, lacks }: Likeness, problems: Problems): void {
  const place = { file: file.name, row: headerRow };
  for (const column of lacks) {
    const message = `This looks like OULAD's ${kind} table, but it has no ${column} column.`;
    problems.error(new Fault("missing-column", message), { ...place, column });
  }
  for (const column of headings) {
    if (Object.hasOwn(TABLES[kind], column) || UNUSED_HEADINGS.includes(column)) continue;
    const message = `OULAD's ${kind} table has no such column, so it was not read.`;
    problems.warn(new Fault("unknown-column", message), { ...place, column: column.slice(0, LIMITS.nameBytes) });
  }
}
