// The hot loops. Each is a small function of its own, which is compiled soon and quickly. `| 0` spares each index a
// check for overflow.
import { arenaHead, type Chunk } from './chunk.js';
import type { Plan } from './plan.js';
import { fillTables } from './tables.js';

/** No factor exceeds 1, so in a likelihood above this, whatever underflowed was negligible. */
const LEAST_LIKELIHOOD = 1e-250;

/**
 * One row's posterior at a time: `count` classes, with their shares. Probabilities are multiplied, which needs no
 * exponentials. From the first row on which they underflow, the chunk goes on in logarithms.
 */
export class Posterior {
  readonly classes: Int32Array;
  readonly shares: Float64Array;
  count = 0;
  logLikelihood = NaN;
  arena = new Float64Array(0);
  /** The shares of each class since `load`, however faint. */
  readonly classMasses: Float64Array;
  /** By operand: its place in the arena. The factors, which come first, are those of the present row. */
  private readonly places: Int32Array;
  private slots: Int32Array = new Int32Array(0);
  private readonly weights: Float64Array;
  private inLogs = false;
  private fill = (): void => {};
  private readonly factors: number;
  private readonly groupOf: Uint16Array;
  private readonly ones: number;
  /** For each join but the last: [left operand, right operand, end of its pairs]. */
  private readonly joins: Int32Array;
  private readonly pairs: Int32Array;
  private readonly last: Plan['joins'][number];
  /** With more classes than this, the joins are a shorter way than each class's factors. */
  private readonly many: number;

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
    const inner = plan.joins.slice(0, -1);
    let end = 0;
    this.joins = new Int32Array(inner.flatMap(({ left, right, pairs }) => [left, right, (end += pairs.length)]));
    this.pairs = new Int32Array(end);
    inner.forEach(({ pairs }, k) => this.pairs.set(pairs, this.joins[3 * k + 2] - pairs.length));
    this.last = plan.joins[inner.length];
    this.many = Math.ceil((2 * end) / Math.max(1, this.factors - 2));
  }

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

  /** Over every class, for the chunk's r-th row. Those with a share above `least` are listed. */
  ofRow(r: number, least: number): void {
    this.turnTo(r);
    let total = this.inLogs ? 0 : this.multiplyAll();
    if (total > LEAST_LIKELIHOOD) this.logLikelihood = Math.log(total);
    else total = this.addAll();
    this.list(1 / total, least);
  }

  /** Over the classes `listed[from .. to)` alone, whose shares sum to `mass`. */
  among(r: number, listed: Uint16Array, from: number, to: number, mass: number): void {
    const { classes, shares, classMasses } = this;
    const count = (this.count = to - from);
    this.turnTo(r);
    for (let k = 0; k < count; k++) classes[k] = listed[(from + k) | 0];
    let total = this.inLogs ? 0 : count > this.many ? this.multiplyMany() : this.multiplyFew();
    if (total > LEAST_LIKELIHOOD) this.logLikelihood = Math.log(total);
    else total = this.addFew();
    for (let k = 0, scale = mass / total; k < count; k++) classMasses[classes[k]] += shares[k] *= scale;
  }

  /** Adds the listed shares to the entries of the tables that gave them. */
  spread(masses: Float64Array): void {
    if (this.count > this.many) this.spreadMany(masses);
    else this.spreadFew(masses);
  }

  private turnTo(r: number): void {
    const { places, slots, factors } = this;
    for (let f = 0, slot = r * factors; f < factors; f++) places[f] = slots[slot + f];
  }

  private list(scale: number, least: number): void {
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

  private multiplyJoins(): void {
    const { arena, places, joins, pairs } = this;
    for (let k = 0, p = 0, base = places[this.factors]; k < joins.length; k += 3) {
      const left = places[joins[k]];
      const right = places[joins[k + 1]];
      for (const end = joins[k + 2]; p < end; p++) {
        const pair = pairs[p];
        arena[(base + p) | 0] = arena[(left + (pair & 0xffff)) | 0] * arena[(right + (pair >>> 16)) | 0];
      }
    }
  }

  private multiplyAll(): number {
    const { arena, places, weights, shares, last } = this;
    const { pairs } = last;
    const left = places[last.left];
    const right = places[last.right];
    this.multiplyJoins();
    let total = 0;
    for (let c = 0, all = pairs.length; c < all; c++) {
      const pair = pairs[c];
      total += shares[c] = arena[(left + (pair & 0xffff)) | 0] * arena[(right + (pair >>> 16)) | 0] * weights[c];
    }
    return total;
  }

  private multiplyMany(): number {
    const { arena, places, weights, shares, classes, count, last } = this;
    const { pairs } = last;
    const left = places[last.left];
    const right = places[last.right];
    this.multiplyJoins();
    let total = 0;
    for (let k = 0; k < count; k++) {
      const c = classes[k];
      const pair = pairs[c];
      total += shares[k] = arena[(left + (pair & 0xffff)) | 0] * arena[(right + (pair >>> 16)) | 0] * weights[c];
    }
    return total;
  }

  private multiplyFew(): number {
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

  private spreadMany(masses: Float64Array): void {
    const { places, joins, pairs, shares, classes, count, last } = this;
    for (let k = 0, left = places[last.left], right = places[last.right], own = last.pairs; k < count; k++) {
      const pair = own[classes[k]];
      const mass = shares[k];
      masses[(left + (pair & 0xffff)) | 0] += mass;
      masses[(right + (pair >>> 16)) | 0] += mass;
    }
    for (let k = joins.length - 3, p = pairs.length - 1, base = places[this.factors]; k >= 0; k -= 3) {
      const left = places[joins[k]];
      const right = places[joins[k + 1]];
      for (const first = k ? joins[k - 1] : 0; p >= first; p--) {
        const pair = pairs[p];
        const mass = masses[(base + p) | 0];
        masses[(base + p) | 0] = 0;
        masses[(left + (pair & 0xffff)) | 0] += mass;
        masses[(right + (pair >>> 16)) | 0] += mass;
      }
    }
  }

  private spreadFew(masses: Float64Array): void {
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

  private turnToLogs(): void {
    if (this.inLogs) return;
    this.inLogs = true;
    this.fill();
  }

  private addAll(): number {
    const { arena, places, joins, pairs, weights, shares, last } = this;
    this.turnToLogs();
    for (let k = 0, p = 0, base = places[this.factors]; k < joins.length; k += 3)
      for (const left = places[joins[k]], right = places[joins[k + 1]], end = joins[k + 2]; p < end; p++)
        arena[base + p] = arena[left + (pairs[p] & 0xffff)] + arena[right + (pairs[p] >>> 16)];
    for (let c = 0, left = places[last.left], right = places[last.right]; c < shares.length; c++)
      shares[c] = arena[left + (last.pairs[c] & 0xffff)] + arena[right + (last.pairs[c] >>> 16)] + weights[c];
    return this.exponentiate(shares.length);
  }

  private addFew(): number {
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
  private exponentiate(count: number): number {
    const { shares } = this;
    let best = -Infinity;
    for (let k = 0; k < count; k++) best = Math.max(best, shares[k]);
    let total = 0;
    for (let k = 0; k < count; k++) total += shares[k] = shares[k] < best - 40 ? 0 : Math.exp(shares[k] - best);
    this.logLikelihood = best + Math.log(total);
    return total;
  }
}
