// The hot loops, here and in the two subclasses. Each is a small function of its own, which is compiled soon and
// quickly. `| 0` spares each index a check for overflow.
import { arenaHead, type Chunk } from './chunk.js';
import type { Plan } from './plan.js';
import { fillTables } from './tables.js';

/** No factor exceeds 1, so in a likelihood above this, whatever underflowed was negligible. */
export const LEAST_LIKELIHOOD = 1e-250;

/**
 * One row's posterior at a time: `count` classes in order, with their shares. Probabilities are multiplied, which
 * needs no exponentials. From the first row on which they underflow, the chunk goes on in logarithms.
 */
export abstract class Posterior {
  readonly classes: Int32Array;
  readonly shares: Float64Array;
  count = 0;
  logLikelihood = NaN;
  arena = new Float64Array(0);
  /** The shares of each class since `load`, however faint. */
  protected readonly classMasses: Float64Array;
  /** By operand: its place in the arena. The factors, which come first, are those of the present row. */
  protected readonly places: Int32Array;
  protected slots: Int32Array = new Int32Array(0);
  protected readonly weights: Float64Array;
  protected readonly factors: number;
  protected inLogs = false;
  private fill = (): void => {};
  private readonly groupOf: Uint16Array;
  private readonly ones: number;

  constructor(private readonly plan: Plan) {
    const { ones, joinsAt } = arenaHead(plan);
    this.classes = new Int32Array(plan.classes);
    this.shares = new Float64Array(plan.classes);
    this.classMasses = new Float64Array(plan.classes);
    this.weights = new Float64Array(plan.classes);
    this.factors = plan.factors.length;
    this.groupOf = plan.groupOf;
    this.ones = ones;
    this.places = new Int32Array([...plan.factors.keys(), ...joinsAt]);
  }

  /** Adds the posteriors of the chunk's rows [from, to) to the tables' entries, and returns their log-likelihood. */
  abstract add(from: number, to: number, masses: Float64Array): number;

  /** Over every class, for the chunk's r-th row. Those with a share above `least` are listed. */
  abstract ofRow(r: number, least: number): void;

  /** Each class's mass since the last call, once `masses` have been folded back through the tables. */
  abstract classCounts(masses: Float64Array): Float64Array;

  load(chunk: Chunk, terms: Float64Array, needed?: Int32Array): void {
    if (this.arena.length < chunk.size)
      this.arena = new Float64Array(Math.ceil(1.1 * chunk.size)).fill(1, this.ones, 2 * this.ones);
    this.slots = chunk.slots;
    this.classMasses.fill(0);
    this.inLogs = false;
    this.fill = () => {
      const own = this.inLogs ? terms.map(Math.log) : terms;
      this.weights.set(own.subarray(own.length - this.plan.classes));
      this.arena.fill(this.inLogs ? 0 : 1, 0, this.ones);
      fillTables(this.plan, chunk, terms, this.arena, needed, this.inLogs ? own : undefined);
    };
    this.fill();
  }

  /** Over the classes `listed[from .. to)` alone, whose shares sum to `mass`. */
  among(r: number, listed: Uint16Array, from: number, to: number, mass: number): void {
    const { classes, shares, classMasses } = this;
    const count = (this.count = to - from);
    this.turnTo(r);
    for (let k = 0; k < count; k++) classes[k] = listed[(from + k) | 0];
    let total = this.inLogs ? 0 : this.multiplyListed();
    if (total > LEAST_LIKELIHOOD) this.logLikelihood = Math.log(total);
    else total = this.addListed();
    for (let k = 0, scale = mass / total; k < count; k++) classMasses[classes[k]] += shares[k] *= scale;
  }

  /** Adds the listed shares to the entries of the tables that gave them. */
  spread(masses: Float64Array): void {
    const { places, factors, groupOf, shares, classes, count } = this;
    for (let k = 0; k < count; k++) {
      const mass = shares[k];
      let f = 0;
      let g = Math.imul(classes[k], factors);
      for (; f + 2 < factors; f += 3, g = (g + 3) | 0) {
        masses[(places[f] + groupOf[g]) | 0] += mass;
        masses[(places[f + 1] + groupOf[(g + 1) | 0]) | 0] += mass;
        masses[(places[f + 2] + groupOf[(g + 2) | 0]) | 0] += mass;
      }
      for (; f < factors; f++) masses[(places[f] + groupOf[g++]) | 0] += mass;
    }
  }

  protected turnTo(r: number): void {
    const { places, slots, factors } = this;
    for (let f = 0, slot = r * factors; f < factors; f++) places[f] = slots[slot + f];
  }

  protected list(scale: number, least: number): void {
    const { shares, classes, classMasses } = this;
    let count = 0;
    for (let c = 0, all = shares.length; c < all; c++) {
      const share = shares[c] * scale;
      classMasses[c] += share;
      classes[count] = c;
      shares[count] = share;
      count = (count + +(share > least)) | 0;
    }
    this.count = count;
  }

  protected multiplyListed(): number {
    const { arena, places, factors, groupOf, weights, shares, classes, count } = this;
    let total = 0;
    for (let k = 0; k < count; k++) {
      const c = classes[k];
      let product = weights[c];
      let f = 0;
      let g = Math.imul(c, factors);
      for (; f + 2 < factors; f += 3, g = (g + 3) | 0)
        product *=
          arena[(places[f] + groupOf[g]) | 0] *
          arena[(places[f + 1] + groupOf[(g + 1) | 0]) | 0] *
          arena[(places[f + 2] + groupOf[(g + 2) | 0]) | 0];
      for (; f < factors; f++) product *= arena[(places[f] + groupOf[g++]) | 0];
      total += shares[k] = product;
    }
    return total;
  }

  protected turnToLogs(): void {
    if (this.inLogs) return;
    this.inLogs = true;
    this.fill();
  }

  protected addListed(): number {
    const { arena, places, factors, groupOf, weights, shares, classes, count } = this;
    this.turnToLogs();
    for (let k = 0; k < count; k++) {
      let sum = weights[classes[k]];
      for (let f = 0, g = classes[k] * factors; f < factors; f++) sum += arena[places[f] + groupOf[g + f]];
      shares[k] = sum;
    }
    return this.exponentiate(count);
  }

  /** Turns logarithms into shares of the largest, and returns their total. */
  protected exponentiate(count: number): number {
    const { shares } = this;
    let best = -Infinity;
    for (let k = 0; k < count; k++) best = Math.max(best, shares[k]);
    let total = 0;
    for (let k = 0; k < count; k++) total += shares[k] = shares[k] < best - 40 ? 0 : Math.exp(shares[k] - best);
    this.logLikelihood = best + Math.log(total);
    return total;
  }
}
