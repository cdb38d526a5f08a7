import type { ItemModel, Model } from '../../models/model.js';
import { drawIndex, type Random } from '../../numeric/random.js';
import { NOT_KEY, type Matrix } from '../../responses/coded.js';
import { SLOTS } from '../classification.js';
import type { RowPosterior } from '../e-step.js';

const UNANSWERED = -1;
const ANY_WRONG = -2;
/** Items of a testlet whose probabilities can be multiplied without underflow. */
const SAFE_PRODUCT = 16;

export const drawClass = (random: Random, { classes, shares, count }: RowPosterior): number =>
  classes[drawIndex(random, shares, 0, count)];

/** Draws what is still unseen of one examinee whose class is known: testlet effects, and the option behind a blank. */
export class Completion {
  /** For each item: the first cell of the row that the examinee answers by, and their outcome, negative for none. */
  readonly rows: Int32Array;
  readonly outcomes: Int32Array;
  private readonly outcomeOf: Int8Array;
  private readonly rowsByClass: (Int32Array | undefined)[];
  private readonly testlets: { weights: Float64Array; items: number[]; strides: number[]; shares: Float64Array }[];

  constructor(
    private readonly model: Model,
    private readonly evidence: Matrix,
  ) {
    const { items } = model;
    this.rows = new Int32Array(items.length);
    this.outcomes = new Int32Array(items.length);
    this.outcomeOf = new Int8Array(items.length * SLOTS).fill(UNANSWERED);
    this.rowsByClass = Array.from(model.classes.member, () => undefined);
    this.testlets = model.testlets.map(({ weights }) => ({ weights, items: [], strides: [], shares: weights.slice() }));
    items.forEach(({ outcomes, wrong, testlet, groups, width }, j) => {
      this.outcomeOf.set(outcomes, j * SLOTS);
      if (wrong.length) this.outcomeOf[j * SLOTS + (NOT_KEY % SLOTS)] = wrong.length > 1 ? ANY_WRONG : wrong[0];
      if (testlet === undefined) return;
      this.testlets[testlet].items.push(j);
      this.testlets[testlet].strides.push(groups.length * width);
    });
  }

  /** Returns the log probability of the options that it drew for blanks, which is no part of the likelihood. */
  draw(examinee: number, latentClass: number, cells: Float64Array, random: Random): number {
    const { rows, outcomes, outcomeOf } = this;
    const { codes } = this.evidence;
    const own = this.rowsByClass[latentClass] ?? this.rowsOfClass(latentClass);
    let hasBlanks = false;
    for (let j = 0, code = examinee * rows.length; j < rows.length; j++) {
      rows[j] = own[j];
      if ((outcomes[j] = outcomeOf[j * SLOTS + (codes[code++] % SLOTS)]) === ANY_WRONG) hasBlanks = true;
    }
    for (let t = 0; t < this.testlets.length; t++) this.drawEffect(t, cells, random);
    return hasBlanks ? this.drawBlanks(cells, random) : 0;
  }

  private rowsOfClass(latentClass: number): Int32Array {
    const { items, classes } = this.model;
    const rowOf = ({ at, groupOf, width }: ItemModel): number => at + groupOf(classes.member[latentClass]) * width;
    return (this.rowsByClass[latentClass] = Int32Array.from(items, rowOf));
  }

  private drawEffect(testlet: number, cells: Float64Array, random: Random): void {
    const { rows, outcomes } = this;
    const { weights, items, strides, shares } = this.testlets[testlet];
    for (let q = 0; q < shares.length; q++) shares[q] = weights[q];
    for (let k = 0; k < items.length; k++) {
      const j = items[k];
      const stride = strides[k];
      if (outcomes[j] >= 0)
        for (let q = 0, cell = rows[j] + outcomes[j]; q < shares.length; q++, cell += stride) shares[q] *= cells[cell];
      else if (outcomes[j] === ANY_WRONG)
        for (let q = 0; q < shares.length; q++) shares[q] *= this.wrongShare(j, rows[j] + q * stride, cells);
      if (k % SAFE_PRODUCT === SAFE_PRODUCT - 1) normalise(shares);
    }
    const node = drawIndex(random, normalise(shares));
    for (let k = 0; k < items.length; k++) rows[items[k]] += node * strides[k];
  }

  private wrongShare(item: number, row: number, cells: Float64Array): number {
    return this.model.items[item].wrong.reduce((sum, outcome) => sum + cells[row + outcome], 0);
  }

  private drawBlanks(cells: Float64Array, random: Random): number {
    const { rows, outcomes } = this;
    let logProbability = 0;
    for (let j = 0; j < rows.length; j++) {
      if (outcomes[j] !== ANY_WRONG) continue;
      const { wrong } = this.model.items[j];
      const total = this.wrongShare(j, rows[j], cells);
      const shares = wrong.map((outcome) => cells[rows[j] + outcome] / total);
      const drawn = drawIndex(random, shares);
      outcomes[j] = wrong[drawn];
      logProbability += Math.log(shares[drawn]);
    }
    return logProbability;
  }
}

function normalise(shares: Float64Array): Float64Array {
  let total = 0;
  for (let q = 0; q < shares.length; q++) total += shares[q];
  for (let q = 0, scale = 1 / total; q < shares.length; q++) shares[q] *= scale;
  return shares;
}
