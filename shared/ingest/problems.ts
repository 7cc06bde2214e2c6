import type { OfferingName } from "../domain/offering.ts";
import type { Problem } from "./reading.ts";

export type Place = Partial<Pick<Problem, "file" | "row" | "column">>;

/** A broken rule, wherever it is found. Its message never quotes a student's data. */
export class Fault {
  readonly rule: string;
  readonly message: string;

  constructor(rule: string, message: string) {
    this.rule = rule;
    this.message = message;
  }
}

export function conflictOver(subject: string): Fault {
  return new Fault("conflicting-rows", `Another row gives different values for the same ${subject}. Keep one.`);
}

/** Gathers an export's problems, one for each rule, file and column, and remembers which offerings they refuse. */
export class Problems {
  readonly #problems = new Map<string, Problem>();
  readonly #refused = new Set<string>();
  #refusesAll = false;

  /** An error refuses every offering unless it says which ones it touches. */
  error(fault: Fault, place: Place = {}, touches?: OfferingName[]): void {
    this.#add("error", fault, place);
    if (touches === undefined) this.#refusesAll = true;
    for (const offering of touches ?? []) this.#refused.add(keyOf(offering));
  }

  warn(fault: Fault, place: Place = {}): void {
    this.#add("warning", fault, place);
  }

  /** Takes over the problems of one file or table, and none of its refusals. */
  include(other: Problems, headingOf = (column: string): string => column): void {
    for (const [key, problem] of other.#problems) {
      this.#problems.set(key, { ...problem, column: problem.column && headingOf(problem.column) });
    }
  }

  get refusesAll(): boolean {
    return this.#refusesAll;
  }

  refuses(offering: OfferingName): boolean {
    return this.#refusesAll || this.#refused.has(keyOf(offering));
  }

  list(): Problem[] {
    return errorsFirst([...this.#problems.values()]);
  }

  #add(severity: Problem["severity"], { rule, message }: Fault, { file = null, row = null, column = null }: Place) {
    // Without a row to tell them apart, two problems are the same only if they say the same.
    const key = `${rule}\0${file}\0${column}\0${row === null ? message : ""}`;
    const known = this.#problems.get(key);
    if (known === undefined) this.#problems.set(key, { severity, rule, file, row, column, count: 1, message });
    else {
      known.count++;
      if (row !== null && row < known.row!) Object.assign(known, { row, message });
    }
  }
}

/** Each kind stays in its order. */
export function errorsFirst(problems: Problem[]): Problem[] {
  const { error = [], warning = [] } = Object.groupBy(problems, ({ severity }) => severity);
  return [...error, ...warning];
}

function keyOf({ course, term }: OfferingName): string {
  return `${course}\0${term}`.toLowerCase();
}

/** A problem's message, after the file that it is in. */
export function sentenceOf({ file, message }: Problem): string {
  return file === null ? message : `${file}: ${message}`;
}
