import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import { codingsFor, type NearestMethod } from '../estimation/nearest/costs.js';
import { describeLevel } from '../qmatrix/describe.js';
import { idealLevel } from '../qmatrix/levels.js';
import type { Mask } from '../qmatrix/mask.js';
import { analysedItems, labelsOf, type Test } from '../qmatrix/test.js';
import { DEFAULT_HIT_RATE, hitRateItem } from '../simulation/hit-rate.js';

/** In students: the weight of the usual hit rate against a group's own answers. */
const PRIOR_WEIGHT = 10;

export interface IdealItem extends FittedItem {
  /** For each group, the labels of its ideal options. */
  ideal: string[][];
}

/** The latent groups of mc-npc and npc, which are the ideal levels that some permitted profile has. */
export function idealItems(test: Test, method: NearestMethod): IdealItem[] {
  const codings = codingsFor(test, method);
  return analysedItems(test).map((item, j) => {
    const coding = codings[j];
    const levels = [...new Set(coding.vectors.map((vector) => idealLevel(coding, vector)))].sort((a, b) => a - b);
    const labels = labelsOf(item);
    const usual = hitRateItem(item, DEFAULT_HIT_RATE);
    const row = (profile: Mask): number[] =>
      [...usual.probabilities.subarray(usual.groupOf(profile) * labels.length)].slice(0, labels.length);
    return {
      outcomes: usual.outcomes,
      groups: levels.map((level) => describeLevel(coding, level, test.attributes)),
      groupOf: (profile) => levels.indexOf(idealLevel(coding, profile)),
      probabilities: Float64Array.from(levels.flatMap((level) => row(coding.vectors[level]))),
      ideal: levels.map((level) => labels.filter((_, h) => coding.levels[h] === level)),
    };
  });
}

/** Without a model, person fit is judged by what each group chose. */
export function asObserved(item: IdealItem, counts: Int32Array): FittedItem {
  const width = item.outcomes.length;
  const probabilities = item.probabilities.map((usual, at) => {
    const from = Math.floor(at / width) * SLOTS;
    const students = counts.subarray(from, from + width).reduce((a, b) => a + b);
    return (counts[from + (at % width)] + PRIOR_WEIGHT * usual) / (students + PRIOR_WEIGHT);
  });
  return { ...item, probabilities };
}
