import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { randomNormal } from 'd3-random';
import type { Random } from '../numeric/random.js';
import { membersOf } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import type { Attribute } from '../qmatrix/test.js';

/** Attributes as thresholds on normal traits with one correlation between each two. */
export interface Thresholds {
  correlation: number;
  /** The share who pass each attribute's threshold. */
  mastery: readonly number[];
}

/** Whoever lacks a prerequisite lacks what needs it. */
export function drawCorrelated(
  attributes: readonly Attribute[],
  { correlation, mastery }: Thresholds,
  examinees: number,
  random: Random,
): Int32Array {
  const normal = randomNormal.source(random)();
  const thresholds = mastery.map((share) => normalQuantile(1 - share, 0, 1));
  const needed = attributes.map((_, k) => closure(1 << k, attributes));
  return new Int32Array(examinees).map(() => {
    const common = Math.sqrt(correlation) * normal();
    const passed = thresholds.reduce(
      (mask, threshold, k) => mask | (+(common + Math.sqrt(1 - correlation) * normal() >= threshold) << k),
      0,
    );
    return membersOf(passed).reduce((profile, k) => (needed[k] & ~passed ? profile : profile | (1 << k)), 0);
  });
}
