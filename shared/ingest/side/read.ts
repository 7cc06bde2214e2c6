/** Side files into parts, one for each offering that they name. */
import { isDeepStrictEqual } from "node:util";
import type { OfferingName } from "../../domain/offering.ts";
import { LIMITS } from "../limits.ts";
import type { Namer, Naming } from "../naming.ts";
import { type Origin, type Part, type Person, type ScheduleItem, type Scope, scopeKey } from "../parts.ts";
import { conflictOver, Fault, Problems } from "../problems.ts";
import { readRecords } from "../table/records.ts";
import { columnsOf, isKey, type SideRow } from "./columns.ts";
import type { Field, SideKind, SideTable } from "./tables.ts";

export type SideContext = {
  origin: Origin;
  namer: Namer;
  naming: Naming;
  /** For a file with no term column. Null is any term. */
  term: string | null;
  problems: Problems;
};

/** Takes one scope's rows, and may object to one. */
type Gatherer = { take(row: SideRow): Fault | undefined; part(scope: Scope & Origin): Part };
type Group = Gatherer & { scope: Scope; name: OfferingName };

const OFFERING = ["course", "term"] as const;

const UNPLACED_OUTCOMES = new Fault(
  "missing-column",
  "Outcomes need a course and a term. Add those columns, or give them under files in earlymark.json.",
);
const NO_ROWS = new Fault("no-rows", "This table has headings and no rows. Export it again, or remove it.");
const TOO_MANY_OFFERINGS = new Fault("limit", `A file may name at most ${LIMITS.offerings} offerings.`);
const REVERSED_TERM = new Fault("reversed-term", "A term must end after it starts.");
const TWO_RESULTS = new Fault(
  "two-results",
  "Another row gives this student a different result in the same course and term, so neither is used.",
);

/** A fault refuses the rows of the offering that it touches, or else the whole file. */
export async function readSide(table: SideTable, context: SideContext): Promise<{ parts: Part[]; rows: number }> {
  const { origin, namer, naming, problems } = context;
  const { kind, ownHeadings } = table;
  const { file } = origin;
  const fixed = { course: kind === "calendar" ? null : (naming.options.course ?? null), term: context.term };
  if (kind === "outcomes" && OFFERING.some((field) => !ownHeadings.has(field) && fixed[field] === null)) {
    problems.error(UNPLACED_OUTCOMES, { file }, []);
    return { parts: [], rows: 0 };
  }

  const groups = new Map<string, Group>();
  const byCells = new Map<string, Group>();
  function groupOf({ course, term }: SideRow): Group {
    const cells = `${course}\0${term}`;
    if (!byCells.has(cells)) {
      const scope = {
        course: course ? namer.course(course) : fixed.course,
        term: term ? namer.term(term) : fixed.term,
      };
      const name = { course: scope.course ?? "", term: scope.term ?? "" };
      if (!groups.has(scopeKey(scope))) groups.set(scopeKey(scope), { scope, name, ...GATHERERS[kind]() });
      byCells.set(cells, groups.get(scopeKey(scope))!);
    }
    return byCells.get(cells)!;
  }

  const own = new Problems();
  const rows = await readRecords(table, await columnsOf(table, naming), own, {
    offeringOf: (row) => (OFFERING.some((field) => !row[field] && isKey(table, field)) ? undefined : groupOf(row).name),
    take(record, row) {
      const { name, take } = groupOf(record);
      const fault = take(record);
      if (fault === TWO_RESULTS) own.warn(fault, { file, row });
      else if (fault) own.error(fault, { file, row }, [name]);
    },
  });
  if (rows === 0) own.error(NO_ROWS, { file });
  if (groups.size > LIMITS.offerings) own.error(TOO_MANY_OFFERINGS, { file });
  problems.include(own, (column) => ownHeadings.get(column as Field) ?? column);
  const sound = [...groups.values()].filter(({ name }) => !own.refuses(name));
  return { parts: sound.map(({ scope, part }) => part({ ...scope, ...origin })), rows };
}

const GATHERERS: Record<SideKind, () => Gatherer> = {
  calendar() {
    let dates: Pick<SideRow, "start" | "end"> | undefined;
    return {
      take({ start, end }) {
        dates ??= { start, end };
        if (end !== null && end <= start!) return REVERSED_TERM;
        return isDeepStrictEqual(dates, { start, end }) ? undefined : conflictOver("term");
      },
      part: (scope) => ({ kind: "calendar", ...scope, ...dates! }),
    };
  },

  schedule() {
    const items = new Map<string, ScheduleItem>();
    return {
      take({ item: name, due: dueDate, weight, max }) {
        const item = { name: name!, dueDate, weight, max };
        if (!items.has(item.name)) items.set(item.name, item);
        return isDeepStrictEqual(items.get(item.name), item) ? undefined : conflictOver("assessment");
      },
      part: (scope) => ({ kind: "schedule", ...scope, items: [...items.values()] }),
    };
  },

  activity() {
    const students = new Map<string, Record<string, number>>();
    return {
      take({ id, date, clicks }) {
        const clicksByDate = students.get(id!) ?? {};
        clicksByDate[date!] = (clicksByDate[date!] ?? 0) + clicks!;
        students.set(id!, clicksByDate);
        return undefined;
      },
      part: (scope) => ({
        kind: "activity",
        ...scope,
        students: [...students].map(([id, clicksByDate]) => ({ id, clicksByDate })),
      }),
    };
  },

  outcomes: () => peopleGatherer("outcomes"),
  roster: () => peopleGatherer("roster"),
};

function peopleGatherer(kind: "outcomes" | "roster"): Gatherer {
  const people = new Map<string, Person>();
  return {
    take(row) {
      const person = personIn(row);
      const earlier = people.get(person.id);
      if (earlier === undefined) people.set(person.id, person);
      else if (!isDeepStrictEqual(earlier.result, person.result)) {
        // A student who changed section has a withdrawal and a grade. Which came last cannot be told.
        people.set(person.id, { ...earlier, leftDate: null, result: { outcome: "none", finalMark: null } });
        return TWO_RESULTS;
      } else if (!isDeepStrictEqual({ ...earlier, section: person.section }, person)) return conflictOver("student");
      return undefined;
    },
    part: (scope) => ({ kind, ...scope, people: [...people.values()] }),
  };
}

function personIn({ id, section, gender, age, disability, deprivation, region, credits, ...row }: SideRow): Person {
  const details = { section, joinedDate: row.joined, leftDate: row.left, previousAttempts: row.attempts, credits };
  return { id: id!, result: row.grade, ...details, gender, age, disability, deprivation, region };
}
