// All chains, in step. They go a short leg at a time, and are tuned between legs from the draws of them all, so no
// result depends on which thread ran what.
import type { EStep } from '../e-step.js';
import { evenly, Kept, meanDraw } from './kept.js';
import type { Workers } from './kernel.js';
import type { JointPrior } from './prior.js';
import type { Position } from './sampler.js';
import { learnSlides } from './slow.js';
import { affordable, conditionalLines, within, type Tuning } from './tuning.js';

export interface Posterior {
  eStep: EStep;
  prior: JointPrior;
  start: Float64Array;
}

const LEG = { least: 1, most: 100, nanoseconds: 1e8 };
/** Draws over all chains that a tuning reads: fewer, down to the least, where they would be too many numbers. */
const PILOT = { least: 120, most: 4_000, numbers: 2 ** 23 };
/** Draws of each chain. */
export const SHORTEST_PILOT = 30;

export class Chains {
  /** Iterations of each chain. */
  done = 0;
  tuning: Tuning;
  private positions: Position[];

  constructor(
    private readonly posterior: Posterior,
    private readonly workers: Workers,
    readonly count: number,
    private readonly seed: number,
    private readonly beforeLeg: () => void,
  ) {
    const { eStep, prior, start } = posterior;
    this.positions = Array.from({ length: count }, () => ({ state: start, stretches: new Float64Array(0) }));
    this.tuning = { since: 0, slides: [], ...conditionalLines(eStep, prior, start) };
  }

  /** Step lengths adapt, so these draws serve only for tuning. */
  burn(until: number): Kept {
    return this.travel(until, true, new Kept(this.count));
  }

  sample(until: number, kept = new Kept(this.count)): Kept {
    return this.travel(until, false, kept);
  }

  retune(kept: Kept): void {
    if (kept.length < SHORTEST_PILOT) return;
    const { eStep, prior, start } = this.posterior;
    const most = within(PILOT.numbers / start.length, PILOT.least, PILOT.most);
    const pilot = kept.chains.map((draws) => draws.slice(-Math.max(SHORTEST_PILOT, Math.ceil(most / this.count))));
    this.tuning = {
      since: this.done,
      slides: learnSlides(eStep.model, pilot, this.tuning.slides),
      ...conditionalLines(eStep, prior, meanDraw(evenly(kept.chains.flat(), most))),
    };
  }

  private travel(until: number, adapts: boolean, kept: Kept): Kept {
    while (this.done < until) {
      this.beforeLeg();
      const { done, tuning, seed } = this;
      const iterations = Math.min(affordable(this.posterior.eStep, LEG), until - done);
      const legs = this.positions.map((position, chain) => ({
        leg: { ...position, keys: [seed, chain, done], tuning, done, iterations, adapts },
      }));
      const travelled = this.workers.map(legs).map((output) => output.travelled!);
      this.positions = travelled.map(({ state, stretches }) => ({ state, stretches }));
      kept.add(travelled.map(({ draws }) => draws));
      this.done += iterations;
    }
    return kept;
  }
}
