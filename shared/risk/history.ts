import { compareTerms, compareText, type Term } from "../domain/offering.ts";
import { createRandom, shuffled } from "../stats/random.ts";

/** With fewer students than this on either side, a fitted model says more about chance than about the institution. */
export const FEWEST_OF_EACH_OUTCOME = 20;

/** Why a model cannot be fitted on finished enrolments with these outcomes, or null if it can. */
export function historyShortfall({ passed, atRisk }: { passed: number; atRisk: number }): string | null {
  if (Math.min(passed, atRisk) >= FEWEST_OF_EACH_OUTCOME) return null;
  const needed = `A model needs at least ${FEWEST_OF_EACH_OUTCOME} students who passed and ${FEWEST_OF_EACH_OUTCOME} who failed or withdrew`;
  if (passed + atRisk === 0) return `There is no finished term with outcomes. ${needed}.`;
  return `${needed}; finished terms have ${passed} who passed and ${atRisk} who failed or withdrew.`;
}

/** Training draws fewer rows than this, so reading more would cost memory and add no accuracy. */
const MOST_ENROLMENTS_READ = 120_000;

export type OfferingSize = { course: string; term: Term; enrolments: number };

/** The finished offerings worth reading for training: all of a small history, and a seeded share of each term of a large one. */
export function sampleOfferings<Each>(
  offerings: Each[],
  sizeOf: (offering: Each) => OfferingSize,
  seed: number,
): Each[] {
  const sized = offerings
    .map((offering) => ({ offering, ...sizeOf(offering) }))
    .sort(
      (a, b) =>
        compareTerms(a.term, b.term) || compareText(a.term.name, b.term.name) || compareText(a.course, b.course),
    );
  const total = (group: OfferingSize[]): number => group.reduce((sum, { enrolments }) => sum + enrolments, 0);
  const share = MOST_ENROLMENTS_READ / total(sized);
  if (share >= 1) return offerings;
  const random = createRandom(seed);
  return [...Map.groupBy(sized, ({ term }) => term.name).values()].flatMap((ofTerm) => {
    let room = share * total(ofTerm);
    return shuffled(ofTerm, random).flatMap(({ offering, enrolments }) => {
      if (room <= 0) return [];
      room -= enrolments;
      return [offering];
    });
  });
}
