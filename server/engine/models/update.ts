import { factorise, solve } from '../numeric/envelope.js';
import { curvatureOf, fillLogits, LEAST_PROBABILITY } from './blocks.js';
import type { LogitBlock, Model, SimplexBlock } from './model.js';

/**
 * For each value. In a simplex, `weight × centre` is a count added to the cell: Dirichlet(1 + that).
 * In a logit block the value is normal about `centre`, with precision `weight`. No weight is no prior.
 */
export interface Prior {
  centre: Float64Array;
  weight: Float64Array;
}

export const noPrior = ({ start }: Model): Prior => ({ centre: start, weight: new Float64Array(start.length) });

/** Up to a constant. */
export function logPrior({ blocks }: Model, prior: Prior, values: Float64Array): number {
  const { centre, weight } = prior;
  let sum = 0;
  for (const block of blocks) {
    if (block.kind === 'logit') sum += logNormal(block, prior, values);
    else if (weight[block.from])
      for (let i = block.from; i < block.from + block.size; i++) sum += weight[i] * centre[i] * Math.log(values[i]);
  }
  return sum;
}

function logNormal({ from, size }: LogitBlock, { centre, weight }: Prior, values: Float64Array): number {
  let sum = 0;
  for (let i = from; i < from + size; i++) sum -= (weight[i] * (values[i] - centre[i]) ** 2) / 2;
  return sum;
}

/** The M-step: new values, and how much higher Σ count × log cell + log prior is there. The objective gains no less. */
export function updated(
  model: Model,
  prior: Prior,
  from: Float64Array,
  counts: Float64Array,
): { values: Float64Array; gain: number } {
  const values = from.slice();
  const cells = new Float64Array(counts.length);
  let gain = 0;
  for (const block of model.blocks)
    gain +=
      block.kind === 'simplex'
        ? updateSimplex(block, prior, values, counts)
        : updateLogits(block, model.lower, prior, values, counts, cells);
  return { values, gain };
}

function updateSimplex(
  { from, size, at }: SimplexBlock,
  { centre, weight }: Prior,
  values: Float64Array,
  counts: Float64Array,
): number {
  let total = 0;
  for (let i = 0; i < size; i++) total += counts[at + i] + weight[from + i] * centre[from + i];
  let gain = 0;
  for (let i = 0; i < size && total > LEAST_PROBABILITY; i++) {
    const count = counts[at + i] + weight[from + i] * centre[from + i];
    const share = Math.max(LEAST_PROBABILITY, count / total);
    gain += count * Math.log(share / Math.max(LEAST_PROBABILITY, values[from + i]));
    values[from + i] = share;
  }
  return gain;
}

/** Keeps a logit that has no maximum from running off: its steps die away near a probability of 1e-9. */
const RIDGE = 1e-7;
const LONGEST_STEP = 3;
const NEAR_BOUND = 1e-3;

/** One projected Newton step (Bertsekas 1982), halved until it gains. */
function updateLogits(
  block: LogitBlock,
  lower: Float64Array,
  prior: Prior,
  values: Float64Array,
  counts: Float64Array,
  cells: Float64Array,
): number {
  const { from, size } = block;
  const objective = (): number => fillLogits(block, values, cells, counts) + logNormal(block, prior, values);
  const before = objective();
  const { gradient: step, information } = curvatureOf(block, cells, counts);
  const { first, rows, data } = information;
  const held = new Uint8Array(size);
  const least = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    step[i] -= prior.weight[from + i] * (values[from + i] - prior.centre[from + i]);
    data[rows[i] + i] += prior.weight[from + i] + RIDGE;
    least[i] = 1e-12 * data[rows[i] + i];
    held[i] = +(step[i] < 0 && values[from + i] < lower[from + i] + NEAR_BOUND);
    for (let j = first[i]; j < i; j++) if (held[i] || held[j]) data[rows[i] + j] = 0;
  }
  factorise(information, least);
  solve(information, step);

  const origin = values.slice(from, from + size);
  let longest = LONGEST_STEP;
  for (let i = 0; i < size; i++) if (!held[i]) longest = Math.max(longest, Math.abs(step[i]));
  for (let length = LONGEST_STEP / longest, tries = 0; tries < 12; length /= 2, tries++) {
    for (let i = 0; i < size; i++) values[from + i] = Math.max(lower[from + i], origin[i] + length * step[i]);
    const gain = objective() - before;
    if (gain >= -1e-13 * Math.abs(before)) return gain;
  }
  values.set(origin, from);
  return 0;
}
