import { Fault, type Problems } from "../../problems.ts";
import { isTooBig, TOO_BIG_A_CLASS } from "../assemble.ts";
import { assessmentsOf, distinct } from "../assessments.ts";
import { Findings, listed } from "../findings.ts";
import type { Gradebook, GradebookMark, GradebookReading, GradebookStudent } from "../gradebook.ts";
import { isTotal } from "../headings.ts";
import { tidy } from "../numbers.ts";
import type { Roster, RosterRecord } from "./roster.ts";
import type { TableName } from "./tables.ts";

type Result = RosterRecord<"results">;
type LineItem = RosterRecord<"lineItems">;
type Enrolment = RosterRecord<"enrollments">;

const NEEDED: TableName[] = ["classes", "enrollments", "lineItems", "results"];

const UNSCORED = new Map<string | null, GradebookMark["status"] | "missing">([
  ["exempt", "excused"],
  ["notsubmitted", "missing"],
  ["missing", "missing"],
  ["submitted", "pending"],
  ["partiallygraded", "pending"],
  ["inprogress", "pending"],
]);

const NO_CLASSES = new Fault("no-students", "No class in this bundle has both students and line items.");
const UNPLACED = new Fault(
  "unplaced-result",
  "A result's line item is unknown, or its student is not enrolled in that class, so it was not read.",
);
const TWO_RESULTS = new Fault(
  "repeated-id",
  "A student has two different results for one line item on one date. Remove one of them.",
);

/** A gradebook for each class that has students and line items. `file` names the bundle in problems. */
export function readClasses(roster: Roster, file: string, problems: Problems): GradebookReading {
  const findings = new Findings(problems, file);
  const lacks = NEEDED.filter((kind) => roster.tables[kind]?.delta !== false).map((kind) => `${kind}.csv`);
  if (lacks.length > 0) {
    const message = roster.delta
      ? `This bundle holds only changes, and none before it gave all of ${listed(lacks)}. Upload a bulk bundle first.`
      : `This bundle gives no marks without ${listed(lacks)}.`;
    findings.error(new Fault("missing-table", message));
  }
  const gradebooks = findings.refused ? [] : gradebooksOf(roster, findings);
  if (gradebooks.length === 0 && !findings.refused) findings.error(NO_CLASSES);
  return {
    format: "OneRoster",
    rows: roster.tables.results?.records.length ?? 0,
    gradebooks: findings.refused ? [] : gradebooks,
    inferred: findings.sentences(),
    ignoredColumns: [],
    ignoredRows: [],
  };
}

function gradebooksOf(roster: Roster, findings: Findings): Gradebook[] {
  const users = byId(roster.tables.users?.records ?? []);
  const isStudent = ({ role, usersourcedid }: Enrolment) =>
    role === "student" && usersourcedid !== null && !isDeleted(users.get(usersourcedid));
  const enrolments = Map.groupBy(live(roster, "enrollments").filter(isStudent), (record) => record.classsourcedid);
  const lineItems = Map.groupBy(live(roster, "lineItems"), (record) => record.classsourcedid);
  const results = Map.groupBy(live(roster, "results"), (record) => record.lineitemsourcedid);

  const known = byId(roster.tables.lineItems!.records);
  for (const [id, { length }] of results) {
    for (let count = known.has(id!) ? 0 : length; count > 0; count--) findings.warn(UNPLACED);
  }

  const classes = live(roster, "classes");
  const names = namesOf(classes, roster);
  const exportedAt = lastChangeIn(roster);
  return classes.flatMap(({ sourcedid }, at): Gradebook[] => {
    const students = studentsOf(enrolments.get(sourcedid) ?? [], users);
    const items = (lineItems.get(sourcedid) ?? []).filter(({ title }) => {
      if (isTotal(title ?? "")) findings.inferred.add(`The line item ${title} is a total, so it was not read.`);
      return !isTotal(title ?? "");
    });
    if (isTooBig(students.size, items.length)) findings.error(TOO_BIG_A_CLASS);
    if (students.size === 0 || items.length === 0 || findings.refused) return [];

    items.forEach((item, assessment) => {
      for (const [id, alike] of Map.groupBy(results.get(item.sourcedid) ?? [], (result) => result.studentsourcedid)) {
        const mark = markOf(latestOf(alike, findings), item, assessment);
        const student = students.get(id!);
        if (student === undefined) findings.warn(UNPLACED);
        else if (mark !== null) student.marks.push(mark);
      }
    });
    const assessments = assessmentsOf(
      items.map(({ sourcedid: id, title, resultvaluemax: max, duedate: dueDate }) => {
        return { id, title: title ?? id, max, weight: null, dueDate };
      }),
    );
    const people = { idColumn: "sourcedId", students: [...students.values()] };
    return [{ ...names[at]!, exportedAt, recordsSubmissions: true, assessments, ...people }];
  });
}

/** A student enrolled more than once is in the class from the first beginning to the last end. */
function studentsOf(enrolments: Enrolment[], users: Map<string, RosterRecord<"users">>): Map<string, GradebookStudent> {
  const students = new Map<string, GradebookStudent>();
  for (const [id, spells] of Map.groupBy(enrolments, ({ usersourcedid }) => usersourcedid!)) {
    const dates = (column: "begindate" | "enddate") =>
      spells.some((spell) => spell[column] === null) ? [] : spells.map((spell) => spell[column]).sort();
    students.set(id, {
      id,
      section: null,
      inactive: users.get(id)?.enableduser === false,
      joinedDate: dates("begindate").at(0) ?? null,
      leftDate: dates("enddate").at(-1) ?? null,
      final: null,
      marks: [],
    });
  }
  return students;
}

function latestOf(results: Result[], findings: Findings): Result {
  const timeOf = ({ scoredate, datelastmodified }: Result) => `${scoredate ?? ""} ${datelastmodified ?? ""}`;
  const latest = results.reduce((best, result) => (timeOf(result) > timeOf(best) ? result : best));
  const differs = ({ score, scorestatus }: Result) => score !== latest.score || scorestatus !== latest.scorestatus;
  if (results.some((result) => differs(result) && timeOf(result) === timeOf(latest))) findings.error(TWO_RESULTS);
  return latest;
}

/** The status is read first, because version 1.1 puts a score of 0 beside work that is exempt or not submitted. */
function markOf(result: Result, { duedate, resultvaluemax }: LineItem, assessment: number): GradebookMark | null {
  const { scorestatus, textscore, scoredate, late } = result;
  const score = result.score ?? (textscore === null ? null : tidy((textscore * (resultvaluemax ?? 100)) / 100));
  const status = UNSCORED.get(scorestatus) ?? (score === null ? "pending" : "scored");
  if (status === "missing") return null;
  // The date may be that of marking, so work is late only where the file says so.
  const submittedDate = !late && duedate !== null && scoredate !== null && scoredate > duedate ? duedate : scoredate;
  return { assessment, status, score: status === "scored" ? score : null, submittedDate };
}

/** A class goes by its course's code, and by its own name too if the course has other classes in that term. */
function namesOf(classes: RosterRecord<"classes">[], roster: Roster): Pick<Gradebook, "course" | "term">[] {
  const [courses, sessions] = [byId(live(roster, "courses")), byId(live(roster, "academicSessions"))];
  const named = classes.map(({ sourcedid, title, classcode, coursesourcedid, termsourcedids }) => {
    const own = classcode ?? title ?? sourcedid;
    const course = courses.get(coursesourcedid ?? "");
    const terms = (termsourcedids ?? "").split(",").flatMap((id) => sessions.get(id.trim()) ?? []);
    return { own, course: course?.coursecode ?? course?.title ?? own, term: termOver(terms) };
  });
  for (const inTerm of Map.groupBy(named, ({ term }) => term?.name).values()) {
    const alike = Map.groupBy(inTerm, ({ course }) => course);
    const apart = inTerm.map(({ own, course }) =>
      alike.get(course)!.length === 1 ? course : own.startsWith(course) ? own : `${course} ${own}`,
    );
    for (const [at, course] of distinct(apart).entries()) inTerm[at]!.course = course;
  }
  return named.map(({ course, term }) => ({ course, term }));
}

function termOver(sessions: RosterRecord<"academicSessions">[]): Gradebook["term"] {
  if (sessions.length === 0) return null;
  const [start = null] = sessions.flatMap(({ startdate }) => startdate ?? []).sort();
  const end =
    sessions
      .flatMap(({ enddate }) => enddate ?? [])
      .sort()
      .at(-1) ?? null;
  const title = sessions.map((session) => session.title ?? session.sourcedid).join(" and ");
  // Every year has a term called Fall.
  const [name] = distinct([/\d{4}/.test(title) || start === null ? title : `${title} ${start.slice(0, 4)}`]);
  return { name: name!, start, end };
}

function lastChangeIn({ tables }: Roster): string | null {
  let last = "";
  for (const { records } of Object.values(tables)) {
    for (const { datelastmodified } of records)
      if (datelastmodified !== null && datelastmodified > last) last = datelastmodified;
  }
  return last || null;
}

function live<T extends TableName>(roster: Roster, kind: T): RosterRecord<T>[] {
  const records = (roster.tables[kind]?.records ?? []) as RosterRecord<T>[];
  return records.filter((record) => !isDeleted(record as RosterRecord<"users">));
}

/** Version 1.0 said `inactive`, and some systems still do. */
function isDeleted(record: { status: string | null } | undefined): boolean {
  return record?.status === "tobedeleted" || record?.status === "inactive";
}

function byId<R extends { sourcedid: string }>(records: R[]): Map<string, R> {
  return new Map(records.map((record) => [record.sourcedid, record]));
}
