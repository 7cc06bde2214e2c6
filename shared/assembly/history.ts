/** An offering's snapshots as its history: one week for each day on which it was exported. */
import { compareText } from "../domain/offering.ts";
import { dateOf } from "../domain/term.ts";
import type { Snapshot } from "../ingest/parts.ts";
import { byReceipt, cameTogether, type Evidence, type Finding, finding } from "./evidence.ts";
import { doubtAbout } from "./holds.ts";
import { type Listing, lastOf, sectionsOf, sharesIds, type Week } from "./week.ts";

export type History = { weeks: Week[]; findings: Finding[] };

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
    for (const week of versionsOf(inOrderOfWork(files), findings)) {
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
  if (cameTogether([last, latest]) || last.asOf >= latest.asOf || weeks.at(-1)!.files.includes(last)) return [];
  const message = `This is dated before ${latest.file} (${dateOf(latest.asOf)}), which stays current. If it is newer, send it with --as-of.`;
  return [finding("older-file", message, [last])];
}

function passedOver(message: string): string {
  return message.replace("is held, and stays as it was: this file", "has newer data, so this file was not used. It");
}

/** Of several weeks' files that come together with no stamps, neither names nor arrival tell the last. Its marks do. */
function inOrderOfWork(files: Evidence<Snapshot>[]): Evidence<Snapshot>[] {
  const isOverwritten = new Set(files.map(({ file }) => file)).size < files.length;
  if (files.length === 1 || isOverwritten || !cameTogether(files)) return files;
  if (files.some(({ asOfFrom }) => asOfFrom === "file")) return files;
  const begun = new Map(files.map((file) => [file, columnsBegun(file)]));
  return files.toSorted((a, b) => begun.get(a)! - begun.get(b)!);
}

function columnsBegun({ students }: Snapshot): number {
  const scored = students.flatMap(({ marks }) => marks.filter(({ status }) => status === "scored"));
  return new Set(scored.map(({ assessment }) => assessment)).size;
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
