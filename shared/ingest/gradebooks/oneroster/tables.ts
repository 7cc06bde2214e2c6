import { type Cell, date, flag, id, name, number } from "../../table/cells.ts";
import { type Columns, type HeadedTable, key, optional, present } from "../../table/records.ts";
import { folded, type Table } from "../../table/rows.ts";
import { cleanHeading, keyOf } from "../headings.ts";
import { readMark } from "../marks.ts";

const title: Cell<string> = cleanHeading;
const word: Cell<string> = keyOf;
const amount = number(-1e6, 1e6);
/** The specification's decimal mark is a point, so `7.125` needs no settling. */
const float: Cell<number> = (text) => (/^-?\d{1,6}\.\d{3}$/.test(text) ? Number(text) : amount(text));
const instant: Cell<string> = (text) => {
  const time = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)$/i.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  const day = date(text);
  return typeof day === "string" ? `${day}T00:00:00.000Z` : day;
};
/** A score in words, as a share out of 100. Free text is not kept. */
const share: Cell<number | null> = (text) => {
  const mark = readMark(text);
  return mark.status === "scored" && mark.outOf !== null ? (100 * mark.readings[0]!) / mark.outOf : null;
};

const record = { sourcedid: key(id), status: optional(word), datelastmodified: optional(instant) };

/** The columns that are read, by key. Names, contact details, passwords and comments are not among them. */
export const TABLES = {
  results: {
    ...record,
    lineitemsourcedid: present(id),
    studentsourcedid: present(id),
    scorestatus: present(word),
    score: present(float),
    scoredate: optional(date),
    textscore: optional(share),
    late: optional(flag),
  },
  lineItems: {
    ...record,
    title: present(title),
    classsourcedid: present(id),
    duedate: optional(date),
    resultvaluemax: optional(float),
  },
  enrollments: {
    ...record,
    classsourcedid: present(id),
    usersourcedid: present(id),
    role: present(word),
    begindate: optional(date),
    enddate: optional(date),
  },
  classes: {
    ...record,
    title: present(title),
    classcode: optional(name),
    coursesourcedid: optional(id),
    termsourcedids: present(title),
  },
  academicSessions: { ...record, title: present(title), startdate: present(date), enddate: present(date) },
  courses: { ...record, title: present(title), coursecode: optional(name) },
  users: { ...record, enableduser: optional(flag) },
} satisfies Record<string, Columns>;

export type TableName = keyof typeof TABLES;

/** `unused` is one of the specification's other tables. */
export type RosterTable = HeadedTable & { kind: TableName | "manifest" | "unused" };

/** For each table, the headings that no other has. */
const SIGNS: [TableName, string[]][] = [
  ["results", ["lineitemsourcedid", "studentsourcedid"]],
  ["lineItems", ["classsourcedid", "duedate"]],
  ["lineItems", ["classsourcedid", "resultvaluemax"]],
  ["enrollments", ["classsourcedid", "usersourcedid", "role"]],
  ["classes", ["termsourcedids"]],
  ["academicSessions", ["startdate", "enddate", "title"]],
  ["courses", ["coursecode"]],
  ["users", ["givenname"]],
  ["users", ["enableduser"]],
];

export function isRosterTable(table: Table): boolean {
  return recognise(table) !== null;
}

/** The headings of a OneRoster table that are not read, for the report. */
export function unreadHeadings(table: Table): string[] {
  const { kind = "manifest", headings = [], headerRow = 0 } = recognise(table) ?? {};
  if (kind === "manifest") return [];
  const isRead = (column: number) => kind !== "unused" && Object.hasOwn(TABLES[kind], headings[column]!);
  return table.head[headerRow - 1]!.map(cleanHeading).filter((heading, column) => heading !== "" && !isRead(column));
}

/** Columns are matched by name, since files in circulation reorder them. */
export function recognise(table: Table): RosterTable | null {
  const at = table.head.findIndex((cells) =>
    cells.some((cell) => /^\s*(?:sourced[_ ]?id|property[_ ]?name)\s*$/i.test(cell)),
  );
  if (at < 0) return null;
  const headings = table.head[at]!.map((cell) => folded(cell).replaceAll("_", ""));
  const headed = { ...table, headings, headerRow: at + 1 };
  if (headings.includes("propertyname")) return headings.includes("value") ? { ...headed, kind: "manifest" } : null;

  const kind = SIGNS.find(([, signs]) => signs.every((sign) => headings.includes(sign)))?.[0];
  if (kind !== undefined) return { ...headed, kind };
  return headings.includes("datelastmodified") ? { ...headed, kind: "unused" } : null;
}
