// Hands the replay of the draws to the threads, and gathers what it finds.
import type { Sampling } from '../../analysis/result.js';
import type { Pointwise } from '../../evaluation/posterior/leave-one-out.js';
import { meanOf } from '../../evaluation/posterior/moments.js';
import { checkNames } from '../../evaluation/posterior/predictive.js';
import type { Context } from '../../numeric/threads.js';
import type { EStep } from '../e-step.js';
import { emptyColumns, type Columns } from '../e-step/classify.js';
import { evenly, type Kept } from './kept.js';
import { checkedItems, type Setup, type Workers } from './kernel.js';
import { sliceSize } from './replay.js';
import { affordable } from './tuning.js';

export interface Replayed {
  classification: Columns;
  /** 0 for someone who answered nothing. */
  pointwise: Pointwise;
  /** How many draws those come from. */
  draws: number;
  checks: Sampling['checks'];
}

/** Spread evenly over the run, the fewest are enough for mastery. LOO's heavy tails gain from more, where they are cheap. */
const REPLAYED = { least: 1_000, most: 4_000, nanoseconds: 5e8 };
const CHECKED = 400;
const CHECKS_A_TASK = 50;
/** No chain has this number, so its random streams are the checks' own. */
const CHECK_STREAM = -1;

const sharedNumbers = (length: number): Float64Array => new Float64Array(new SharedArrayBuffer(8 * length));

export function replay(
  { test, evidence, settings }: Setup,
  eStep: EStep,
  kept: Kept,
  workers: Workers,
  context: Context,
): Replayed {
  const { model } = eStep;
  const size = Math.max(1, model.start.length);
  function packed(draws: Float64Array[]): Float64Array {
    const values = sharedNumbers(draws.length * size);
    draws.forEach((draw, s) => values.set(draw.subarray(0, size), s * size));
    return values;
  }
  function telling(message: string, tasks: number): () => void {
    let done = 0;
    context.progress({ message, fraction: 0 });
    return () => context.progress({ message, fraction: ++done / tasks });
  }

  const { examinees } = evidence;
  const chosen = evenly(kept.chains.flat(), affordable(eStep, REPLAYED));
  const classification = emptyColumns(examinees, test.attributes.length);
  const [fitted, waic, loo, paretoK] = [0, 1, 2, 3].map(() => sharedNumbers(examinees));
  const common = { draws: packed(chosen), classification, pointwise: { fitted, waic, loo, paretoK } };
  const step = sliceSize(model, chosen.length);
  const slices = Array.from({ length: Math.ceil(examinees / step) }, (_, n) => ({
    slice: { ...common, from: n * step, to: Math.min(examinees, (n + 1) * step) },
  }));
  const checked = evenly(chosen, CHECKED);
  const batches = Array.from({ length: Math.ceil(checked.length / CHECKS_A_TASK) }, (_, n) => ({
    check: packed(checked.slice(n * CHECKS_A_TASK, (n + 1) * CHECKS_A_TASK)),
    keys: [settings.seed, CHECK_STREAM, n],
  }));

  const tasks = [...slices, ...batches];
  const outputs = workers.map(tasks, telling('Classifying, and checking the fit', tasks.length));
  const exceeded = outputs.flatMap((output) => output.exceeded ?? []);
  const checks = checkNames(checkedItems(test, model)).flatMap((check, d) => {
    const outcomes = Float64Array.from(exceeded, (draw) => draw[d]).filter((outcome) => outcome >= 0);
    return outcomes.length ? { ...check, p: meanOf(outcomes) } : [];
  });
  return { classification, pointwise: common.pointwise, draws: chosen.length, checks };
}
