// A move on the marginal posterior: one slow coordinate jumps across its whole range, and the rest of the state
// follows it along their regression. Shares of a simplex move as logarithms.
import type { SimplexBlock } from '../../models/model.js';
import { LEAST_SHARE } from './sweep.js';
import { advanceAlong, type Line } from './walk.js';

export interface Slide {
  coordinate: Line;
  /** In iterations: how long the coordinate takes to forget its past without this move. */
  time: number;
  /** The coordinate's quantiles at `KNOT_SCORES`. */
  knots: Float64Array;
  /** What the state gains by a unit of the coordinate, and by a unit of its score, which bends the path in a long tail. */
  byCoordinate: Line;
  byScore: Line;
  /** The share of iterations that try it. */
  frequency: number;
}

export const isBent = ({ byScore }: Slide): boolean => byScore.deltas.some(Boolean);

/** Evenly spaced, on the logistic scale. */
export const KNOT_SCORES = [-3, -2, -1, 0, 1, 2, 3];

export const logistic = (score: number): number => 1 / (1 + Math.exp(-score));

/** Copies a state onto the scale that slides run on. */
export function toLogShares(simplexes: SimplexBlock[], state: Float64Array, into: Float64Array): Float64Array {
  into.set(state);
  for (const { from, size } of simplexes) for (let i = from; i < from + size; i++) into[i] = Math.log(state[i]);
  return into;
}

export function coordinateOf({ indices, deltas }: Line, logged: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < indices.length; k++) sum += deltas[k] * logged[indices[k]];
  return sum;
}

/** The broken line through the points, continued at both ends: its height at x, and its slope. */
export function interpolate(xs: ArrayLike<number>, ys: ArrayLike<number>, x: number): { y: number; slope: number } {
  let k = 1;
  while (k < xs.length - 1 && xs[k] < x) k++;
  const slope = (ys[k] - ys[k - 1]) / (xs[k] - xs[k - 1]);
  return { y: ys[k] + slope * (x - xs[k]), slope };
}

/** Moves the coordinate's quantile by `turn`, round a circle. Returns the log of the Jacobian. */
export function slideBy(
  slide: Slide,
  turn: number,
  simplexes: SimplexBlock[],
  state: Float64Array,
  into: Float64Array,
): number {
  const from = coordinateOf(slide.coordinate, toLogShares(simplexes, state, into));
  const score = interpolate(slide.knots, KNOT_SCORES, from);
  const quantile = logistic(score.y);
  const reached = (quantile + turn + 1) % 1;
  const reachedScore = Math.log(reached / (1 - reached));
  const to = interpolate(KNOT_SCORES, slide.knots, reachedScore);
  advanceAlong(slide.byCoordinate, into, to.y - from);
  advanceAlong(slide.byScore, into, reachedScore - score.y);
  for (const { from: first, size } of simplexes) {
    let total = 0;
    for (let i = first; i < first + size; i++) total += into[i] = Math.exp(into[i]);
    for (let i = first; i < first + size; i++) into[i] = Math.max(LEAST_SHARE, into[i] / total);
  }
  return Math.log((score.slope * quantile * logistic(-score.y) * to.slope) / (reached * (1 - reached)));
}
