import type { ModelSettings } from '../analysis/settings.js';
import { sum } from '../lists.js';
import { cellsOf } from '../models/blocks.js';
import { logPrior, noPrior, updated, type Prior } from '../models/update.js';
import { randomStream } from '../numeric/random.js';
import type { Context } from '../numeric/threads.js';
import { climb, type Climb } from './climb.js';
import type { EStep, Surface } from './e-step.js';
import { learnPrior } from './prior.js';
import { keepsMeanings, mayHaveOtherModes, mayStartAgain, scatteredStart } from './starts.js';

type Closing = ReturnType<EStep['classify']>;

export interface Mode {
  values: Float64Array;
  /** The prior under which it is the mode: none for `ml`. */
  prior: Prior;
  converged: boolean;
  /** E-steps, from the start that led here. */
  iterations: number;
  /** The exact E-step at `values`, where the search has made one. */
  closing?: Closing;
}

const DEFAULT_MAX_ITERATIONS = 5_000;
/**
 * In log-likelihood: what a step may still gain when a climb ends, and when an exact E-step checks where a shortlist
 * led; and the share that puts a class on one. `ml` is compared with other programs to the last printed digit.
 */
const TOLERANCES = {
  ml: { step: 3e-4, closing: 1e-3, listed: 3e-4 },
  map: { step: 5e-3, closing: 5e-2, listed: 3e-3 },
};
/** For a first look at where another start leads. */
const ROUGH_TOLERANCE = 0.02;
/** A shortlist is drawn up afresh when an exact E-step finds more than this still to gain. */
const STALE = 0.3;
/** Past this many E-steps the ground is flat, and tolerances grow with the square of the count, up to the rough one. */
const PATIENCE = { small: 150, large: 30 };
const MORE_STARTS = 4;
/** A large job warms up on this many rows. */
const SAMPLE = 1_000;
const MOST_WARM_UPS = 40;

/** One way up, from one start. */
class Ascent {
  iterations = 0;

  constructor(
    private readonly eStep: EStep,
    private readonly limit: number,
    private readonly report: (iteration: number) => void,
    private readonly tolerances: typeof TOLERANCES.ml,
    public prior: Prior,
  ) {}

  readonly mayStep = (): boolean => {
    if (this.iterations >= this.limit) return false;
    this.report(++this.iterations);
    return true;
  };

  /** EM on a sample, learning the priors as it goes. They keep each group to its meaning while estimates are poor. */
  warmUp(from: Float64Array): Float64Array {
    const { eStep } = this;
    let enough = 0;
    let values = from;
    for (let gain = Infinity, step = 0; (gain > enough || step < 2) && step < MOST_WARM_UPS && this.mayStep(); step++) {
      const cells = cellsOf(eStep.model, values);
      const { counts } = eStep.expect(cells, SAMPLE);
      // By those who answered, so that silent students change nothing.
      enough = 2e-3 * sum(counts.subarray(eStep.model.classesAt));
      this.prior = learnPrior(eStep.model, values, cells, counts);
      ({ values, gain } = updated(eStep.model, this.prior, values, counts));
    }
    return values;
  }

  climb(surface: Surface, from: Float64Array, tolerance = this.tolerances.step): Climb {
    return climb(this.eStep.model, this.prior, surface, from, {
      tolerance: () => this.eased(tolerance),
      mayStep: this.mayStep,
    });
  }

  private eased(tolerance: number): number {
    const growth = (this.iterations / PATIENCE[this.eStep.isLarge ? 'large' : 'small']) ** 2;
    return Math.max(tolerance, Math.min(ROUGH_TOLERANCE, tolerance * growth));
  }

  /** A large job climbs on shortlists, and an exact E-step then finds whether there is more to gain. */
  finish(from: Float64Array, learning: boolean): Climb & { closing?: Closing } {
    const { eStep } = this;
    const { model } = eStep;
    let values = from;
    for (let round = 0; eStep.isLarge && this.mayStep(); round++) {
      let cells = cellsOf(model, values);
      const { counts, around } = eStep.shortlist(cells, this.tolerances.listed);
      if (learning && !round) this.prior = learnPrior(model, values, cells, counts);
      let step = updated(model, this.prior, values, counts);
      values = step.values;
      if (!around) break;
      let nearby = around(cells, counts);
      for (let reuse = 0; reuse < 3 && (!reuse || step.gain < STALE); reuse++) {
        values = this.climb(nearby, values).values;
        if (!this.mayStep()) break;
        cells = cellsOf(model, values);
        const closing = eStep.classify(cells);
        step = updated(model, this.prior, values, closing.counts);
        const objective = closing.logLikelihood + logPrior(model, this.prior, values);
        if (step.gain < this.eased(this.tolerances.closing)) return { values, objective, converged: true, closing };
        values = step.values;
        nearby = around(cells, closing.counts);
      }
    }
    return this.climb((cells) => eStep.expect(cells), values);
  }
}

/** The maximum of the likelihood (`ml`), or of the posterior under priors that are learnt on the way. */
export function findMode(
  eStep: EStep,
  settings: Pick<ModelSettings, 'estimator' | 'seed' | 'maxIterations'>,
  context: Context,
): Mode {
  const { model } = eStep;
  const { estimator, seed, maxIterations = DEFAULT_MAX_ITERATIONS } = settings;
  const tolerances = TOLERANCES[estimator === 'ml' ? 'ml' : 'map'];
  const first = new Ascent(
    eStep,
    maxIterations,
    (iteration) => context.progress({ message: `Iteration ${iteration}` }),
    tolerances,
    noPrior(model),
  );
  const warm = first.warmUp(model.start);
  if (estimator === 'ml') first.prior = noPrior(model);
  let best = { ...first.finish(warm, estimator !== 'ml'), iterations: first.iterations };
  const { prior } = first;

  const starts = best.converged && mayHaveOtherModes(eStep, best.values, best.iterations) ? MORE_STARTS : 0;
  let spent = first.iterations;
  let confirmed = false;
  for (let start = 1; start <= starts && mayStartAgain(eStep, spent, confirmed); start++) {
    const report = (iteration: number): void =>
      context.progress({ message: `Start ${start + 1} of ${starts + 1}, iteration ${iteration}` });
    const other = new Ascent(eStep, maxIterations, report, tolerances, prior);
    const from = scatteredStart(model, randomStream(seed, start));
    const rough = eStep.isLarge ? undefined : other.climb((cells) => eStep.expect(cells), from, ROUGH_TOLERANCE);
    const reached = rough && rough.objective < best.objective - 1 ? rough : other.finish(rough?.values ?? from, false);
    spent += other.iterations;
    confirmed = Math.abs(reached.objective - best.objective) <= ROUGH_TOLERANCE;
    if (
      reached.converged &&
      reached.objective > best.objective + ROUGH_TOLERANCE &&
      keepsMeanings(model, reached.values)
    )
      best = { ...reached, iterations: other.iterations };
  }
  return { ...best, prior };
}
