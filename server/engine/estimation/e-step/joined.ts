import type { Plan } from './plan.js';
import { LEAST_LIKELIHOOD, Posterior } from './posterior.js';

/** Smaller shares count for their class, but are not worth carrying to every item. */
const FAINT = 1e-6;

/** Follows the plan's joins, so that a row costs a few products a class however many items there are. */
export class JoinedPosterior extends Posterior {
  /** For each join but the last: [left operand, right operand, end of its pairs]. */
  private readonly joins: Int32Array;
  private readonly pairs: Int32Array;
  private readonly last: Plan['joins'][number];
  /** With more classes than this, the joins are a shorter way than each class's factors. */
  private readonly many: number;

  constructor(plan: Plan) {
    super(plan);
    const inner = plan.joins.slice(0, -1);
    let end = 0;
    this.joins = new Int32Array(inner.flatMap(({ left, right, pairs }) => [left, right, (end += pairs.length)]));
    this.pairs = new Int32Array(end);
    inner.forEach(({ pairs }, k) => this.pairs.set(pairs, this.joins[3 * k + 2] - pairs.length));
    this.last = plan.joins[inner.length];
    this.many = Math.ceil((2 * end) / Math.max(1, this.factors - 2));
  }

  ofRow(r: number, least: number): void {
    this.turnTo(r);
    let total = this.inLogs ? 0 : this.multiplyAll();
    if (total > LEAST_LIKELIHOOD) this.logLikelihood = Math.log(total);
    else total = this.addAll();
    this.list(1 / total, least);
  }

  add(from: number, to: number, masses: Float64Array): number {
    let logLikelihood = 0;
    for (let r = from; r < to; r++) {
      this.ofRow(r, FAINT);
      this.spread(masses);
      logLikelihood += this.logLikelihood;
    }
    return logLikelihood;
  }

  classCounts(): Float64Array {
    const counts = this.classMasses.slice();
    this.classMasses.fill(0);
    return counts;
  }

  override spread(masses: Float64Array): void {
    if (this.count > this.many) this.spreadMany(masses);
    else super.spread(masses);
  }

  protected override multiplyListed(): number {
    return this.count > this.many ? this.multiplyMany() : super.multiplyListed();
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
}
