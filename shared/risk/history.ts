/** With fewer students than this on either side, a fitted model says more about chance than about the institution. */
export const FEWEST_OF_EACH_OUTCOME = 20;

/** Why a model cannot be fitted on finished enrolments with these outcomes, or null if it can. */
export function historyShortfall({ passed, atRisk }: { passed: number; atRisk: number }): string | null {
  if (Math.min(passed, atRisk) >= FEWEST_OF_EACH_OUTCOME) return null;
  const needed = `A model needs at least ${FEWEST_OF_EACH_OUTCOME} students who passed and ${FEWEST_OF_EACH_OUTCOME} who failed or withdrew`;
  if (passed + atRisk === 0) return `There is no finished term with outcomes. ${needed}.`;
  return `${needed}; finished terms have ${passed} who passed and ${atRisk} who failed or withdrew.`;
}
