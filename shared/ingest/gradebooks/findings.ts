import { LIMITS } from "../limits.ts";
import { Fault, type Place, type Problems } from "../problems.ts";

const MOST_LISTED = 20;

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

  /** What was inferred, cut short where a file of many classes says it of each. */
  sentences(): string[] {
    const more = this.inferred.size - MOST_LISTED;
    return [...this.inferred.values().take(MOST_LISTED), ...(more > 0 ? [`And ${more} more like these.`] : [])];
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

/** Headings for a sentence in the report. */
export function listed(names: string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
