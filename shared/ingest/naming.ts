/** Which course and term a file is about, and which options apply to it. */
import { posix } from "node:path";
import { nameKey, spanFromName, termKey } from "../domain/term.ts";
import { nameOfFile } from "./gradebooks/file-name.ts";
import type { ExportOptions, FileOptions } from "./options.ts";
import { dateStarting, isCourseCode, isGeneric, soundsLikeTerm, termAcross, termWithin } from "./path-names.ts";

const ARCHIVE = /\.zip$/i;

export type Naming = {
  /** The export's options, overridden by those for this file. */
  options: FileOptions & Pick<ExportOptions, "mappings">;
  /** What the path says. */
  course: string | null;
  term: string | null;
  /** Whether the calendar, or the name itself, shows that it is a term's. */
  termIsClear: boolean;
  exportedAt: string | null;
};

export type Namer = {
  /** `sheet` is given where a workbook has several gradebooks. */
  of(file: string, sheet?: string): Naming;
  /** The name that `mappings` gives in place of this one. */
  course(name: string): string;
  term(name: string): string;
  /** The keys of `files` that no file has matched. */
  unusedPatterns(): string[];
};

/** `calendarTerms` are the names that the export's calendar places. */
export function namerFor(options: ExportOptions, calendarTerms: string[] = []): Namer {
  const { files = {}, mappings = {}, termStarts = {} } = options;
  const course = mapping(mappings.courses, nameKey);
  const term = mapping(mappings.terms, termKey);
  const placed = new Set([...Object.keys(termStarts), ...calendarTerms].map(term).map(termKey));
  const isTerm = (name: string): boolean => spanFromName(term(name)) !== null || placed.has(termKey(term(name)));
  const patterns = Object.keys(files).filter((key) => key.includes("*"));
  const unused = new Set(Object.keys(files));

  function optionsOf(file: string): FileOptions {
    const tails = file.split("/").map((_, at, path) => path.slice(-1 - at).join("/"));
    const keys = [
      ...patterns.filter((pattern) => tails.some((tail) => posix.matchesGlob(tail, pattern))),
      ...tails.filter((tail) => Object.hasOwn(files, tail)),
    ];
    for (const key of keys) unused.delete(key);
    return Object.assign({}, options, ...keys.map((key) => files[key]));
  }

  function of(file: string, sheet?: string): Naming {
    const path = file.split("/").slice(0, -1);
    const stems = path.map((name) => name.replace(ARCHIVE, ""));
    // An archive's own name, which its top folder often repeats, counts only if it is a term's.
    const folders = path.filter(
      (name, at) => !ARCHIVE.test(name) && `${name}.zip` !== path[at - 1] && !dateStarting(name) && !isGeneric(name),
    );
    const named = nameOfFile(file);
    const sheetTerm = sheet !== undefined && isTerm(sheet) ? sheet : undefined;
    const own = sheet === undefined || sheetTerm ? named.course : `${named.course} ${sheet}`;
    const inName = termWithin(own);
    const course = inName?.rest ?? own;

    const clearTerm = sheetTerm ?? termAcross(stems) ?? [...path, ...stems].find(isTerm) ?? inName?.term;
    const termFolder =
      stems.find((name) => termWithin(name)) ??
      stems.find(soundsLikeTerm) ??
      folders.find((name) => !isCourseCode(name));
    const term = clearTerm ?? (termFolder && (termWithin(termFolder)?.term ?? termFolder)) ?? null;
    const courseFolder = folders
      .filter((name) => !` ${term} `.includes(` ${name} `) && !isTerm(name))
      .map((name) => termWithin(name)?.rest ?? name)
      .findLast((name) => !isGeneric(name) && !soundsLikeTerm(name));
    const folderDate = stems.map(dateStarting).findLast((date) => Date.parse(date ?? ""));
    return {
      options: optionsOf(file),
      course: (isGeneric(course) && courseFolder) || course || null,
      term,
      termIsClear: term !== null && isTerm(term),
      exportedAt: named.exportedAt ?? (folderDate ? new Date(folderDate).toISOString() : null),
    };
  }

  return { of, course, term, unusedPatterns: () => [...unused] };
}

function mapping(names: Record<string, string> = {}, keyOf: (name: string) => string): (name: string) => string {
  const meant = new Map(Object.entries(names).map(([from, to]) => [keyOf(from), to]));
  return (name) => meant.get(keyOf(name)) ?? name;
}
