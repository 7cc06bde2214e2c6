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

  get refusesAll(): boolean {
    return this.#refusesAll;
  }

  refuses(offering: OfferingName): boolean {
    return this.#refusesAll || this.#refused.has(keyOf(offering));
  }

  /** Errors first, each kind in the order found. */
  list(): Problem[] {
    const found = Object.groupBy(this.#problems.values(), (problem) => problem.severity);
    return [...(found.error ?? []), ...(found.warning ?? [])];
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

function keyOf({ course, term }: OfferingName): string {
  return `${course}\0${term}`.toLowerCase();
}
