// What is wanted of every examinee is worked out afterwards from the kept parameters, a slice of examinees at a time,
// so nothing of the size draws × examinees is ever held.
import { leaveOneOut, type Pointwise } from '../../evaluation/posterior/leave-one-out.js';
import { PredictiveCheck, type CheckedItem } from '../../evaluation/posterior/predictive.js';
import { cellsOf } from '../../models/blocks.js';
import type { Model } from '../../models/model.js';
import type { Random } from '../../numeric/random.js';
import { sharedBytes, type Matrix } from '../../responses/coded.js';
import { EStep } from '../e-step.js';
import { classifier, type Columns } from '../e-step/classify.js';
import { Completion, drawClass } from './completion.js';

/** Numbers that a thread holds for its slice: 32 MB. */
const MOST_HELD = 2 ** 22;
const MOST_SLICE = 1_024;
/** Answers that the predictive checks read. */
const MOST_CHECKED = 150_000;

/** Examinees `from` to `to`, whose rows of the columns it fills. All its arrays are in shared memory. */
export interface Slice {
  from: number;
  to: number;
  draws: Float64Array;
  classification: Columns;
  pointwise: Pointwise;
}

export const sliceSize = ({ classes }: Model, draws: number): number =>
  Math.min(MOST_SLICE, Math.floor(MOST_HELD / (draws + classes.sizes.length)));

/** The values of each draw, which lie end to end. */
function* cellsOfEach(model: Model, draws: Float64Array): Generator<Float64Array> {
  const cells = model.constants.slice();
  const size = Math.max(1, model.start.length);
  for (let at = 0; at < draws.length; at += size) yield cellsOf(model, draws.subarray(at, at + size), cells);
}

export function replaySlice({ model, evidence }: EStep, attributes: number, slice: Slice): void {
  const { from, to, draws, classification, pointwise } = slice;
  const { items, codes } = evidence;
  const eStep = new EStep(model, { examinees: to - from, items, codes: codes.subarray(from * items, to * items) });
  const count = draws.length / Math.max(1, model.start.length);
  const classes = Int32Array.from(model.classes.sizes.keys());
  const logLikelihoods = new Float64Array((to - from) * count).fill(NaN);
  const sums = new Float64Array((to - from) * classes.length);

  let draw = 0;
  for (const cells of cellsOfEach(model, draws)) {
    eStep.visit(cells, (row, posterior) => {
      logLikelihoods[row * count + draw] = posterior.logLikelihood;
      for (let n = 0; n < posterior.count; n++)
        sums[row * classes.length + posterior.classes[n]] += posterior.shares[n];
    });
    draw++;
  }

  const classify = classifier(model.classes, attributes);
  for (let row = 0; row < to - from; row++) {
    if (Number.isNaN(logLikelihoods[row * count])) continue;
    const shares = sums.subarray(row * classes.length, (row + 1) * classes.length).map((sum) => sum / count);
    classify({ classes, shares, count: classes.length }, from + row, classification);
    const figures = leaveOneOut(logLikelihoods.subarray(row * count, (row + 1) * count));
    for (const name of Object.keys(figures) as (keyof Pointwise)[]) pointwise[name][from + row] = figures[name];
  }
}

/** Runs `PredictiveCheck` under draws, on evenly spaced examinees where there are very many. */
export function checker(
  { model, evidence }: EStep,
  items: CheckedItem[],
): (draws: Float64Array, random: Random) => number[][] {
  const examinees = Math.min(evidence.examinees, Math.ceil(MOST_CHECKED / items.length));
  const sample: Matrix = { examinees, items: items.length, codes: sharedBytes(examinees * items.length) };
  for (let i = 0; i < examinees; i++) {
    const at = Math.floor((i * evidence.examinees) / examinees) * items.length;
    sample.codes.set(evidence.codes.subarray(at, at + items.length), i * items.length);
  }
  const eStep = new EStep(model, sample);
  const completion = new Completion(model, sample);
  const check = new PredictiveCheck(items);
  return (draws, random) =>
    Array.from(cellsOfEach(model, draws), (cells) => {
      eStep.visit(cells, (row, posterior) => {
        completion.draw(row, drawClass(random, posterior), cells, random);
        check.add(completion, cells, random);
      });
      return check.finish();
    });
}
