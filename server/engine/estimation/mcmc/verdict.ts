import type { DrawSummary } from '../../evaluation/posterior/convergence.js';
import { counted, figure, listed } from '../../wording.js';

const RHAT_LIMIT = 1.01;
const ESS_GOAL = 400;
const CONSTANT = 1e-12;

/** About how many times longer the run must be for this parameter. It has settled when that is under 1. */
export function shortfallOf({ sd, rhat, ess, essTail }: DrawSummary): number {
  if (sd < CONSTANT) return 0;
  if (rhat === null || ess === null || essTail === null) return Infinity;
  return Math.max((rhat - 1) / (RHAT_LIMIT - 1), ESS_GOAL / ess, ESS_GOAL / essTail);
}

const GOAL = `R-hat under ${RHAT_LIMIT} and more than ${ESS_GOAL} effective draws, in the bulk and in the tails`;

/** `unsettled` names the parameters, worst first. `capped` is for a run that chose its own length. */
export function verdictOn(unsettled: string[], iterations: number, capped: boolean): string {
  if (!unsettled.length) return `The chains converged: every parameter has ${GOAL}. The estimates can be relied on.`;
  const length = `${capped ? 'the limit of ' : ''}${figure(iterations)} iterations`;
  return (
    `The chains have not converged: after ${length}, ${counted(unsettled.length, 'parameter')} had not settled (${listed(unsettled, 'and', 6)}). ` +
    `Each needs ${GOAL}. Treat the estimates as rough: give more --iterations, or choose a simpler model.`
  );
}
