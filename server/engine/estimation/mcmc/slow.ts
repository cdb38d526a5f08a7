// Draws of the classes pin the parameters far more tightly than the data do, so some directions creep. This finds them
// in the burn-in: each is the slowest value, less what the earlier ones explain of it.
import { plainEffectiveSize, quantileOf } from '../../evaluation/posterior/convergence.js';
import { meanOf, varianceOf } from '../../evaluation/posterior/moments.js';
import { SHARED, type Model } from '../../models/model.js';
import { dot } from '../../numeric/dot.js';
import { coordinateOf, interpolate, KNOT_SCORES, logistic, toLogShares, type Slide } from './slide.js';
import type { Line } from './walk.js';

const MOST_SLIDES = 32;
const CANDIDATES = 100;
/** In iterations: a value that forgets its past sooner than this is left to the sweep. */
const QUICK = 3;
/** The tries of a slide that are worth an independent draw, and the cost of an iteration in tries. */
const TRIES_A_DRAW = 2;
const TRIES_AN_ITERATION = 2;
/** The share of a score's variance that must be beyond its coordinate for a path to bend. */
const BENT = 0.04;

type Weights = Map<number, number>;

const lineOf = (weights: Weights): Line => ({
  indices: Int32Array.from(weights.keys()),
  deltas: Float64Array.from(weights.values()),
});

function centred(values: Float64Array): Float64Array {
  const mean = meanOf(values);
  return values.map((value) => value - mean);
}

/** Takes the part along `basis` out of `values`, and returns its slope. */
function removeAlong(basis: Float64Array, values: Float64Array): number {
  const slope = dot(basis, values) / dot(basis, basis);
  for (let s = 0; s < values.length; s++) values[s] -= slope * basis[s];
  return slope;
}

/** The `earlier` slides hide their own slowness from these draws, so they stay, and are fitted afresh. */
export function learnSlides(model: Model, chains: Float64Array[][], earlier: Slide[]): Slide[] {
  const simplexes = model.blocks.filter((block) => block.kind === 'simplex');
  const draws = chains.flat().map((draw) => toLogShares(simplexes, draw, new Float64Array(draw.length)));
  const series = Array.from({ length: draws[0].length - 1 }, (_, i) =>
    centred(Float64Array.from(draws, (draw) => draw[i])),
  );
  const seriesOf = (coordinate: Line): Float64Array =>
    Float64Array.from(draws, (draw) => coordinateOf(coordinate, draw));
  const timeOf = (values: Float64Array): number => values.length / plainEffectiveSize(values, chains.length) || 0;
  const times = series.map(timeOf);

  /** A share is set against its simplex's largest other share, which renormalising cannot change. */
  function weightsOf(value: number): Weights {
    const block = simplexes.find(({ from, size }) => value >= from && value < from + size);
    if (!block) return new Map([[value, 1]]);
    let other = value > block.from ? block.from : value + 1;
    for (let i = other; i < block.from + block.size; i++) if (i !== value && draws[0][i] > draws[0][other]) other = i;
    return new Map([
      [value, 1],
      [other, -1],
    ]);
  }

  const candidates = [...model.start.keys()]
    .filter((value) => times[value] > QUICK)
    .sort((a, b) => times[b] - times[a])
    .slice(0, CANDIDATES)
    .map((value) => {
      const weights = weightsOf(value);
      const rest = centred(seriesOf(lineOf(weights)));
      return { weights, rest, variance: varianceOf(rest) };
    });

  const slides: Omit<Slide, 'frequency'>[] = [];
  function add(coordinate: Line, time: number): void {
    const values = seriesOf(coordinate);
    const now = timeOf(values);
    const path = fitPath(
      model,
      coordinate,
      values,
      series,
      times.map((own) => Math.max(1, Math.min(own, now / 2))),
    );
    if (path) slides.push({ coordinate, time, ...path });
    const basis = centred(values);
    for (const { weights, rest } of candidates) {
      const slope = removeAlong(basis, rest);
      coordinate.indices.forEach((i, k) => weights.set(i, (weights.get(i) ?? 0) - slope * coordinate.deltas[k]));
    }
  }
  for (const { coordinate, time } of earlier) add(coordinate, Math.max(time, timeOf(seriesOf(coordinate))));

  let slowest: number;
  for (let tried = earlier.length; ; tried++) {
    // What the slides explain is taken to mix at once, and the rest as it did.
    const left = candidates.map(({ rest, variance }) => (timeOf(rest) * varianceOf(rest)) / variance || 0);
    slowest = Math.max(QUICK, ...left);
    if (slowest === QUICK || tried >= MOST_SLIDES) break;
    add(lineOf(candidates[left.indexOf(slowest)].weights), slowest);
  }

  // Tries shorten the slowest time and lengthen the iteration: aim for the time that makes their product least.
  const frequencyOf = (time: number, goal: number): number => Math.max(0, TRIES_A_DRAW * (1 / goal - 1 / time));
  const price = (goal: number): number =>
    goal * slides.reduce((tries, { time }) => tries + frequencyOf(time, goal), TRIES_AN_ITERATION);
  const goal = slides.reduce((best, { time }) => (time > slowest && price(time) < price(best) ? time : best), slowest);
  return slides
    .map((slide) => ({ ...slide, frequency: frequencyOf(slide.time, goal) }))
    .filter((slide) => slide.frequency);
}

/** `inflations` are how much autocorrelation widens each slope. Items whose slopes could all be noise stay still. */
function fitPath(
  { owners }: Model,
  coordinate: Line,
  values: Float64Array,
  series: Float64Array[],
  inflations: number[],
): Pick<Slide, 'knots' | 'byCoordinate' | 'byScore'> | undefined {
  const sorted = values.toSorted();
  const knots = Float64Array.from(KNOT_SCORES, (score) => quantileOf(sorted, logistic(score)));
  if (!knots.every((knot, k) => !k || knot > knots[k - 1])) return undefined;
  const straight = centred(values);
  const bend = centred(values.map((value) => interpolate(knots, KNOT_SCORES, value).y));
  const whole = dot(bend, bend);
  const lean = removeAlong(straight, bend);
  const [straightSize, bendSize] = [dot(straight, straight), dot(bend, bend)];
  const isBent = bendSize > BENT * whole;

  const unitOf = (index: number): number => ((owners[index] ?? SHARED) === SHARED ? -1 - index : owners[index]);
  const moved = new Set(coordinate.indices.map(unitOf));
  const slopes = series.map((own, index) => {
    const [along, across] = [dot(own, straight) / straightSize, isBent ? dot(own, bend) / bendSize : 0];
    const explained = along * along * straightSize + across * across * bendSize;
    if (explained > 2 * Math.log(series.length) * varianceOf(own) * inflations[index]) moved.add(unitOf(index));
    return [along - across * lean, across];
  });
  const indices = Int32Array.from(series.keys()).filter((index) => moved.has(unitOf(index)));
  const [byCoordinate, byScore] = [0, 1].map((by) => ({
    indices,
    deltas: Float64Array.from(indices, (i) => slopes[i][by]),
  }));
  return { knots, byCoordinate, byScore };
}
