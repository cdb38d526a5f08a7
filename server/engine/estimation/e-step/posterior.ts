// The hot loops. `| 0` spares each index a check for overflow.
import { arenaHead, type Chunk } from './chunk.js';
import type { Plan } from './plan.js';
import { fillTables } from './tables.js';

/** A class this far below the best in log posterior, a share under 1e-9, counts for nothing. */
const NEGLIGIBLE = 22;
const STEPS = 32;
const POWERS = new Float64Array(NEGLIGIBLE * STEPS + 1).map((_, i) => Math.exp(-i / STEPS));

/** One row's posterior at a time: `count` classes, with their shares. */
export class Posterior {
  readonly classes: Int32Array;
  readonly shares: Float64Array;
  count = 0;
  logLikelihood = NaN;
  arena = new Float64Array(0);
  /** By operand: its place in the arena. The factors, which come first, are those of the present row. */
  readonly places: Int32Array;
  private slots: Int32Array = new Int32Array(0);
  private logWeights: Float64Array = new Float64Array(0);
  private readonly factors: number;
  private readonly groupOf: Uint16Array;
  private readonly ones: number;
  /** For each join: [left operand, right operand, end of its pairs]. */
  private readonly joins: Int32Array;
  private readonly pairs: Int32Array;

  constructor(private readonly plan: Plan) {
    const { ones, joinsAt } = arenaHead(plan);
    this.classes = new Int32Array(plan.classes);
    this.shares = new Float64Array(plan.classes);
    this.factors = plan.factors.length;
    this.groupOf = plan.groupOf;
    this.ones = ones;
    this.places = new Int32Array([...plan.factors.keys(), ...joinsAt]);
    let end = 0;
    this.joins = new Int32Array(plan.joins.flatMap(({ left, right, pairs }) => [left, right, (end += pairs.length)]));
    this.pairs = new Int32Array(end);
    plan.joins.forEach(({ pairs }, k) => this.pairs.set(pairs, this.joins[3 * k + 2] - pairs.length));
  }

  load(chunk: Chunk, terms: Float64Array, needed?: Uint8Array): void {
    if (this.arena.length < chunk.size)
      this.arena = new Float64Array(Math.ceil(1.1 * chunk.size)).fill(1, this.ones, 2 * this.ones);
    this.slots = chunk.slots;
    this.logWeights = terms.subarray(terms.length - this.plan.classes);
    fillTables(this.plan, chunk, terms, this.arena, needed);
  }

  /** Over every class, for the chunk's r-th row. */
  ofRow(r: number): void {
    const { arena, places, joins, pairs, factors, logWeights, shares, classes } = this;
    this.turnTo(r);
    const last = joins.length - 3;
    let p = 0;
    for (let k = 0, base = places[factors]; k < last; k += 3) {
      const left = places[joins[k]];
      const right = places[joins[k + 1]];
      for (const end = joins[k + 2]; p < end; p++) {
        const pair = pairs[p];
        arena[(base + p) | 0] = arena[(left + (pair & 0xffff)) | 0] + arena[(right + (pair >>> 16)) | 0];
      }
    }
    const left = places[joins[last]];
    const right = places[joins[last + 1]];
    const all = logWeights.length;
    let best = -Number.MAX_VALUE;
    for (let c = 0; c < all; c++) {
      const pair = pairs[(p + c) | 0];
      const score = arena[(left + (pair & 0xffff)) | 0] + arena[(right + (pair >>> 16)) | 0] + logWeights[c];
      if (score > best) best = score;
      shares[c] = score;
    }
    let count = 0;
    for (let c = 0, least = best - NEGLIGIBLE; c < all; c++)
      if (shares[c] > least) {
        classes[count] = c;
        shares[count++] = shares[c];
      }
    this.count = count;
    this.normalise(best);
  }

  /** Over the classes `listed[from .. to)` alone. */
  among(r: number, listed: Uint16Array, from: number, to: number): void {
    const { arena, places, factors, groupOf, logWeights, shares, classes } = this;
    this.turnTo(r);
    let best = -Number.MAX_VALUE;
    for (let k = 0; k < to - from; k++) {
      const c = listed[from + k];
      let score = logWeights[c];
      let f = 0;
      let g = Math.imul(c, factors);
      for (; f + 3 < factors; f += 4, g = (g + 4) | 0)
        score +=
          arena[(places[f] + groupOf[g]) | 0] +
          arena[(places[f + 1] + groupOf[(g + 1) | 0]) | 0] +
          (arena[(places[f + 2] + groupOf[(g + 2) | 0]) | 0] + arena[(places[f + 3] + groupOf[(g + 3) | 0]) | 0]);
      for (; f < factors; f++) score += arena[(places[f] + groupOf[g++]) | 0];
      if (score > best) best = score;
      classes[k] = c;
      shares[k] = score;
    }
    this.keepAbove(to - from, best - NEGLIGIBLE);
    this.normalise(best);
  }

  /** Of the first `entries`, keeps those whose share is above `least`. */
  keepAbove(entries: number, least: number): void {
    const { shares, classes } = this;
    let count = 0;
    for (let k = 0; k < entries; k++) {
      const share = shares[k];
      classes[count] = classes[k];
      shares[count] = share;
      count = (count + (share > least ? 1 : 0)) | 0;
    }
    this.count = count;
  }

  private turnTo(r: number): void {
    const { places, slots, factors } = this;
    for (let f = 0, slot = r * factors; f < factors; f++) places[f] = slots[slot + f];
  }

  private normalise(best: number): void {
    const { shares, count } = this;
    let total = 0;
    // e^-gap to 11 digits, from a table and a short series, in a third of the time of Math.exp.
    for (let k = 0, powers = POWERS, steps = STEPS, stride = 1 / STEPS; k < count; k++) {
      const gap = best - shares[k];
      const step = (gap * steps + 0.5) | 0;
      const rest = step * stride - gap;
      total += shares[k] = powers[step] * (1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24)))));
    }
    const scale = 1 / total;
    for (let k = 0; k < count; k++) shares[k] *= scale;
    this.logLikelihood = best + Math.log(total);
  }
}
