import { arenaHead, type Chunk } from './chunk.js';
import type { Plan } from './plan.js';
import { fillTables } from './tables.js';

/** A class this far below the best in log posterior, a share under 1e-11, counts for nothing. */
const NEGLIGIBLE = 26;
const STEPS = 64;
const POWERS = new Float64Array(NEGLIGIBLE * STEPS + 1).map((_, i) => Math.exp(-i / STEPS));

/** e^-x to 12 digits, for x from 0 to `NEGLIGIBLE`, in a third of the time of `Math.exp`. */
function decay(x: number): number {
  const step = (x * STEPS + 0.5) | 0;
  const rest = step / STEPS - x;
  return POWERS[step] * (1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24)))));
}

/** One row's posterior at a time: `count` classes, with their shares. */
export class Posterior {
  readonly classes: Int32Array;
  readonly shares: Float64Array;
  count = 0;
  logLikelihood = NaN;
  arena = new Float64Array(0);
  private slots: Int32Array = new Int32Array(0);
  private logWeights: Float64Array = new Float64Array(0);
  private readonly factors: number;
  private readonly groupOf: Uint16Array;
  private readonly ones: number;
  /** By operand: its place in the arena, for the present row. */
  private readonly places: Int32Array;
  /** For each join: [left operand, right operand, end of its pairs]. */
  private readonly joins: Int32Array;
  private readonly pairs: Uint16Array;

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
    this.pairs = new Uint16Array(end);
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
    const { arena, places, joins, pairs, slots, factors, logWeights, shares, classes } = this;
    for (let f = 0; f < factors; f++) places[f] = slots[r * factors + f];
    const last = joins.length - 3;
    let p = 0;
    for (let k = 0, place = places[factors]; k < last; k += 3) {
      const left = places[joins[k]];
      const right = places[joins[k + 1]];
      for (const end = joins[k + 2]; p < end; p += 2)
        arena[place++] = arena[left + pairs[p]] + arena[right + pairs[p + 1]];
    }
    const left = places[joins[last]];
    const right = places[joins[last + 1]];
    let best = -Infinity;
    let count = 0;
    for (let c = 0; c < logWeights.length; c++, p += 2) {
      const score = arena[left + pairs[p]] + arena[right + pairs[p + 1]] + logWeights[c];
      if (score < best - NEGLIGIBLE) continue;
      if (score > best) best = score;
      classes[count] = c;
      shares[count++] = score;
    }
    this.normalise(count, best);
  }

  /** Over the classes `listed[from .. to)` alone. */
  among(r: number, listed: Uint16Array, from: number, to: number): void {
    const { arena, slots, factors, groupOf, logWeights, shares, classes } = this;
    let best = -Infinity;
    for (let k = from; k < to; k++) {
      const c = listed[k];
      let score = logWeights[c];
      for (let f = 0, slot = r * factors, group = c * factors; f < factors; f++)
        score += arena[slots[slot++] + groupOf[group++]];
      if (score > best) best = score;
      classes[k - from] = c;
      shares[k - from] = score;
    }
    this.normalise(to - from, best);
  }

  private normalise(scored: number, best: number): void {
    const { shares, classes } = this;
    let count = 0;
    let total = 0;
    for (let k = 0; k < scored; k++) {
      const gap = best - shares[k];
      if (gap > NEGLIGIBLE) continue;
      classes[count] = classes[k];
      total += shares[count++] = decay(gap);
    }
    const scale = 1 / total;
    for (let k = 0; k < count; k++) shares[k] *= scale;
    this.count = count;
    this.logLikelihood = best + Math.log(total);
  }
}
