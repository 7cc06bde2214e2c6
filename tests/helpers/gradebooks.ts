import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { scratch } from "./scratch.ts";

export const sample = (name) => fileURLToPath(new URL(`../fixtures/exports/${name}`, import.meta.url));

/** A folder holding these files. Rows become CSV, and any other object JSON. */
export function folderOf(files, folder = scratch()) {
  for (const [name, content] of Object.entries<unknown>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(
      join(folder, name),
      isRaw ? content : Array.isArray(content) ? csv(content) : JSON.stringify(content),
    );
  }
  return folder;
}

const csv = (rows) => rows.map((cells) => `${cells.map((cell) => cell ?? "").join(",")}\n`).join("");

/** Reads files as if they were uploaded at `receivedAt`. */
export async function read(files, options = {}, receivedAt = "2027-01-10T09:00:00.000Z") {
  const found = await filesAt([typeof files === "string" ? files : folderOf(files)]);
  return readExport(
    found.map((file) => ({ ...file, receivedAt })),
    options,
  );
}

/** The name that Canvas gives a download. */
export const canvasName = (date, course, time = "0915") => `${date}T${time}_Grades-${course}.csv`;

/** A Canvas export of quizzes out of 10. Each student is `{ id, section?, marks }`. */
export function canvas(students, quizzes = 4) {
  const columns = Array.from({ length: quizzes }, (_, at) => at);
  return [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", ...columns.map((at) => `Quiz ${at + 1} (${700 + at})`)],
    ["    Points Possible", "", "", "", "", ...columns.map(() => "10.00")],
    ...students.map(({ id, section = "A", marks }, row) => [
      "Somebody",
      row + 1,
      id,
      `login${id}`,
      section,
      ...columns.map((at) => marks[at]),
    ]),
  ];
}

/** Students s0, s1… with a mark in each of the first `marked` columns. Every third is weak, and the second half is section B. */
export function classOf(size, marked, prefix = "s") {
  return Array.from({ length: size }, (_, at) => ({
    id: `${prefix}${at}`,
    section: at < size / 2 ? "A" : "B",
    marks: Array.from({ length: marked }, (_, column) => (at % 3 === 0 ? 2 : 7) + ((at + column) % 3)),
  }));
}

export const rulesIn = ({ problems }) => problems.map(({ rule }) => rule);
