import { LIMITS } from "../limits.ts";
import { Fault, type Place, type Problems } from "../problems.ts";

/** What reading one file or sheet has to report. An error refuses that file and no other. */
export class Findings {
  readonly inferred = new Set<string>();
  readonly #problems: Problems;
  readonly #file: string;
  readonly #sheet: string | null;
  #refused = false;

  constructor(problems: Problems, file: string, sheet: string | null = null) {
    this.#problems = problems;
    this.#file = file;
    this.#sheet = sheet;
  }

  get refused(): boolean {
    return this.#refused;
  }

  error(fault: Fault, place: Place = {}): void {
    this.#refused = true;
    this.#problems.error(this.#onSheet(fault), this.#inFile(place), []);
  }

  warn(fault: Fault, place: Place = {}): void {
    this.#problems.warn(this.#onSheet(fault), this.#inFile(place));
  }

  #onSheet(fault: Fault): Fault {
    return this.#sheet === null ? fault : new Fault(fault.rule, `On the sheet ${this.#sheet}: ${fault.message}`);
  }

  #inFile({ file = this.#file, row, column }: Place): Place {
    return { file, row, column: column?.slice(0, LIMITS.nameBytes) };
  }
}

const MOST_LISTED = 12;

/** Headings for a sentence in the report. */
export function listed(names: string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
