import type { Assessment, Enrolment, OfferingName } from "../../domain/offering.ts";
import { LIMITS } from "../limits.ts";
import { Fault, type Place, type Problems } from "../problems.ts";

export type Codes = { code_module: string; code_presentation: string };

/** An offering while its tables are being joined. */
export type Entry = OfferingName & {
  /** Where it was first named. */
  place: Place;
  listed: boolean;
  lengthDays: number | null;
  assessments: Assessment[];
  enrolments: Map<string, Enrolment>;
};

const UNKNOWN_STUDENT = new Fault(
  "unknown-student",
  "studentInfo does not list this student in this offering. Check that the tables come from the same export.",
);

/** The offerings that an export's tables name, whatever the letter case. */
export class Register {
  readonly #entries = new Map<string, Entry>();
  readonly #problems: Problems;
  #last: (Codes & { entry: Entry | undefined }) | undefined;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  find({ code_module, code_presentation }: Codes): Entry | undefined {
    // Rows come in runs of one offering.
    if (this.#last?.code_module !== code_module || this.#last.code_presentation !== code_presentation) {
      const entry = this.#entries.get(keyOf({ code_module, code_presentation }));
      this.#last = { code_module, code_presentation, entry };
    }
    return this.#last.entry;
  }

  /** Finds the offering or starts it. Undefined past the limit. */
  open(codes: Codes, file: string, row: number): Entry | undefined {
    const known = this.find(codes);
    if (known !== undefined) return known;
    const place = { file, row, column: "code_module" };
    if (this.#entries.size === LIMITS.offerings) {
      this.#problems.error(new Fault("limit", `An export may hold at most ${LIMITS.offerings} offerings.`), place);
      return undefined;
    }
    const name = { course: codes.code_module, term: codes.code_presentation };
    const entry: Entry = { ...name, place, listed: false, lengthDays: null, assessments: [], enrolments: new Map() };
    this.#entries.set(keyOf(codes), entry);
    this.#last = undefined;
    return entry;
  }

  /** The enrolment that a row is about. It is an error if there is none. */
  enrolmentOf(entry: Entry | undefined, studentId: string, file: string, row: number): Enrolment | undefined {
    const enrolment = entry?.enrolments.get(studentId);
    if (enrolment === undefined) {
      this.#problems.error(UNKNOWN_STUDENT, { file, row, column: "id_student" }, entry && [entry]);
    }
    return enrolment;
  }
}

function keyOf(codes: Codes): string {
  return `${codes.code_module}\0${codes.code_presentation}`.toLowerCase();
}
