/** An offering's snapshots as its history: one week for each day on which it was exported. */
import { compareText } from "../domain/offering.ts";
import { dateOf, nameKey } from "../domain/term.ts";
import type { GradebookAssessment } from "../ingest/gradebooks/gradebook.ts";
import type { Snapshot, SnapshotStudent } from "../ingest/parts.ts";
import { byReceipt, type Evidence, type Finding, finding } from "./evidence.ts";

const MOST_LOST = 1 / 5;

/** A student's marks are indexed by the columns of the file that listed them. */
export type Listing = { student: SnapshotStudent; columns: GradebookAssessment[] };

export type Week = {
  /** The files that make it up, the latest last. */
  files: Evidence<Snapshot>[];
  columns: GradebookAssessment[];
  listings: Map<string, Listing>;
};

export type History = { weeks: Week[]; findings: Finding[] };

export function lastOf({ files }: Week): Evidence<Snapshot> {
  return files.at(-1)!;
}

/** Applies the snapshots in order of time. A week that would lose students is held, and the next is tried without it. */
export function historyOf(snapshots: Evidence<Snapshot>[]): History {
  const byDay = snapshots.every(({ givenDay }) => givenDay !== null);
  const sorted = snapshots.toSorted(
    (a, b) => (byDay ? a.givenDay! - b.givenDay! : 0) || compareText(a.asOf, b.asOf) || byReceipt(a, b),
  );
  const days = Map.groupBy(sorted, ({ givenDay, asOf }) => (byDay ? givenDay : dateOf(asOf)));

  let weeks: Week[] = [];
  let held: Finding[] = [];
  const findings: Finding[] = [];
  for (const files of days.values()) {
    let today: Week | undefined;
    for (const week of versionsOf(files, findings)) {
      const before = weeks.at(-1);
      const doubt = before && doubtAbout(week, before);
      if (doubt && !lastOf(week).confirmed) {
        const { course, term } = lastOf(week);
        const message = `${course} ${term} is held, and stays as it was: this file ${doubt}.`;
        held.push(finding("held", message, week.files.toReversed()));
        continue;
      }
      if (today !== undefined) weeks.pop();
      // Other ids are other people, as far as anyone can tell.
      if (before && !sharesIds(lastOf(week), lastOf(before))) weeks = [];
      weeks.push(week);
      today = week;
      // What a sound, newer file has overtaken waits for nobody.
      findings.push(...held.map((hold) => ({ ...hold, rule: "passed-over", message: passedOver(hold.message) })));
      held = [];
    }
  }
  return { weeks, findings: [...findings, ...held, ...lateArrivals(snapshots, weeks)] };
}

/** Whoever sends a file expects it to show in the scores, and an older one does not. */
function lateArrivals(snapshots: Evidence<Snapshot>[], weeks: Week[]): Finding[] {
  const latest = lastOf(weeks.at(-1)!);
  const last = snapshots.toSorted(byReceipt).at(-1)!;
  if (last.receivedAt <= latest.receivedAt || last.asOf >= latest.asOf || weeks.at(-1)!.files.includes(last)) return [];
  const message = `This is dated before ${latest.file} (${dateOf(latest.asOf)}), which stays current. If it is newer, send it with --as-of.`;
  return [finding("older-file", message, [last])];
}

function passedOver(message: string): string {
  return message.replace("is held, and stays as it was: this file", "has newer data, so this file was not used. It");
}

/** One day's files, with sections joined. Each version corrects the one before. */
function versionsOf(files: Evidence<Snapshot>[], findings: Finding[]): Week[] {
  const versions: Week[] = [];
  for (const file of files) {
    const listings = new Map(file.students.map((student) => [student.id, { student, columns: file.assessments }]));
    const week = { files: [file], columns: file.assessments, listings };
    const earlier = versions.at(-1);
    const others = earlier ? outsideOf(week, earlier) : [];
    if (others.length > 0) versions[versions.length - 1] = joined(earlier!, week, others);
    else {
      if (earlier && lastOf(earlier).upload === file.upload) {
        const message = `${file.file} describes the same class on the same day, and takes this file's place.`;
        findings.push(finding("replaced", message, [lastOf(earlier)]));
      }
      versions.push(week);
    }
  }
  return versions;
}

/** The students of an earlier file of the same day whom a later one does not set out to list. */
function outsideOf(week: Week, earlier: Week): Listing[] {
  const file = lastOf(week);
  if (!sharesIds(file, lastOf(earlier))) return [];
  const absent = [...earlier.listings.values()].filter(({ student }) => !week.listings.has(student.id));
  const shared = earlier.listings.size - absent.length;
  const isDisjoint = 2 * shared < week.listings.size;
  const isTogether = file.upload === lastOf(earlier).upload;
  if (isTogether && isDisjoint) return absent;
  // One section sent after the whole class may be newer than the rest, who would then seem behind.
  if (!isTogether && !isDisjoint) return [];

  const scope = file.students.map(sectionsOf).reduce((common, own) => common.intersection(own));
  const isElsewhere = ({ student }: Listing): boolean =>
    student.section !== null && !scope.isSubsetOf(sectionsOf(student));
  return absent.filter(isElsewhere);
}

function joined(earlier: Week, week: Week, others: Listing[]): Week {
  const columns = new Map([...earlier.columns, ...week.columns].map((column) => [column.id, column]));
  // Work that only one section was set is no gap in another's record.
  const listings = [...others, ...week.listings.values()].map((listing): [string, Listing] => {
    const own = new Set(listing.columns.map(({ id }) => id));
    const foreign = [...columns.values()].filter(({ id }) => !own.has(id));
    const excused = foreign.map((_, at) => ({
      assessment: listing.columns.length + at,
      status: "excused" as const,
      score: null,
      submittedDate: null,
    }));
    const student = { ...listing.student, marks: [...listing.student.marks, ...excused] };
    return [student.id, { student, columns: [...listing.columns, ...foreign] }];
  });
  return { files: [...earlier.files, ...week.files], columns: [...columns.values()], listings: new Map(listings) };
}

function doubtAbout(week: Week, before: Week): string | null {
  const [now, then] = [lastOf(week).idColumn, lastOf(before).idColumn];
  if (nameKey(now ?? "") !== nameKey(then ?? "")) {
    const named = (column: string | null): string => (column === null ? "row numbers" : `"${column}"`);
    return `takes its ids from ${named(now)}, and the last took them from ${named(then)}`;
  }
  const enrolled = [...before.listings.values()].map(({ student }) => student).filter(({ inactive }) => !inactive);
  const lost = enrolled.filter(({ id }) => !week.listings.has(id));
  // An erasure must not change whether a week is held.
  const size = enrolled.length + erasedIn(before);
  const lacking = lost.length + Math.max(0, erasedIn(before) - erasedIn(week));
  if (lacking > MOST_LOST * size) return `lacks ${lacking} of the ${size} students`;

  if (isOtherWork(week, before)) return "has none of the assessments that were marked in the last";

  const remaining = new Set([...week.listings.values()].flatMap(({ student }) => [...sectionsOf(student)]));
  const stayed = new Set(enrolled.filter(({ id }) => week.listings.has(id)).flatMap((each) => [...sectionsOf(each)]));
  const gone = lost.flatMap((student) => [...sectionsOf(student).difference(remaining).difference(stayed)]);
  // A section of one goes whenever its student does.
  return new Set(gone).size < gone.length ? "lacks a whole section" : null;
}

function erasedIn({ files }: Week): number {
  return files.reduce((sum, { erased = 0 }) => sum + erased, 0);
}

/** The same students take several courses, so their ids do not show that a file is another course's. */
function isOtherWork(week: Week, before: Week): boolean {
  const marked = new Set<GradebookAssessment>();
  for (const { student, columns } of before.listings.values()) {
    for (const { assessment, status } of student.marks) if (status === "scored") marked.add(columns[assessment]!);
  }
  const kept = new Set(week.columns.flatMap(({ id, name }) => [nameKey(id), nameKey(name)]));
  return marked.size > 1 && [...marked].every(({ id, name }) => !kept.has(nameKey(id)) && !kept.has(nameKey(name)));
}

/** Row numbers hold for one file only. */
function sharesIds(a: Snapshot, b: Snapshot): boolean {
  return a.idColumn !== null && b.idColumn !== null && nameKey(a.idColumn) === nameKey(b.idColumn);
}

/** Canvas joins a student's sections into one phrase. */
function sectionsOf({ section }: SnapshotStudent): Set<string> {
  return new Set(section?.split(/,? and |, /).map(nameKey));
}
