import { cellsOf, curvatureOf, sumOver } from '../models/blocks.js';
import type { Model } from '../models/model.js';
import type { Prior } from '../models/update.js';
import { envelopeOf, type Envelope } from '../numeric/envelope.js';
import { EStep } from './e-step.js';
import { addMissingInformation } from './missing-information.js';
import { spreadRows } from './spread.js';

/** Values in one dense panel: all of them, a single block, or a run of small blocks. */
const MOST_TOGETHER = 1_000;
const LARGEST_BLOCK = 300;
const USUAL_PANEL = 32;
/** The missing share of the information is taken from a sample of rows, as many as this much work allows. */
const WORK = 15_000_000;
const FEWEST_ROWS = 2_000;

/**
 * For each value, the first that it is taken together with. Past a size the matrix is cut into panels along its
 * diagonal: first the profiles from the items, then the items from each other, which costs little in a test so long.
 */
function panelsOf({ blocks, owners, classesAt, start }: Model): Int32Array {
  const first = new Int32Array(start.length);
  if (first.length <= MOST_TOGETHER) return first;
  let panel = 0;
  const last = blocks[blocks.length - 1];
  const shares = last.kind === 'simplex' && last.at === classesAt ? last : undefined;
  const itemsTogether = (shares?.from ?? first.length) <= MOST_TOGETHER;
  for (const block of blocks) {
    const { from, size } = block;
    if (block === shares || (!itemsTogether && from - panel >= USUAL_PANEL)) panel = from;
    for (let i = from; i < from + size; i++) {
      if (size > LARGEST_BLOCK && (block === shares || (!itemsTogether && owners[i] !== owners[i - 1]))) panel = i;
      first[i] = panel;
    }
  }
  return first;
}

function completeInformation(
  { blocks }: Model,
  cells: Float64Array,
  counts: Float64Array,
  first: Int32Array,
): Envelope {
  const matrix = envelopeOf(first);
  const { rows, data } = matrix;
  for (const block of blocks) {
    const { from, size } = block;
    if (block.kind === 'simplex') {
      for (let i = 0; i < size; i++) data[rows[from + i] + from + i] = counts[block.at + i] / cells[block.at + i] ** 2;
      continue;
    }
    const { information: own } = curvatureOf(block, cells, counts);
    for (let i = 0; i < size; i++)
      for (let j = Math.max(own.first[i], first[from + i] - from); j <= i; j++)
        data[rows[from + i] + from + j] = own.data[own.rows[i] + j];
  }
  return matrix;
}

const diagonalOf = ({ rows, data }: Envelope): Float64Array => Float64Array.from(rows, (row, i) => data[row + i]);

/** A simplex keeps its sum through a penalty this many times its own information. */
const STIFFNESS = 1e5;

export interface Information {
  /** The negative Hessian of the log posterior in the values, with each simplex that lies in one panel held to its sum. */
  matrix: Envelope;
  /** Its diagonal if nothing were missing. */
  complete: Float64Array;
}

/** `counts` are those expected at `values`. */
export function observedInformation(
  eStep: EStep,
  values: Float64Array,
  prior: Prior,
  counts: Float64Array,
): Information {
  const { model } = eStep;
  const cells = cellsOf(model, values);
  const first = panelsOf(model);
  const matrix = completeInformation(model, cells, counts, first);
  const { rows, data } = matrix;
  const complete = diagonalOf(matrix);

  const wanted = Math.max(FEWEST_ROWS, WORK / (model.classes.sizes.length + 10 * model.classesAt));
  const sample =
    eStep.evidence.examinees > 2 * wanted
      ? new EStep(model, spreadRows(eStep.evidence, Math.ceil(wanted)).matrix)
      : eStep;
  const missing = envelopeOf(first);
  addMissingInformation(sample, cells, missing);
  const inSample =
    sample === eStep ? complete : diagonalOf(completeInformation(model, cells, sample.expect(cells).counts, first));
  const scales = complete.map((all, i) => (inSample[i] > 0 ? Math.sqrt(all / inSample[i]) : 0));
  for (let i = 0; i < first.length; i++)
    for (let j = first[i]; j <= i; j++) data[rows[i] + j] -= scales[i] * scales[j] * missing.data[rows[i] + j];

  for (const block of model.blocks) {
    const { from, size } = block;
    const held = block.kind === 'simplex' && first[from + size - 1] <= from;
    const stiffness = held ? STIFFNESS * (1 + sumOver(counts, block.at, size) + prior.weight[from]) : 0;
    for (let i = from; i < from + size; i++) {
      const own = prior.weight[i] * (block.kind === 'simplex' ? prior.centre[i] / values[i] ** 2 : 1);
      complete[i] += own;
      data[rows[i] + i] += own;
      if (held) for (let j = from; j <= i; j++) data[rows[i] + j] += stiffness;
    }
  }
  return { matrix, complete };
}
