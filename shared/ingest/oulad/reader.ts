import { isDeepStrictEqual } from "node:util";
import { type Assessment, compareText, type Enrolment } from "../../domain/offering.ts";
import { addClicks, type Draft, settleActivity, sharedMarks } from "../draft.ts";
import { LIMITS } from "../limits.ts";
import { conflictOver, Fault, type Problems } from "../problems.ts";
import { MISSING_VALUE, type RecordOf, readRecords } from "../table/records.ts";
import { addPlainClicks } from "./clicks.ts";
import { type Codes, type Entry, Register } from "./register.ts";
import { type OuladTable, TABLES, type TableName } from "./tables.ts";

export type Context = {
  problems: Problems;
  onStart(file: string): void;
  onRead(file: string, rows: number): void;
};

type Row<K extends TableName> = RecordOf<(typeof TABLES)[K]>;
type Join = Context & { tables: OuladTable[]; register: Register };

/** By id_assessment, which is all that a mark has to find its offering by. */
type AssessmentIndex = Map<string, { entry: Entry; index: number }>;

const KINDS = { TMA: "assignment", CMA: "quiz", Exam: "exam" } as const;

const UNLISTED = new Fault("unknown-offering", "The courses table does not list this module and presentation.");
const UNKNOWN_ASSESSMENT = new Fault("unknown-assessment", "The assessments table does not list this assessment.");
const UNREGISTERED = new Fault("no-registration", "studentRegistration has no row for this student in this offering.");
const TOO_MANY_STUDENTS = new Fault("limit", `An offering may have at most ${LIMITS.studentsInOffering} students.`);
const TOO_MANY_ASSESSMENTS = new Fault(
  "limit",
  `An offering may have at most ${LIMITS.assessmentsInOffering} assessments.`,
);

/** Joins OULAD's tables into offerings. Each table is read once, after those that it refers to. */
export async function readOulad(tables: OuladTable[], context: Context): Promise<Draft[]> {
  const join = { ...context, tables, register: new Register(context.problems) };
  await readCourses(join);
  const assessments = await readAssessments(join);
  await readRegistrations(join, await readStudents(join));
  await readMarks(join, assessments);
  await readClicks(join);
  await eachRow(join, "vle", () => {});

  return join.register.entries.map((entry) => {
    const { course, term, lengthDays, assessments } = entry;
    const enrolments = [...entry.enrolments.values()].sort((a, b) => compareText(a.studentId, b.studentId));
    settleActivity(enrolments);
    // An unlisted offering with no students is a mistyped code, and the row could belong to any offering.
    if (!entry.listed) join.problems.error(UNLISTED, entry.place, enrolments.length > 0 ? [entry] : undefined);
    return { course, term, lengthDays, assessments, enrolments };
  });
}

async function eachRow<K extends TableName>(
  join: Join,
  kind: K,
  take: (record: Row<K>, file: string, row: number) => void,
  offeringOf = (record: Row<K>) => join.register.find(record as Codes),
): Promise<void> {
  for (const table of join.tables.filter((table) => table.kind === kind)) {
    const file = table.file.name;
    join.onStart(file);
    const reader = { take: (record: Row<K>, row: number) => take(record, file, row), offeringOf };
    join.onRead(file, await readRecords(table, TABLES[kind], join.problems, reader));
  }
}

/** For the tables that can be the first to name an offering. */
function namedOffering({ code_module, code_presentation }: Codes) {
  return code_module && code_presentation ? ({ course: code_module, term: code_presentation } as Entry) : undefined;
}

async function readCourses(join: Join): Promise<void> {
  function take(record: Row<"courses">, file: string, row: number): void {
    const entry = join.register.open(record, file, row);
    if (entry === undefined) return;
    if (entry.listed && entry.lengthDays !== record.module_presentation_length) {
      join.problems.error(conflictOver("offering"), { file, row, column: "module_presentation_length" }, [entry]);
    }
    entry.listed = true;
    entry.lengthDays = record.module_presentation_length;
    if (record.code_module < entry.course) entry.course = record.code_module;
    if (record.code_presentation < entry.term) entry.term = record.code_presentation;
  }
  await eachRow(join, "courses", take, namedOffering);
}

async function readAssessments(join: Join): Promise<AssessmentIndex> {
  const known = new Map<string, { entry: Entry; assessment: Assessment }>();

  function take(record: Row<"assessments">, file: string, row: number): void {
    const entry = join.register.open(record, file, row);
    if (entry === undefined) return;
    const { id_assessment: id, weight, date: dueDay } = record;
    const type = record.assessment_type ?? "TMA";
    const assessment = { id, name: type, kind: KINDS[type], weight, max: 100, dueDay };
    const earlier = known.get(id);
    const place = { file, row, column: "id_assessment" };
    if (earlier === undefined) {
      known.set(id, { entry, assessment });
      if (entry.assessments.push(assessment) > LIMITS.assessmentsInOffering) {
        join.problems.error(TOO_MANY_ASSESSMENTS, place, [entry]);
      }
    } else if (earlier.entry !== entry || !isDeepStrictEqual(earlier.assessment, assessment)) {
      join.problems.error(conflictOver("assessment"), place, [entry, earlier.entry]);
    }
  }
  await eachRow(join, "assessments", take, namedOffering);

  const index: AssessmentIndex = new Map();
  for (const entry of join.register.entries) {
    const undated = LIMITS.days + 1;
    entry.assessments.sort((a, b) => (a.dueDay ?? undated) - (b.dueDay ?? undated) || compareText(a.id, b.id));
    for (const [at, { id }] of entry.assessments.entries()) index.set(id, { entry, index: at });
    for (const [type, alike] of Map.groupBy(entry.assessments, ({ name }) => name)) {
      for (const [at, assessment] of alike.entries()) assessment.name = `${type} ${at + 1}`;
    }
  }
  return index;
}

/** Where each enrolment was listed, until its registration is found. */
type Unregistered = Map<Enrolment, { entry: Entry; file: string; row: number }>;

async function readStudents(join: Join): Promise<Unregistered> {
  const unregistered: Unregistered = new Map();

  function take(record: Row<"studentInfo">, file: string, row: number): void {
    const entry = join.register.open(record, file, row);
    if (entry === undefined) return;
    const enrolment = enrolmentFrom(record);
    const earlier = entry.enrolments.get(enrolment.studentId);
    if (earlier === undefined && entry.enrolments.size < LIMITS.studentsInOffering) {
      entry.enrolments.set(enrolment.studentId, enrolment);
      unregistered.set(enrolment, { entry, file, row });
    } else if (!isDeepStrictEqual(earlier, enrolment)) {
      const fault = earlier === undefined ? TOO_MANY_STUDENTS : conflictOver("student");
      join.problems.error(fault, { file, row, column: "id_student" }, [entry]);
    }
  }
  await eachRow(join, "studentInfo", take, namedOffering);
  return unregistered;
}

function enrolmentFrom(record: Row<"studentInfo">): Enrolment {
  const { gender, age_band: age, disability, imd_band: deprivation, region } = record;
  return {
    studentId: record.id_student,
    registeredDay: null,
    leftDay: null,
    outcome: record.final_result,
    finalMark: null,
    previousAttempts: record.num_of_prev_attempts,
    credits: record.studied_credits,
    education: record.highest_education,
    attributes: { gender, age, disability, deprivation, region },
    marks: [],
    activity: null,
  };
}

async function readRegistrations(join: Join, unregistered: Unregistered): Promise<void> {
  await eachRow(join, "studentRegistration", (record, file, row) => {
    const entry = join.register.find(record);
    const enrolment = join.register.enrolmentOf(entry, record.id_student, file, row);
    if (entry === undefined || enrolment === undefined) return;
    if (unregistered.delete(enrolment)) {
      enrolment.registeredDay = record.date_registration;
      enrolment.leftDay = record.date_unregistration;
    } else if (
      enrolment.registeredDay !== record.date_registration ||
      enrolment.leftDay !== record.date_unregistration
    ) {
      join.problems.error(conflictOver("student"), { file, row, column: "id_student" }, [entry]);
    }
  });
  // Without the row, a student who has left would be scored.
  for (const { entry, file, row } of unregistered.values()) {
    join.problems.error(UNREGISTERED, { file, row, column: "id_student" }, [entry]);
  }
}

async function readMarks(join: Join, assessments: AssessmentIndex): Promise<void> {
  const { problems, register } = join;
  const markOf = sharedMarks();

  function take(record: Row<"studentAssessment">, file: string, row: number): void {
    const known = assessments.get(record.id_assessment);
    if (known === undefined) {
      problems.error(UNKNOWN_ASSESSMENT, { file, row, column: "id_assessment" });
      return;
    }
    const { entry, index } = known;
    const { score, date_submitted: submittedDay } = record;
    const marks = register.enrolmentOf(entry, record.id_student, file, row)?.marks;
    if (marks === undefined) return;
    if (submittedDay === null) {
      // An undated mark would count from the first day of term. With no score either, nothing was handed in.
      if (score !== null && !problems.refuses(entry)) {
        problems.error(MISSING_VALUE, { file, row, column: "date_submitted" }, [entry]);
      }
      return;
    }
    const mark = markOf(index, score, submittedDay, record.is_banked ?? false);

    let at = marks.length;
    while (at > 0 && marks[at - 1]!.assessment >= index) at--;
    if (at === marks.length) marks.push(mark);
    else if (marks[at]!.assessment !== index) marks.splice(at, 0, mark);
    else if (!isDeepStrictEqual(marks[at], mark)) {
      problems.error(conflictOver("student and assessment"), { file, row, column: "id_student" }, [entry]);
    }
  }
  await eachRow(join, "studentAssessment", take, (record) => assessments.get(record.id_assessment)?.entry);
}

async function readClicks(join: Join): Promise<void> {
  const unusual: OuladTable[] = [];
  for (const table of join.tables.filter(({ kind }) => kind === "studentVle")) {
    join.onStart(table.file.name);
    const rows = await addPlainClicks(table, join.register);
    if (rows === null) unusual.push(table);
    else join.onRead(table.file.name, rows);
  }
  await eachRow({ ...join, tables: unusual }, "studentVle", (record, file, row) => {
    const enrolment = join.register.enrolmentOf(join.register.find(record), record.id_student, file, row);
    if (enrolment !== undefined) addClicks(enrolment, record.date ?? 0, record.sum_click ?? 0);
  });
}
