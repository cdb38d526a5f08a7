import { envelopeOf, type Envelope } from '../numeric/envelope.js';
import type { Block, LogitBlock, LogitRow, Model } from './model.js';

/** The least that a probability counts for, so that no answer is impossible. */
export const LEAST_PROBABILITY = 1e-12;

export function sumOver(numbers: Float64Array, from: number, count: number): number {
  let sum = 0;
  for (let i = from; i < from + count; i++) sum += numbers[i];
  return sum;
}

/** Writes the row's probabilities, and returns the log-likelihood of its counts, if it is given any. */
function fillRow(
  { at, offsets, columns, design }: LogitRow,
  values: Float64Array,
  cells: Float64Array,
  counts?: Float64Array,
): number {
  const width = offsets.length;
  let largest = -Infinity;
  for (let h = 0, d = 0; h < width; h++) {
    let logit = offsets[h];
    for (let k = 0; k < columns.length; k++) logit += design[d++] * values[columns[k]];
    cells[at + h] = logit;
    if (logit > largest) largest = logit;
  }
  let total = 0;
  let logLikelihood = 0;
  for (let cell = at; cell < at + width; cell++) {
    const logit = cells[cell] - largest;
    if (counts) logLikelihood += counts[cell] * logit;
    total += cells[cell] = logit ? Math.exp(logit) : 1;
  }
  for (let cell = at; cell < at + width; cell++) cells[cell] /= total;
  return counts ? logLikelihood - sumOver(counts, at, width) * Math.log(total) : 0;
}

/** Writes a logit block's cells. With counts, it returns Σ count × log cell over them. */
export function fillLogits(
  { rows }: LogitBlock,
  values: Float64Array,
  cells: Float64Array,
  counts?: Float64Array,
): number {
  let logLikelihood = 0;
  for (let r = 0; r < rows.length; r++) logLikelihood += fillRow(rows[r], values, cells, counts);
  return logLikelihood;
}

function fillBlock(block: Block, values: Float64Array, cells: Float64Array): void {
  if (block.kind === 'logit') fillLogits(block, values, cells);
  else for (let i = 0; i < block.size; i++) cells[block.at + i] = values[block.from + i];
}

/** The probabilities that the values give. `cells` must hold the model's constants. */
export function cellsOf(
  model: Model,
  values: Float64Array,
  cells: Float64Array = model.constants.slice(),
): Float64Array {
  for (const block of model.blocks) fillBlock(block, values, cells);
  return cells;
}

/** The mean of a column of the design. The derivative of log cell h in that value is the design at h less this. */
export function meanDesign({ at, offsets, columns, design }: LogitRow, column: number, cells: Float64Array): number {
  let mean = 0;
  for (let h = 0; h < offsets.length; h++) mean += cells[at + h] * design[h * columns.length + column];
  return mean;
}

/** The gradient and the negative Hessian of Σ count × log cell, in the block's values. */
export interface Curvature {
  gradient: Float64Array;
  information: Envelope;
}

const shapes = new WeakMap<LogitBlock, Int32Array>();

function shapeOf(block: LogitBlock): Int32Array {
  let first = shapes.get(block);
  if (first) return first;
  first = new Int32Array(block.size).map((_, i) => i);
  for (const { columns } of block.rows)
    for (const column of columns)
      first[column - block.from] = Math.min(first[column - block.from], columns[0] - block.from);
  shapes.set(block, first);
  return first;
}

export function curvatureOf(block: LogitBlock, cells: Float64Array, counts: Float64Array): Curvature {
  const curvature = { gradient: new Float64Array(block.size), information: envelopeOf(shapeOf(block)) };
  const means = new Float64Array(block.size);
  for (let r = 0; r < block.rows.length; r++) addRow(block.rows[r], block.from, cells, counts, means, curvature);
  return curvature;
}

function addRow(
  row: LogitRow,
  from: number,
  cells: Float64Array,
  counts: Float64Array,
  means: Float64Array,
  { gradient, information }: Curvature,
): void {
  const { at, offsets, columns, design } = row;
  const { rows, data } = information;
  const total = sumOver(counts, at, offsets.length);
  if (!total) return;
  for (let k = 0; k < columns.length; k++) means[k] = meanDesign(row, k, cells);
  for (let h = 0, d = 0; h < offsets.length; h++, d += columns.length)
    for (let k = 0; k < columns.length; k++) {
      const slope = design[d + k] - means[k];
      gradient[columns[k] - from] += counts[at + h] * slope;
      const weight = total * cells[at + h] * slope;
      const line = rows[columns[k] - from] - from;
      for (let l = 0; l <= k; l++) data[line + columns[l]] += weight * (design[d + l] - means[l]);
    }
}
