/** Which course and term a file is about, and which options apply to it. */
import { posix } from "node:path";
import { nameKey, spanFromName, termKey } from "../domain/term.ts";
import { nameOfFile } from "./gradebooks/file-name.ts";
import type { ExportOptions, FileOptions } from "./options.ts";

const ARCHIVE = /\.zip$/i;
const DATED_FOLDER = /^\d{4}-\d\d-\d\d(?=$|[ _T])/;
/** Names that say what a file or folder holds, and not for which course or term. */
const GENERIC =
  /^(?:(?:all|weekly|current|lms|canvas|moodle|blackboard|brightspace|gradescope|classroom|oneroster|grade ?books?|grades|marks|exports?|uploads?|downloads?|data|files|courses|(?:week|wk|section) ?\d+|\d{1,2}) ?)*$/i;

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
  of(file: string): Naming;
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

  function of(file: string): Naming {
    const path = file.split("/").slice(0, -1);
    const stems = path.map((name) => name.replace(ARCHIVE, ""));
    // An archive's own name, which its top folder often repeats, counts only if it is a term's.
    const folders = path.filter(
      (name, at) =>
        !ARCHIVE.test(name) && `${name}.zip` !== path[at - 1] && !DATED_FOLDER.test(name) && !isGeneric(name),
    );
    const termFolder = path.find(isTerm) ?? stems.find(isTerm) ?? folders[0] ?? null;
    const named = nameOfFile(file);
    const courseFolder = folders.findLast((name) => name !== termFolder);
    const folderDate = stems.map((name) => DATED_FOLDER.exec(name)?.[0]).findLast((date) => Date.parse(date ?? ""));
    return {
      options: optionsOf(file),
      course: (isGeneric(named.course) && courseFolder) || named.course || null,
      term: termFolder,
      termIsClear: termFolder !== null && isTerm(termFolder),
      exportedAt: named.exportedAt ?? (folderDate ? new Date(folderDate).toISOString() : null),
    };
  }

  return { of, course, term, unusedPatterns: () => [...unused] };
}

function isGeneric(name: string): boolean {
  return GENERIC.test(name.replace(/[\s_-]+/g, " "));
}

function mapping(names: Record<string, string> = {}, keyOf: (name: string) => string): (name: string) => string {
  const meant = new Map(Object.entries(names).map(([from, to]) => [keyOf(from), to]));
  return (name) => meant.get(keyOf(name)) ?? name;
}
