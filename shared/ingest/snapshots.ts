/** Gives gradebooks their offering and their as-of. */
import type { OfferingName } from "../domain/offering.ts";
import { addDays, CURRENT_TERM, dateOf, latestOf, nameKey, startFromName, termKey } from "../domain/term.ts";
import type { Gradebook } from "./gradebooks/gradebook.ts";
import { gradeReader } from "./grades.ts";
import type { Namer, Naming } from "./naming.ts";
import type { ExportOptions } from "./options.ts";
import { type Origin, type Part, type Snapshot, type SnapshotStudent, scopeKey } from "./parts.ts";
import { Fault, type Problems } from "./problems.ts";
import { name as nameCell } from "./table/cells.ts";

export function offeringOf(namer: Namer, naming: Naming, gradebook?: Gradebook): OfferingName {
  const { course, term } = naming.options;
  return {
    course: course ?? namer.course(gradebook?.course ?? naming.course ?? "grades"),
    term: term ?? namer.term(gradebook?.term?.name ?? naming.term ?? CURRENT_TERM),
  };
}

/** The gradebook's snapshot, and its term's dates if it gives them. Nothing, if it has to be set aside. */
export function partsOf(
  gradebook: Gradebook,
  origin: Origin,
  namer: Namer,
  naming: Naming,
  problems: Problems,
): Part[] {
  const name = offeringOf(namer, naming, gradebook);
  const badName = [name.course, name.term].map(nameCell).find((checked) => checked instanceof Fault);
  const students = badName ?? withResults(gradebook, naming);
  if (students instanceof Fault) {
    problems.error(students, { file: origin.file, column: badName ? null : (naming.options.final ?? null) }, []);
    return [];
  }

  const { idColumn, recordsSubmissions, assessments, term } = gradebook;
  const stamp = gradebook.exportedAt ?? naming.exportedAt ?? lastEventOf(gradebook, origin.receivedAt);
  const snapshot: Snapshot = {
    kind: "gradebook",
    ...name,
    ...origin,
    idColumn,
    recordsSubmissions,
    assessments,
    students,
    asOf: new Date(stamp ?? origin.receivedAt).toISOString(),
    asOfFrom: stamp === null ? "upload" : "file",
    givenDay: null,
    laterTermsReached: null,
  };
  if (!term?.start || termKey(name.term) === CURRENT_TERM) return [snapshot];
  return [snapshot, { kind: "calendar", ...name, ...origin, start: term.start, end: term.end }];
}

function withResults({ students }: Gradebook, { options }: Naming): SnapshotStudent[] | Fault {
  const read = gradeReader(options);
  const results = students.map(({ final }) => (final === null ? null : read(final)));
  return (
    results.find((result) => result instanceof Fault) ??
    students.map(({ final: _, ...student }, at) => ({ ...student, result: results[at] as SnapshotStudent["result"] }))
  );
}

/** A submission dated after the upload is a typo. Taken as the as-of, it would make every later file seem older. */
function lastEventOf({ students }: Gradebook, receivedAt: string): string | null {
  const tomorrow = addDays(dateOf(receivedAt), 1);
  let last = "";
  for (const { marks } of students) {
    for (const { submittedDate: date } of marks) if (date !== null && date > last && date <= tomorrow) last = date;
  }
  return last || null;
}

/** The first day of a term, as far as one export can tell. */
export function startsIn(parts: Part[]): (term: string) => string | null {
  const given = new Map(
    parts.flatMap((part) => (part.kind === "calendar" && part.start ? [[termKey(part.term!), part.start]] : [])),
  );
  return (term) => given.get(termKey(term)) ?? startFromName(term);
}

/** Applies the as-of that was given, and tells each snapshot how far the export's later terms had got. */
export function withAsOf(parts: Part[], asOf: ExportOptions["asOf"]): Part[] {
  const startOf = startsIn(parts);
  // As text, this follows every date.
  const placeOf = ({ term }: Snapshot): string => startOf(term) ?? CURRENT_TERM;
  const all = parts.filter((part) => part.kind === "gradebook");
  const lastPlace = latestOf(all.map(placeOf));

  const snapshots = [...Map.groupBy(all, scopeKey).values()].flatMap((alike) => {
    // A day of the course is a day of the running term.
    if (asOf === undefined || (typeof asOf === "number" && placeOf(alike[0]!) !== lastPlace)) return alike;
    return asGiven(alike, asOf, startOf(alike[0]!.term));
  });

  const byPlace = Map.groupBy(snapshots, placeOf);
  // A file that names no term may be about any, so it speaks only for its own course.
  const unnamed = Map.groupBy(byPlace.get(CURRENT_TERM) ?? [], ({ course }) => nameKey(course));
  byPlace.delete(CURRENT_TERM);
  const reached = [...byPlace].map(([place, alike]) => ({ place, date: lastDateOf(alike) }));
  const dated = snapshots.map((snapshot) => {
    const place = placeOf(snapshot);
    const own = { place: CURRENT_TERM, date: lastDateOf(unnamed.get(nameKey(snapshot.course)) ?? []) };
    const later = [...reached, own].filter((other) => other.place > place).map(({ date }) => date);
    return { ...snapshot, laterTermsReached: latestOf(later) || null };
  });
  return [...dated, ...parts.filter((part) => part.kind !== "gradebook")];
}

/** Of several weeks, the last one by the given date takes it, and later ones are left out. */
function asGiven(weeks: Snapshot[], asOf: number | string, start: string | null): Snapshot[] {
  const date = typeof asOf === "string" ? asOf : start && addDays(start, asOf);
  const byThen = weeks.filter((week) => date === null || dateOf(week.asOf) <= date);
  const kept = byThen.length > 0 ? byThen : weeks;
  const last = lastDateOf(kept);
  const givenDay = typeof asOf === "number" ? asOf : null;
  return kept.map((week) => {
    if (dateOf(week.asOf) < last) return week;
    // The time of day still orders a file and its correction.
    const time = week.asOfFrom === "file" ? week.asOf.slice(10) : "T00:00:00.000Z";
    return { ...week, asOf: date === null ? week.asOf : date + time, asOfFrom: "option", givenDay };
  });
}

function lastDateOf(snapshots: Snapshot[]): string {
  return dateOf(latestOf(snapshots.map(({ asOf }) => asOf)));
}
