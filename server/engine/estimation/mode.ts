import type { ModelSettings } from '../analysis/settings.js';
import { cellsOf } from '../models/blocks.js';
import { noPrior, updated, type Prior } from '../models/update.js';
import type { Context } from '../numeric/threads.js';
import { climb, type Climb } from './climb.js';
import type { EStep, Surface } from './e-step.js';
import { learnPrior } from './prior.js';

export interface Mode {
  values: Float64Array;
  /** The prior under which it is the mode: none for `ml`. */
  prior: Prior;
  converged: boolean;
  iterations: number;
}

export const DEFAULT_MAX_ITERATIONS = 5_000;
/** In log-likelihood. */
const TOLERANCE = 1e-3;
const ROUND_TOLERANCE = 0.02;
/** A large job warms up on this many rows. */
const SAMPLE = 1_500;
const MOST_WARM_UPS = 40;

/** The maximum of the likelihood (`ml`), or of the posterior under priors that are learnt on the way. */
export function findMode(
  eStep: EStep,
  settings: Pick<ModelSettings, 'estimator' | 'seed' | 'maxIterations'>,
  context: Context,
): Mode {
  const { model } = eStep;
  const { estimator, maxIterations = DEFAULT_MAX_ITERATIONS } = settings;
  let iterations = 0;
  function mayStep(): boolean {
    if (iterations >= maxIterations) return false;
    context.progress({ message: `Iteration ${++iterations}` });
    return true;
  }

  // Even `ml` starts under the priors, which keep each group to its meaning while the estimates are still poor.
  let values = model.start;
  let prior = noPrior(model);
  const sampled = eStep.sampleShare(SAMPLE) * eStep.evidence.examinees;
  for (let last = -Infinity, step = 0; step < MOST_WARM_UPS && mayStep(); step++) {
    const cells = cellsOf(model, values);
    const { logLikelihood, counts } = eStep.expect(cells, SAMPLE);
    prior = learnPrior(model, values, cells, counts);
    values = updated(model, prior, values, counts);
    if (Math.abs(logLikelihood - last) < 2e-3 * sampled) break;
    last = logLikelihood;
  }
  if (estimator === 'ml') prior = noPrior(model);

  const exact: Surface = (cells) => eStep.expect(cells);
  function ascend(from: Float64Array): Pick<Climb, 'values' | 'converged'> {
    let at = from;
    for (let round = 0; eStep.isLarge; round++) {
      if (!mayStep()) return { values: at, converged: false };
      const cells = cellsOf(model, at);
      const { counts, nearby } = eStep.shortlist(cells);
      if (estimator !== 'ml' && round < 2) prior = learnPrior(model, at, cells, counts);
      at = updated(model, prior, at, counts);
      if (!nearby) break;
      const {
        values: reached,
        gain,
        converged,
      } = climb(model, prior, nearby, at, { tolerance: TOLERANCE, relative: 1e-3, mayStep });
      at = reached;
      if (Reflect.get(globalThis, 'DEBUG')) console.log(round, iterations, gain, performance.now());
      if (gain < ROUND_TOLERANCE || !converged) return { values: at, converged };
    }
    return climb(model, prior, exact, at, { tolerance: TOLERANCE, mayStep });
  }
  const reached = ascend(values);
  return { values: reached.values, converged: reached.converged, prior, iterations };
}
