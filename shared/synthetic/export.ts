/** Writes a made-up institution as an export in OULAD's shape. */
import { appendFile, mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../domain/errors.ts";
import { createRandom, randomIndex } from "../stats/random.ts";
import { COURSE_DAYS, coursesFor } from "./courses.ts";
import { drawStudent, drawTerm } from "./students.ts";

/** The running term began this many days before `today`. */
export const DEMO_DAY = 70;

export type SyntheticOptions = {
  /** In each term. About one in three takes a second course. */
  students: number;
  seed?: number;
  /** How far the running term has got. */
  day?: number;
  pastTerms?: number;
  today?: Date;
};

const DAY_MS = 86_400_000;
const SECOND_COURSE_SHARE = 0.3;
const EDUCATION = [
  "No Formal quals",
  "Lower Than A Level",
  "A Level or Equivalent",
  "HE Qualification",
  "Post Graduate Qualification",
];
/** Drawn apart from everything else, so they tell nothing of an outcome. */
const ATTRIBUTES = {
  gender: ["F", "M"],
  region: ["North", "South", "East", "West"],
  imd_band: ["0-20%", "20-40%", "40-60%", "60-80%", "80-100%"],
  age_band: ["0-35", "0-35", "35-55"],
  disability: ["N", "N", "N", "N", "N", "N", "N", "Y"],
};

const OFFERING = "code_module,code_presentation";
const HEADERS = {
  courses: `${OFFERING},module_presentation_length`,
  assessments: `${OFFERING},id_assessment,assessment_type,date,weight`,
  studentInfo: `${OFFERING},id_student,${Object.keys(ATTRIBUTES)},highest_education,num_of_prev_attempts,studied_credits,final_result`,
  studentRegistration: `${OFFERING},id_student,date_registration,date_unregistration`,
  studentAssessment: "id_assessment,id_student,date_submitted,is_banked,score",
};

type Tables = Record<keyof typeof HEADERS, string[]>;

export async function writeSyntheticExport(folder: string, options: SyntheticOptions): Promise<void> {
  const { students, seed = 1, day = DEMO_DAY, pastTerms = 3, today = new Date() } = options;
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) throw new InputError(`${folder} is not empty. Name a new folder.`);
  const append = (table: string, lines: string[]): Promise<void> =>
    appendFile(join(folder, `${table}.csv`), lines.map((line) => `${line}\n`).join(""));
  for (const [table, header] of Object.entries(HEADERS)) await append(table, [header]);

  const termStarts: Record<string, string> = {};
  for (let yearsAgo = pastTerms; yearsAgo >= 0; yearsAgo--) {
    const start = new Date(today.getTime() - DEMO_DAY * DAY_MS);
    start.setUTCFullYear(start.getUTCFullYear() - yearsAgo);
    const term = `${start.getUTCFullYear()}${"ABCDEFGHIJKL"[start.getUTCMonth()]}`;
    termStarts[term] = start.toISOString().slice(0, 10);
    const tables = termTables(term, yearsAgo, students, seed, yearsAgo === 0 ? day : Infinity);
    for (const [table, lines] of Object.entries(tables)) await append(table, lines);
  }
  await writeFile(join(folder, "earlymark.json"), `${JSON.stringify({ asOf: day, termStarts }, null, 2)}\n`);
}

/** The whole term is drawn and then cut at `day`, so a later export continues an earlier one. */
function termTables(term: string, yearsAgo: number, students: number, seed: number, day: number): Tables {
  const tables: Tables = {
    courses: [],
    assessments: [],
    studentInfo: [],
    studentRegistration: [],
    studentAssessment: [],
  };
  const random = createRandom(seed * 1009 + yearsAgo);
  const courses = coursesFor(students);
  const itemId = (course: number, item: number): string =>
    `${yearsAgo + 1}${String(course * 100 + item).padStart(5, "0")}`;
  for (const [at, { name, items }] of courses.entries()) {
    tables.courses.push(`${name},${term},${COURSE_DAYS}`);
    for (const [item, { type, dueDay, weight }] of items.entries()) {
      tables.assessments.push([name, term, itemId(at, item), type, dueDay, weight.toFixed(1)].join());
    }
  }

  for (let number = 1; number <= students; number++) {
    const id = `SYN-${yearsAgo + 1}${String(number).padStart(String(students).length, "0")}`;
    const student = drawStudent(random);
    const attributes = Object.values(ATTRIBUTES).map((values) => values[randomIndex(random, values.length)]);
    const first = randomIndex(random, courses.length);
    const taken = random() < SECOND_COURSE_SHARE ? [first, (first + 1) % courses.length] : [first];
    for (const at of taken) {
      const { work, leftDay, outcome } = drawTerm(student, courses[at]!, random);
      const key = [courses[at]!.name, term, id];
      const background = [EDUCATION[student.education], student.previousAttempts, 60 * taken.length];
      tables.studentInfo.push([...key, ...attributes, ...background, day === Infinity ? outcome : ""].join());
      tables.studentRegistration.push(
        [...key, student.registeredDay, (leftDay ?? Infinity) <= day ? leftDay : ""].join(),
      );
      for (const piece of work) {
        if (piece.day <= day)
          tables.studentAssessment.push([itemId(at, piece.item), id, piece.day, 0, piece.score].join());
      }
    }
  }
  return tables;
}
