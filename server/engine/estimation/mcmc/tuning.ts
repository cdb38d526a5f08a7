// What the burn-in learns, from all chains together: the directions in which to move.
import { plainEffectiveSize } from '../../evaluation/posterior/convergence.js';
import { meanOf, varianceOf } from '../../evaluation/posterior/moments.js';
import { cellsOf, curvatureOf } from '../../models/blocks.js';
import { SHARED } from '../../models/draft.js';
import type { LogitBlock, Model } from '../../models/model.js';
import { factorise } from '../../numeric/envelope.js';
import type { EStep } from '../e-step.js';
import type { JointPrior } from './prior.js';
import { toLogShares, type Line } from './walk.js';

export interface SlowLine extends Line {
  /** The share of iterations that try it. */
  frequency: number;
}

export interface Tuning {
  /** The iteration from which it holds. */
  since: number;
  /** For the values of logit blocks, given counts. There are as many at every tuning. */
  lines: Line[];
  passes: number;
  slow: SlowLine[];
}

/** Rough nanoseconds. They decide how work is shared out, so they are counted from the job and never timed. */
export function iterationCost({ model, evidence }: EStep): number {
  const perExaminee = 100 + 10 * model.classes.sizes.length + (model.testlets.length ? 60 : 8) * model.items.length;
  return evidence.examinees * perExaminee + 100 * model.constants.length;
}

const MOST_PASSES = 4;

/** Lines that are uncorrelated given counts, near `state`, and each bounded value alone, which a bound cannot block. */
export function conditionalLines(
  eStep: EStep,
  prior: JointPrior,
  state: Float64Array,
): Pick<Tuning, 'lines' | 'passes'> {
  const { model } = eStep;
  const blocks = model.blocks.filter((block) => block.kind === 'logit');
  if (!blocks.length) return { lines: [], passes: 1 };
  const cells = cellsOf(model, state);
  const { counts } = eStep.expect(cells);

  function linesOf(block: LogitBlock): Line[] {
    const { information } = curvatureOf(block, cells, counts);
    const { first, rows, data } = information;
    const least = new Float64Array(block.size);
    const alone: Line[] = [];
    for (let i = 0, index = block.from; i < block.size; i++, index++) {
      const room = Math.max(LEAST_ROOM, state[index] - model.lower[index]);
      data[rows[i] + i] += least[i] = prior.poolOf[index]!.scale(state) ** -2 + room ** -2;
      if (room < Infinity)
        alone.push({ indices: Int32Array.of(index), deltas: Float64Array.of(data[rows[i] + i] ** -0.5) });
    }
    factorise(
      information,
      least.map((precision) => precision / 2),
    );
    // The columns of the inverse of the factor's transpose.
    const whitened = Array.from(least, (_, column): Line => {
      const rest = new Map([[column, 1]]);
      const line = new Map<number, number>();
      for (let i = column, lowest = column; i >= lowest; i--) {
        const delta = (rest.get(i) ?? 0) / data[rows[i] + i];
        if (!delta) continue;
        line.set(block.from + i, delta);
        lowest = Math.min(lowest, first[i]);
        for (let k = first[i]; k < i; k++) rest.set(k, (rest.get(k) ?? 0) - data[rows[i] + k] * delta);
      }
      return { indices: Int32Array.from(line.keys()), deltas: Float64Array.from(line.values()) };
    });
    return [...whitened, ...alone];
  }

  const cost = blocks.reduce((sum, { rows }) => rows.reduce((total, row) => total + 60 * row.design.length, sum), 0);
  return {
    lines: blocks.flatMap(linesOf),
    passes: Math.max(2, Math.min(MOST_PASSES, Math.round(iterationCost(eStep) / cost))),
  };
}

/** A value nearer to its bound than this still takes steps of this size. */
const LEAST_ROOM = 0.1;
export const MOST_SLOW_LINES = 24;
const CANDIDATES = 100;
/** In iterations: a value that forgets its past sooner than this is left to the sweep. */
const QUICK = 4;
/** The tries along a line that make up for an independent draw, and the cost of an iteration in tries. */
const TRIES_A_DRAW = 4;
const TRIES_AN_ITERATION = 2;

/**
 * Draws of the classes pin the parameters far more tightly than the data do, so some directions creep. Each line here
 * is the regression of the whole state on the slowest value that the earlier lines leave unexplained.
 */
export function slowLines(model: Model, chains: Float64Array[][], most: number): SlowLine[] {
  const simplexes = model.blocks.filter((block) => block.kind === 'simplex');
  const draws = chains.flat();
  const size = draws[0].length - 1;
  const series = Array.from({ length: size }, () => new Float64Array(draws.length));
  const logged = new Float64Array(size + 1);
  draws.forEach((draw, s) => {
    toLogShares(simplexes, draw, logged);
    for (let i = 0; i < size; i++) series[i][s] = logged[i];
  });
  const timeOf = (index: number): number => draws.length / plainEffectiveSize(series[index], chains.length) || 0;
  const times = series.map((_, index) => timeOf(index));
  const variances = series.map(varianceOf);
  const candidates = [...model.start.keys()].sort((a, b) => times[b] - times[a]).slice(0, CANDIDATES);
  // What the lines explain is taken to mix at once, and the rest as it did.
  const remaining = (index: number): number => (timeOf(index) * varianceOf(series[index])) / variances[index] || 0;

  const found: (Line & { time: number })[] = [];
  let rest = 0;
  for (;;) {
    const left = candidates.map(remaining);
    rest = Math.max(QUICK, ...left);
    if (rest <= QUICK || found.length === most) break;
    found.push({ ...regressOut(model, series, candidates[left.indexOf(rest)], times, rest), time: rest });
  }

  // Trying lines shortens the slowest time and lengthens the iteration: choose the time with the least product.
  const frequencies = (goal: number): number[] =>
    found.map(({ time }) => Math.max(0, Math.min(1, TRIES_A_DRAW * (1 / goal - 1 / time))));
  const price = (goal: number): number => goal * frequencies(goal).reduce((a, b) => a + b, TRIES_AN_ITERATION);
  const goal = found.reduce((best, { time }) => (price(time) < price(best) ? time : best), rest);
  const chosen = frequencies(goal);
  return found.flatMap(({ indices, deltas }, l) => (chosen[l] ? { indices, deltas, frequency: chosen[l] } : []));
}

/** Takes the target's part out of every series. The line leaves out the items whose slopes could all be noise. */
function regressOut({ owners }: Model, series: Float64Array[], target: number, times: number[], time: number): Line {
  const [mean, sd] = [meanOf(series[target]), Math.sqrt(varianceOf(series[target]))];
  const standard = series[target].map((value) => (value - mean) / sd);
  const count = standard.length;
  const unitOf = (index: number): number => ((owners[index] ?? SHARED) === SHARED ? -1 - index : owners[index]);
  const moved = new Set([unitOf(target)]);
  const slopes = series.map((values, index) => {
    let slope = 0;
    for (let s = 0; s < count; s++) slope += (values[s] * standard[s]) / (count - 1);
    const noise = (varianceOf(values) * Math.max(1, Math.min(time / 2, times[index]))) / count;
    if (slope * slope > 2 * Math.log(series.length) * noise) moved.add(unitOf(index));
    return slope;
  });
  const indices = Int32Array.from(series.keys()).filter((index) => moved.has(unitOf(index)));
  for (const index of indices) for (let s = 0; s < count; s++) series[index][s] -= slopes[index] * standard[s];
  return { indices, deltas: Float64Array.from(indices, (index) => slopes[index]) };
}
