/** A replay of gradebooks: the parts that there were on a day of a finished term. */
import { addDays, dateOf, termKey } from "../domain/term.ts";
import type { ExportOptions } from "./options.ts";
import { type Part, type Snapshot, scopeKey } from "./parts.ts";
import { Fault } from "./problems.ts";
import { startsIn } from "./snapshots.ts";

export function replayed(parts: Part[], replay: string, asOf: ExportOptions["asOf"]): Part[] | Fault {
  const startOf = startsIn(parts);
  const start = startOf(replay);
  const isOwn = ({ term }: Part): boolean => term !== null && termKey(term) === termKey(replay);
  const own = parts.filter((part): part is Snapshot => part.kind === "gradebook" && isOwn(part));
  if (own.length === 0 || start === null) return new Fault("replay", `There is no term "${replay}" to replay.`);
  if (asOf === undefined) return new Fault("replay", "A replay needs the day to stop at. Give --as-of, or asOf.");

  const date = typeof asOf === "number" ? addDays(start, asOf) : asOf;
  const canShow = (snapshot: Snapshot): boolean =>
    dateOf(snapshot.asOf) <= date ||
    snapshot.students.every(({ marks }) => marks.every((mark) => mark.submittedDate || mark.status === "excused"));
  const shown = own.filter(canShow);
  if (new Set(shown.map(scopeKey)).size < new Set(own.map(scopeKey)).size) {
    const message = `Marks without dates cannot be rewound, so each course of ${replay} needs an export from ${date} or before.`;
    return new Fault("replay", message);
  }

  const withoutResults = (snapshot: Snapshot): Snapshot => ({
    ...snapshot,
    students: snapshot.students.map((student) => ({ ...student, result: null })),
  });
  const isEarlier = ({ term }: Part): boolean => term === null || (startOf(term) ?? start) < start;
  return [
    ...shown.map(withoutResults),
    ...parts.flatMap((part): Part[] => {
      if (!isOwn(part)) return isEarlier(part) ? [part] : [];
      if (part.kind !== "outcomes") return part.kind === "gradebook" ? [] : [part];
      return [{ ...part, kind: "roster", people: part.people.map((person) => ({ ...person, result: null })) }];
    }),
  ];
}
