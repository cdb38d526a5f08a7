// The one EM loop, with Anderson acceleration. An extrapolation that loses is dropped, so the objective never falls.
import { cellsOf, LEAST_PROBABILITY, sumOver } from '../models/blocks.js';
import type { Model } from '../models/model.js';
import { logPrior, updated, type Prior } from '../models/update.js';
import { Anderson } from '../numeric/anderson.js';
import type { Surface } from './e-step.js';

export interface Climb {
  values: Float64Array;
  /** Log-likelihood and log prior at the last point that was evaluated. `values` is one EM step further. */
  objective: number;
  converged: boolean;
}

export interface Stopping {
  /** In log-likelihood. */
  tolerance(): number;
  /** Asked before each E-step. */
  mayStep(): boolean;
}

const MEMORY = 8;
/** EM cannot leave a boundary, so an extrapolation keeps at least this share of the EM step's distance from one. */
const NEAREST = 0.2;

/**
 * A small step means little where the surface is flat. A climb that was long has shown that it is, so it ends only
 * when the last quarter of it has gained next to nothing too.
 */
function hasSettled(history: number[], step: number, tolerance: number): boolean {
  const window = history.length < 8 ? 0 : history.length >> 2;
  return step < tolerance / 2 && history[history.length - 1] - history[history.length - 1 - window] < 2 * tolerance;
}

export function climb(model: Model, prior: Prior, surface: Surface, from: Float64Array, stopping: Stopping): Climb {
  const anderson = new Anderson(MEMORY);
  const cells = model.constants.slice();
  const history: number[] = [];
  let values = from;
  let safe = from;
  let scales: Float64Array | undefined;
  const result = (converged: boolean): Climb => ({ values: safe, objective: history.at(-1) ?? -Infinity, converged });

  while (stopping.mayStep()) {
    const { logLikelihood, counts } = surface(cellsOf(model, values, cells));
    const objective = logLikelihood + logPrior(model, prior, values);
    if (values !== safe && !(objective >= history[history.length - 1])) {
      anderson.retreat();
      values = safe;
      continue;
    }
    history.push(objective);
    const step = updated(model, prior, values, counts);
    safe = step.values;
    if (hasSettled(history, step.gain, stopping.tolerance())) return result(true);
    scales ??= scalesOf(model, counts);
    const proposal = anderson.next(flattened(model, values, scales), flattened(model, safe, scales));
    values = proposal ? restored(model, proposal, scales, safe) : safe;
  }
  return result(false);
}

/** Roughly the root of each coordinate's information, so that distances mean likelihood. */
function scalesOf({ blocks, start }: Model, counts: Float64Array): Float64Array {
  const scales = new Float64Array(start.length);
  for (const block of blocks) {
    if (block.kind === 'simplex')
      scales.fill(4 * sumOver(counts, block.at, block.size), block.from, block.from + block.size);
    else
      for (const { at, offsets, columns } of block.rows) {
        const answers = sumOver(counts, at, offsets.length);
        for (let k = 0; k < columns.length; k++) scales[columns[k]] += answers / 5;
      }
  }
  return scales.map((information) => Math.sqrt(1 + information));
}

/** Probabilities become their roots, in which a share that is dying out moves like any other. */
function flattened({ blocks }: Model, values: Float64Array, scales: Float64Array): Float64Array {
  const point = new Float64Array(values.length);
  for (const { kind, from, size } of blocks)
    for (let i = from; i < from + size; i++)
      point[i] = scales[i] * (kind === 'simplex' ? Math.sqrt(values[i]) : values[i]);
  return point;
}

function restored(
  { blocks, lower }: Model,
  point: Float64Array,
  scales: Float64Array,
  safe: Float64Array,
): Float64Array {
  const values = new Float64Array(point.length);
  for (const { kind, from, size } of blocks) {
    let total = 0;
    for (let i = from; i < from + size; i++) {
      const value = point[i] / scales[i];
      const least = lower[i] === 0 ? NEAREST * safe[i] : lower[i];
      total += values[i] = Math.max(least, kind === 'simplex' ? value * Math.abs(value) : value);
    }
    if (kind === 'simplex')
      for (let i = from; i < from + size; i++) values[i] = Math.max(LEAST_PROBABILITY, values[i] / total);
  }
  return values;
}
