import { LEAST_LIKELIHOOD, Posterior } from './posterior.js';

/** Every table has a column for each class, so a row needs no joins and no look-ups: it sweeps four tables at a time. */
export class DensePosterior extends Posterior {
  /** Of `shares`, before they are scaled. */
  private total = NaN;

  ofRow(r: number, least: number): void {
    this.logLikelihood = this.add(r, r + 1);
    this.list(1 / this.total, least);
  }

  /** In one piece, since each layer of calls is compiled again, and a small fit is mostly compiling. */
  add(from: number, to: number, masses?: Float64Array): number {
    const { arena, weights, slots, factors, shares } = this;
    let logLikelihood = 0;
    if (masses && this.count < shares.length) this.listAll();
    for (let r = from; r < to; r++) {
      const end = (r + 1) * factors;
      let total = 0;
      for (let s = end - factors, product = weights; s < end && !this.inLogs; s += 4, product = shares)
        total = multiplyFour(arena, slots[s], slots[s + 1], slots[s + 2], slots[s + 3], product, shares);
      if (total > LEAST_LIKELIHOOD) logLikelihood += Math.log(total);
      else {
        total = this.addAll(r);
        logLikelihood += this.logLikelihood;
      }
      this.total = total;
      for (let s = end - factors, scale = 1 / total; masses && s < end; s += 4, scale = 1)
        spreadFour(masses, slots[s], slots[s + 1], slots[s + 2], slots[s + 3], shares, scale);
    }
    return logLikelihood;
  }

  /** Every table grows from the arena's first row, to which each has passed its whole mass. */
  classCounts(masses: Float64Array): Float64Array {
    return masses.subarray(0, this.shares.length).map((mass) => mass / this.factors);
  }

  private addAll(r: number): number {
    this.turnTo(r);
    this.listAll();
    return this.addListed();
  }

  private listAll(): void {
    this.count = this.classes.length;
    for (let c = 0; c < this.count; c++) this.classes[c] = c;
  }
}

function multiplyFour(
  arena: Float64Array,
  a: number,
  b: number,
  c: number,
  d: number,
  from: Float64Array,
  to: Float64Array,
): number {
  let total = 0;
  for (let k = 0; k < to.length; k++)
    total += to[k] = from[k] * arena[(a + k) | 0] * arena[(b + k) | 0] * (arena[(c + k) | 0] * arena[(d + k) | 0]);
  return total;
}

function spreadFour(
  masses: Float64Array,
  a: number,
  b: number,
  c: number,
  d: number,
  shares: Float64Array,
  scale: number,
): void {
  for (let k = 0; k < shares.length; k++) {
    const mass = (shares[k] *= scale);
    masses[(a + k) | 0] += mass;
    masses[(b + k) | 0] += mass;
    masses[(c + k) | 0] += mass;
    masses[(d + k) | 0] += mass;
  }
}
