import * as fc from "fast-check";
import iconv from "iconv-lite";
import { workbook } from "./workbook.ts";

const TITLES = [
  "Quiz 1",
  "Essay (draft), part 2",
  'Lab "A"; résumé',
  "Final Score Reflection",
  "Project - Part 1",
  "Test [b] | x",
];
const NAMES = ["Ñandubay, Tomás", "O'Brannock", "Max", "Müllerbach; Zoë", 'Kenji "K"', "Total", "Line\nbreak"];

/** A class whose marks are numbers, `"pending"`, `"excused"` or null. Its first student has a part mark in everything. */
export const classes = fc
  .uniqueArray(fc.record({ title: fc.constantFrom(...TITLES), max: fc.constantFrom(7.5, 10, 31, 100, 1200) }), {
    selector: ({ title }) => title,
    minLength: 1,
  })
  .chain((items) => {
    const mark = ({ max }) =>
      fc.oneof(
        fc.nat(max * 4).map((quarters) => quarters / 4),
        fc.constantFrom("pending", "excused", null),
      );
    const student = fc.record({
      id: fc.nat(99_999).map((number) => String(number).padStart(5, "0")),
      name: fc.constantFrom(...NAMES),
      marks: fc.tuple(...items.map(mark)),
    });
    return fc
      .uniqueArray(student, { selector: ({ id }) => id, minLength: 1, maxLength: 6 })
      .map(([first, ...rest]) => ({
        items,
        students: [{ ...first, marks: items.map(({ max }) => max / 2) }, ...rest],
      }));
  });

const emailOf = ({ id }) => `s${id}@example.edu`;

/** Each format's words for the statuses that it can tell, and its rows. `number` spells a number inside other text. */
export const FORMATS = {
  Canvas: {
    words: { excused: "EX" },
    rows: ({ items, students }) => [
      [
        "Student",
        "ID",
        "SIS User ID",
        "Section",
        ...items.map(({ title }, at) => `${title} (${500 + at})`),
        "Current Score",
      ],
      ["    Points Possible", "", "", "", ...items.map(({ max }) => max), "(read only)"],
      ...students.map(({ id, name, marks }, at) => [name, String(7000 + at), id, "A", ...marks, 50]),
    ],
  },
  Moodle: {
    words: {},
    rows: ({ items, students }, number) => [
      [
        "First name",
        "ID number",
        "Email address",
        ...items.flatMap(({ title }) => [`Quiz: ${title} (Real)`, `Quiz: ${title} (Percentage)`]),
        "Course total (Real)",
      ],
      ...students.map((student) => [
        ...[student.name, student.id, emailOf(student)],
        ...student.marks.flatMap((mark, at) =>
          mark === "" ? ["-", "-"] : [mark, `${number((100 * mark) / items[at].max)} %`],
        ),
        50,
      ]),
    ],
  },
  Blackboard: {
    words: { pending: "Needs Grading" },
    rows: ({ items, students }, number) => [
      [
        "Last Name",
        "Username",
        "Student ID",
        "Total [Total Pts: up to 0 Score] |1",
        ...items.map(({ title, max }, at) => `${title} [Total Pts: ${number(max)} Score] |${500 + at}`),
      ],
      ...students.map(({ id, name, marks }) => [name, `u${id}`, id, 50, ...marks]),
    ],
  },
  Brightspace: {
    words: { excused: "Exempt" },
    rows: ({ items, students }, number) => [
      [
        "OrgDefinedId",
        "Last Name",
        ...items.map(({ title, max }) => `${title} Points Grade <Numeric MaxPoints:${number(max).replace(/\s/, "")}>`),
        "End-of-Line Indicator",
      ],
      ...students.map(({ id, name, marks }) => [`#${id}`, name, ...marks, "#"]),
    ],
  },
  Gradescope: {
    words: { pending: "pending" },
    rows: ({ items, students }) => [
      ["Name", "SID", ...items.flatMap(({ title }) => [title, `${title} - Max Points`, `${title} - Submission Time`])],
      ...students.map(({ id, name, marks }) => [
        ...[name, id],
        ...marks.flatMap((mark, at) => [
          mark === "pending" ? "" : mark,
          items[at].max,
          mark === "" ? "" : "2026-09-22 22:52:20 -0700",
        ]),
      ]),
    ],
  },
  "Google Classroom": {
    words: {},
    idOf: emailOf,
    rows: ({ items, students }) => [
      ["Last Name", "First Name", "Email Address", ...items.map(({ title }) => title)],
      ["Date", "", "", ...items.map(() => "Oct 20, 2026")],
      ["Points", "", "", ...items.map(({ max }) => max)],
      ...students.map((student) => [student.name, student.name, emailOf(student), ...student.marks]),
    ],
  },
  "Plain table, wide": {
    words: { excused: "excused", pending: "ungraded" },
    rows: ({ items, students }) => [
      ["Name", "Student number", "Age", ...items.map(({ title }) => title), "Total"],
      ["Out of", "", "", ...items.map(({ max }) => max), ""],
      ...students.map(({ id, name, marks }) => [name, id, 19, ...marks, 50]),
    ],
  },
  "Plain table, long": {
    words: { excused: "EX", pending: "pending" },
    rows: ({ items, students }) => [
      ["student_id", "name", "assessment", "score", "max"],
      ...students.flatMap(({ id, name, marks }) =>
        items.map(({ title, max }, at) => [id, name, title, marks[at], max]),
      ),
    ],
  },
};

export const spellings = fc.record({
  encoding: fc.constantFrom(
    "utf8",
    "utf8 with a mark",
    "utf16le with a mark",
    "utf16be with a mark",
    "win1252",
    "xlsx",
  ),
  separator: fc.constantFrom(",", ";", "\t"),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  locale: fc.constantFrom("en-US", "de-DE", "sv-SE"),
  letterCase: fc.constantFrom("toString", "toUpperCase", "toLowerCase"),
  ...Object.fromEntries(
    ["grouped", "quoted", "titled", "gaps", "padded", "reversed", "ended"].map((name) => [name, fc.boolean()]),
  ),
});

export function numberWriter({ locale, grouped }) {
  return new Intl.NumberFormat(locale, { useGrouping: grouped, minimumFractionDigits: 2, maximumFractionDigits: 2 })
    .format;
}

/** The bytes of these rows, saved in this way. */
export function save([header, ...body], spelling) {
  const { encoding, separator, lineEnd, letterCase, quoted, titled, gaps, padded, reversed, ended } = spelling;
  const table = [header.map((heading) => heading[letterCase]()), ...body]
    .map((cells) => [...(reversed ? cells.toReversed() : cells), ...(padded ? [""] : [])])
    .flatMap((cells) => (gaps ? [cells, []] : [cells]));
  const rows = titled ? [["Biology, autumn 2026"], [], ...table] : table;
  if (encoding === "xlsx") return workbook({ Marks: rows });

  const number = numberWriter(spelling);
  const field = (cell) => {
    const text = typeof cell === "number" ? number(cell) : cell;
    return quoted || text.includes(separator) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const text = rows.map((cells) => cells.map(field).join(separator)).join(lineEnd) + (ended ? lineEnd : "");
  return iconv.encode(text, encoding.split(" ")[0], { addBOM: encoding.includes("mark") });
}
