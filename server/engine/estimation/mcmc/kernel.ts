import type { ModelSettings } from '../../analysis/settings.js';
import type { CheckedItem } from '../../evaluation/posterior/predictive.js';
import { buildModel } from '../../models/build.js';
import type { Model } from '../../models/model.js';
import { randomStream } from '../../numeric/random.js';
import type { Kernel, Session } from '../../numeric/threads.js';
import { analysedItems, type Test } from '../../qmatrix/test.js';
import type { Matrix } from '../../responses/coded.js';
import { EStep } from '../e-step.js';
import { Sampler, type Leg, type Travelled } from './sampler.js';
import { outcomeScores, type Gain } from './orientation.js';
import { jointPrior } from './prior.js';
import { checker, replaySlice, type Slice } from './replay.js';

export interface Setup {
  test: Test;
  evidence: Matrix;
  settings: ModelSettings;
  unanswered: number[];
  /** Those that every draw must keep. */
  gains: Gain[];
}

export type Task = { leg: Leg } | { slice: Slice } | { check: Float64Array; keys: number[] };

export interface Output {
  travelled?: Travelled;
  /** Draw × discrepancy. */
  exceeded?: number[][];
}

export type Workers = Session<Task, Output>;

export function checkedItems(test: Test, model: Model): CheckedItem[] {
  const scores = outcomeScores(test, model);
  return analysedItems(test).map(({ testlet }, j) => ({ scores: scores[j], testlet }));
}

export const mcmcKernel: Kernel<Setup, Task, Output> = {
  name: 'mcmc',
  create({ test, evidence, settings, unanswered, gains }) {
    const model = buildModel(test, settings, { unanswered });
    const eStep = new EStep(model, evidence);
    const sampler = new Sampler(eStep, jointPrior(model, settings), gains);
    let check: ReturnType<typeof checker> | undefined;
    return (task) => {
      if ('leg' in task) return { travelled: sampler.travel(task.leg) };
      if ('check' in task)
        return {
          exceeded: (check ??= checker(eStep, checkedItems(test, model)))(task.check, randomStream(...task.keys)),
        };
      replaySlice(eStep, test.attributes.length, task.slice);
      return {};
    };
  },
};
