import type { Random } from '../../numeric/random.js';

/** A direction in the state, or the weights of a sum over it. */
export interface Line {
  indices: Int32Array;
  deltas: Float64Array;
}

/** In standard deviations, and the share of proposals that are taken at that length. */
const BEST_STEP = 2.2;
const BEST_ACCEPTANCE = 0.3;
/** Lengths between these have a mean square of 1. */
const [SHORTEST, LONGEST] = [0.5, 1.43];

/** Metropolis steps that are never short, which gains half as much again as normal ones (Yang and Rodríguez 2013). */
export class Walk {
  /** How fast step lengths follow the acceptance rate. It is 0 after the burn-in. */
  gain = 0;

  /** `stretches` holds the log of each move's step, against the usual one. */
  constructor(
    readonly random: Random,
    readonly stretches: Float64Array,
  ) {}

  step(move: number): number {
    const signed = 2 * this.random() - 1;
    return BEST_STEP * Math.exp(this.stretches[move]) * (Math.sign(signed) * SHORTEST + (LONGEST - SHORTEST) * signed);
  }

  /** A step round a circle of length 1, which has no use for more than half a turn. */
  turn(move: number): number {
    this.stretches[move] = Math.min(0, this.stretches[move]);
    return this.step(move) / (2 * BEST_STEP * LONGEST);
  }

  accepts(move: number, logRatio: number): boolean {
    const chance = logRatio >= 0 ? 1 : Math.exp(logRatio) || 0;
    this.stretches[move] += this.gain * (chance - BEST_ACCEPTANCE);
    return this.random() < chance;
  }
}

export function advanceAlong({ indices, deltas }: Line, state: Float64Array, step: number): void {
  for (let k = 0; k < indices.length; k++) state[indices[k]] += step * deltas[k];
}
