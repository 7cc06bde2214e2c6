/** The files that go beside gradebooks, known by their headings. */
import { idRank, isEmailKey, isIdHeading, keyOf } from "../gradebooks/headings.ts";
import { senseOf } from "../gradebooks/plain/vocabulary.ts";
import type { FileOptions, SIDE_FILES } from "../options.ts";
import type { HeadedTable } from "../table/records.ts";
import type { Table } from "../table/rows.ts";

export type SideKind = (typeof SIDE_FILES)[number];

/** `headings` holds the field of each column that is read. `ownHeadings` gives back what the file calls it. */
export type SideTable = HeadedTable & { kind: SideKind; ownHeadings: Map<Field, string>; ignored: string[] };

/** Keys of headings. Where a file has several for one field, the earliest pattern wins. */
const HEADINGS = {
  course: [/^(?:course|module|class|unit)(?:code|id)$|^codemodule$/, /^(?:course|module|class|unit)(?:name)?$/],
  term: [/^(?:academic)?(?:term|semester|session|presentation)(?:name)?$/, /^term(?:code|id)$|^codepresentation$/],
  start: [/^(?:term)?(?:starts?|begins?)(?:date)?$|^firstday$/],
  end: [/^(?:term)?ends?(?:date)?$|^lastday$/],
  item: [/^(?:assessment|assignment|item|task)(?:name|title)?$/, /^(?:title|name)$/],
  due: [/^(?:due(?:date|on|at)?|deadline)$/, /^date$/],
  weight: [/^weight(?:ing)?$/],
  max: [/^(?:max(?:imum)?(?:points|marks?|score)?|outof|points(?:possible)?)$/],
  date: [/^(?:activity)?(?:date|day)$/],
  clicks: [/^(?:clicks?|events|hits|actions|interactions|(?:page)?views|activity|count|sumclick)$/],
  grade: [/^(?:final)?(?:outcome|result)$/, /^(?:final|official|letter|course)?grade$/, /^final(?:mark|score)?$/],
  joined: [/^(?:joined|registered|(?:registration|enroll?ment|join)date|date(?:registered|joined|enrolled))$/],
  left: [/^(?:date)?(?:left|withdrawn|withdrew|dropped)(?:on|date)?$|^(?:leaving|leave|withdraw(?:al)?|drop)date$/],
  section: [/^(?:section|group|programme|program)$/],
  gender: [/^(?:gender|sex)$/],
  age: [/^age(?:band|group)?$/],
  disability: [/^(?:disability|disabled)$/],
  deprivation: [/^(?:deprivation|imd)(?:band)?$/],
  region: [/^region$/],
  attempts: [/^(?:previous|prior)attempts$|^numofprevattempts$/],
  credits: [/^(?:studiedcredits|creditload|totalcredits)$/],
} satisfies Record<string, RegExp[]>;

export type Field = keyof typeof HEADINGS | "id";

const OFFERING: Field[] = ["course", "term"];
const DETAILS: Field[] = [
  "joined",
  "left",
  "gender",
  "age",
  "disability",
  "deprivation",
  "region",
  "attempts",
  "credits",
];
const PERSON: Field[] = ["id", ...OFFERING, "section", ...DETAILS];

type Kind = {
  fields: Field[];
  /** One field of each list is needed. */
  needs: Field[][];
  /** Needed too, unless the file's name or the options say what it is. */
  telling?: Field[];
  name: RegExp;
};

const KINDS: Record<SideKind, Kind> = {
  calendar: { fields: [...OFFERING, "start", "end"], needs: [["term"], ["start"]], name: /calendar|terms/ },
  schedule: {
    fields: [...OFFERING, "item", "due", "weight", "max"],
    needs: [["item"], ["due", "weight"]],
    name: /schedule|due.dates|weights/,
  },
  activity: {
    fields: ["id", ...OFFERING, "date", "clicks"],
    needs: [["id"], ["date"], ["clicks"]],
    name: /activity|clicks/,
  },
  outcomes: { fields: [...PERSON, "grade"], needs: [["id"], ["grade"]], telling: OFFERING, name: /outcomes|registrar/ },
  roster: { fields: PERSON, needs: [["id"], DETAILS], name: /roster|attributes|demographics/ },
};

const HEADER_ROWS = 10;
const UNREAD = "unread";
const MARK = /^(?:-?\d{1,4}(?:[.,]\d+)?\s?%?|\d+\/\d+|[a-f][+-]?)$/i;
/** Numbers that a registrar keeps and that are not marks. */
const BOOKKEEPING =
  /credit|hours|units|gpa|(?:grade|quality)points|year|level|crn|code|number|attempt|campus|initial|id$/;

/** Null for anything else. `lacks` names what a file of a stated kind is missing. */
export function recogniseSide(table: Table, options: FileOptions): SideTable | { lacks: Field[] } | null {
  if (options.kind === "gradebook") return null;
  const kinds = options.kind === undefined ? (Object.keys(KINDS) as SideKind[]) : [options.kind];
  const readings = table.head.slice(0, HEADER_ROWS).flatMap((cells, at) => {
    const keys = cells.map((cell) => (MARK.test(cell) ? "" : keyOf(cell)));
    return kinds.map((kind) => readAs(table, kind, at + 1, keys, options));
  });
  const lackedBy = ({ kind, ownHeadings }: SideTable): Field[][] =>
    KINDS[kind].needs.filter((fields) => !fields.some((field) => ownHeadings.has(field)));

  const found = readings.find((side) => lackedBy(side).length === 0 && (options.kind || isPlainly(side, options)));
  if (found !== undefined || options.kind === undefined) return found ?? null;
  return { lacks: readings.map(lackedBy).sort((a, b) => a.length - b.length)[0]?.[0] ?? ["id"] };
}

function readAs(table: Table, kind: SideKind, headerRow: number, keys: string[], options: FileOptions): SideTable {
  const own = table.head[headerRow - 1]!.map((cell) => cell.trim());
  const headings: string[] = own.map((heading) => heading && UNREAD);
  const ownHeadings = new Map<Field, string>();
  for (const field of KINDS[kind].fields) {
    const at = columnOf(field, keys, options);
    if (at < 0) continue;
    headings[at] = field;
    ownHeadings.set(field, own[at]!);
  }
  return { ...table, kind, headings, headerRow, ownHeadings, ignored: own.filter((_, at) => headings[at] === UNREAD) };
}

function columnOf(field: Field, keys: string[], options: FileOptions): number {
  const chosen = field === "id" ? options.id : field === "grade" ? options.final : undefined;
  if (chosen !== undefined && keys.includes(keyOf(chosen))) return keys.indexOf(keyOf(chosen));
  if (field !== "id") {
    const pattern = HEADINGS[field].find((each) => keys.some((key) => each.test(key)));
    return keys.findIndex((key) => pattern?.test(key));
  }
  const [surest] = keys.filter((key) => idRank(key) >= 0).sort((a, b) => idRank(a) - idRank(b));
  return surest === undefined ? keys.findIndex((key) => key === "student" || isEmailKey(key)) : keys.indexOf(surest);
}

/** A gradebook can have any of these headings too. What gives it away is a column of marks beside them. */
function isPlainly({ kind, headings, headerRow, head, ownHeadings, file }: SideTable, options: FileOptions): boolean {
  const { fields, telling = [], name } = KINDS[kind];
  const keys = head[headerRow - 1]!.map(keyOf);
  if (options.marks?.some((mark) => keys.includes(keyOf(mark)))) return false;
  // A table of students and assessments both is a long gradebook.
  const isOtherSubject = (key: string): boolean =>
    fields.includes("id") ? HEADINGS.item[0]!.test(key) : key !== "id" && columnOf("id", [key], options) === 0;
  if (keys.some(isOtherSubject)) return false;
  // A teacher's "class roster" often has the marks in it too.
  const hasWork = head[headerRow - 1]!.some((cell, at) => headings[at] === UNREAD && senseOf(cell) === "work");
  if (kind === "roster" && hasWork) return false;
  if (name.test(file.name.split("/").at(-1)!.toLowerCase())) return true;

  const holdsMarks = (key: string, at: number): boolean => {
    if (headings[at] !== UNREAD || BOOKKEEPING.test(key) || isIdHeading(key)) return false;
    if (fields.some((field) => columnOf(field, [key], {}) === 0) && key !== "final") return false;
    if (senseOf(head[headerRow - 1]![at]!) === "work") return true;
    const cells = head.slice(headerRow).flatMap((row) => row[at]?.trim() || []);
    return 2 * cells.filter((cell) => MARK.test(cell)).length > cells.length;
  };
  return telling.every((field) => ownHeadings.has(field)) && !keys.some(holdsMarks);
}
