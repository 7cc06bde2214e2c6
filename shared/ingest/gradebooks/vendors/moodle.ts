import { Fault } from "../../problems.ts";
import { readingsOf } from "../../table/cells.ts";
import { cellAt, columnsOf, filledCells, type Grid, type Row } from "../grid.ts";
import { isPersonKey } from "../headings.ts";
import { idColumns } from "../ids.ts";
import { sortRows } from "../labelled-rows.ts";
import type { Format, Item } from "../layout.ts";
import { readMark } from "../marks.ts";
import { highestOf } from "../maxima.ts";
import { settle, tidy } from "../numbers.ts";
import { isProtected } from "../plain/vocabulary.ts";

type Display = "real" | "percentage" | "letter" | "feedback";
type Displays = { title: string } & Partial<Record<Display, number>>;

/** English and German, which one file can mix. */
const DISPLAYS = new Map<string, Display>([
  ["real", "real"],
  ["punkte", "real"],
  ["percentage", "percentage"],
  ["prozentsatz", "percentage"],
  ["letter", "letter"],
  ["note", "letter"],
  ["notenstufe", "letter"],
  ["feedback", "feedback"],
]);
const STAMP_KEYS = ["lastdownloadedfromthiscourse", "zuletztausdiesemkursgeladen"];
const PROFILE =
  /^(?:institution|department|abteilung|suspended|gesperrt|groups?|gruppen?|phone\d?|mobilephone|city|citytown|country)$/;
const ACTIVITY =
  /^(quiz|test|assignment|aufgabe|forum|lesson|lektion|workshop|gegenseitige beurteilung|scorm package|lernpaket|h5p|interactive content|interaktiver inhalt|external tool|externes tool|attendance|anwesenheit|database|datenbank|glossary|glossar|turnitin assignment(?: 2)?|journal|questionnaire|checklist): ?(.+)$/i;
const TOTAL = /(?:^| )(?:total|gesamt)$|^summe für /i;

export const moodle: Format = {
  name: "Moodle",

  isHeader({ headings, keys }) {
    if (!keys.some(isPersonKey)) return false;
    if (
      STAMP_KEYS.some((key) => keys.includes(key)) ||
      headings.some((heading) => /\((?:real|punkte)\)$/i.test(heading))
    ) {
      return true;
    }
    const hasProfile = keys.includes("idnumber") || keys.includes("idnummer");
    return (
      hasProfile && headings.some((heading) => ACTIVITY.test(heading) || /^(?:course total|kurs gesamt)/i.test(heading))
    );
  },

  layouts(grid) {
    const ids = idColumns(grid, "idnumber", "idnummer");
    const { students } = sortRows(grid, ids);
    const [suspended] = columnsOf(grid, "suspended", "gesperrt");
    const items = itemColumnsOf(grid, students)
      .filter(({ title }) => ACTIVITY.test(title) || !TOTAL.test(title))
      .flatMap((displays) => itemOf(displays, students, grid));
    const isInactive = (row: Row) => /^(?:yes|ja)$/i.test(cellAt(row, suspended));
    return [{ students, ids, items, isInactive, exportedAt: stampOf(students, grid) }];
  },
};

/** Each item's columns. Old files have one, with no suffix. A display that comes again begins another item. */
function itemColumnsOf({ headings, keys }: Grid, students: Row[]): Displays[] {
  const suffixed = headings.map((heading) => {
    const [, title, suffix] = /^(.*?) ?\(([^()]+)\)$/.exec(heading) ?? [];
    const display = DISPLAYS.get(suffix?.toLowerCase() ?? "");
    return display && { title: title!, display };
  });
  const isOld = suffixed.every((found) => found === undefined || found.display === "feedback");
  const isOldItem = (key: string, column: number) =>
    key !== "" &&
    !(isPersonKey(key) || PROFILE.test(key) || isProtected(headings[column]!) || STAMP_KEYS.includes(key)) &&
    (ACTIVITY.test(headings[column]!) ||
      filledCells(students, column).some((cell) => readMark(cell).status !== "unreadable"));

  const items: Displays[] = [];
  const latest = new Map<string, Displays>();
  headings.forEach((heading, column) => {
    const old = isOld && isOldItem(keys[column]!, column) ? ({ title: heading, display: "real" } as const) : undefined;
    const { title, display } = suffixed[column] ?? old ?? {};
    if (title === undefined || display === undefined) return;
    if (!latest.has(title) || display in latest.get(title)!) {
      items.push({ title });
      latest.set(title, items.at(-1)!);
    }
    latest.get(title)![display] = column;
  });
  return items;
}

function itemOf({ title: id, real, percentage, letter }: Displays, students: Row[], grid: Grid): Item[] {
  const [, activity = "", title = id] = ACTIVITY.exec(id) ?? [];
  const item = { id, title, quiz: /^(?:quiz|test)$/i.test(activity) };
  // An item marked on a scale has words where the points would be.
  const isWord = (cell: string) => /^\p{L}/u.test(cell) && readMark(cell).status !== "missing";
  if (percentage !== undefined && (real === undefined || filledCells(students, real).some(isWord))) {
    return [{ ...item, column: percentage, max: 100 }];
  }
  const column = real ?? letter;
  if (column === undefined) return [];
  if (percentage === undefined) return [{ ...item, column }];
  return [{ ...item, column, max: maximumOf(students, column, percentage, grid), alsoReads: [percentage] }];
}

/**
 * Moodle exports no maxima. Each mark and its percentage, both rounded, confine the maximum to a range, and the roundest
 * number in all those ranges is taken. A percentage stops at 100, so full marks only set a ceiling.
 */
function maximumOf(students: Row[], real: number, percentage: number, grid: Grid): number | null {
  const pairs = students.flatMap(({ cells }) => {
    const [points, share] = [figureIn(cells[real]!, grid), figureIn(cells[percentage]!, grid)];
    return points > 0 && share > 0 ? [{ points, share }] : [];
  });
  if (pairs.length === 0) return null;
  const partial = pairs.filter(({ share }) => share !== 100);
  if (partial.length === 0) return pairs.reduce((least, { points }) => Math.min(least, points), Infinity);

  // A site chooses how many decimals to export, and a spreadsheet drops trailing zeros.
  for (const error of [0.005, 0.05, 0.5]) {
    const low = highestOf(partial.map(({ points, share }) => (100 * (points - error)) / (share + error)));
    const high = partial.reduce(
      (least, { points, share }) => Math.min(least, (100 * (points + error)) / (share - error)),
      Infinity,
    );
    const middle = (low + high) / 2;
    const roundest = [100, 10, 5, 1, 0.5, 0.1, 0.01].map((step) => tidy(Math.round(middle / step) * step));
    const max = roundest.find((value) => value > 0 && value >= low && value <= high);
    if (max === undefined) continue;
    grid.findings.inferred.add("Maxima were worked out from the marks and their percentages.");
    return max;
  }
  return null;
}

function figureIn(text: string, grid: Grid): number {
  const mark = readMark(text);
  const figure = mark.status === "scored" ? settle(text, mark.readings, grid) : 0;
  return figure instanceof Fault ? 0 : figure;
}

/** Each row is stamped as it is written, in Unix seconds. The first stands for the export. */
function stampOf(students: Row[], grid: Grid): string | null {
  const [column] = columnsOf(grid, ...STAMP_KEYS);
  const cells = students.map((row) => cellAt(row, column));
  // A spreadsheet that shows 1.79E+09 has rounded away weeks.
  const stamps = cells.flatMap((cell) => (/^\d[.,]?\d{0,5}e/i.test(cell) ? [] : readingsOf(cell)));
  const first = stamps.reduce((least, stamp) => (stamp > 1e9 ? Math.min(least, stamp) : least), Infinity);
  return first < 1e10 ? new Date(first * 1000).toISOString() : null;
}
