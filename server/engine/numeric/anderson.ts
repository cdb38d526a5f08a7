import { dot } from './dot.js';
import { envelopeOf, factorise, solve } from './envelope.js';

/** to ← to − scale × from. */
function subtract(to: Float64Array, scale: number, from: Float64Array): Float64Array {
  for (let i = 0; i < to.length; i++) to[i] -= scale * from[i];
  return to;
}

/** Anderson (1965) acceleration of a fixed-point map: the mix of the last few steps whose residual is least. */
export class Anderson {
  private steps: { residual: Float64Array; image: Float64Array; products: number[] }[] = [];
  private last?: { residual: Float64Array; image: Float64Array };

  /** The share of an extrapolation that is taken. */
  private reach = 1;

  constructor(private readonly memory: number) {}

  /** The last proposal was a bad one. */
  retreat(): void {
    this.steps = [];
    this.reach = Math.max(1 / 64, this.reach / 8);
  }

  /** Given a point and its image under the map: a better next point, once there is a history. */
  next(point: Float64Array, image: Float64Array): Float64Array | undefined {
    const { steps, last } = this;
    const residual = subtract(image.slice(), 1, point);
    this.last = { residual, image };
    if (!last) return undefined;
    if (steps.length === this.memory) {
      steps.shift();
      for (const { products } of steps) products.shift();
    }
    const step = {
      residual: subtract(residual.slice(), 1, last.residual),
      image: subtract(image.slice(), 1, last.image),
      products: [] as number[],
    };
    steps.push(step);
    step.products = steps.map((other) => dot(other.residual, step.residual));

    const normal = envelopeOf(new Int32Array(steps.length));
    const least = new Float64Array(steps.length);
    const mix = new Float64Array(steps.length);
    steps.forEach(({ products, residual: change }, k) => {
      normal.data.set(products, normal.rows[k]);
      normal.data[normal.rows[k] + k] *= 1 + 1e-7;
      least[k] = 1e-8 * products[k] + Number.MIN_VALUE;
      mix[k] = dot(change, residual);
    });
    factorise(normal, least);
    solve(normal, mix);
    const leap = new Float64Array(image.length);
    steps.forEach((change, k) => subtract(leap, mix[k], change.image));
    // A leap against the map's own direction heads for a saddle, and the way out is the opposite one.
    const length = dot(leap, residual) < -dot(residual, residual) ? -this.reach : this.reach;
    this.reach = Math.min(1, 2 * this.reach);
    return subtract(image.slice(), -length, leap);
  }
}
