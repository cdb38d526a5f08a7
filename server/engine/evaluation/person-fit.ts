import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import type { Matrix } from '../responses/coded.js';
import type { Stratum } from './strata.js';

/** lz is skewed in short tests: below this lie about 1 in 100 of those who follow the model. */
export const UNUSUAL = -2.5;

/** An estimate of exactly 0 must not make one answer infinitely surprising. */
const FLOOR = 1e-4;

/**
 * lz: the log-likelihood of an examinee's answers given their profile, less its expectation, over its standard
 * deviation. NaN where every answer is as likely as another.
 */
export function personFit(items: readonly FittedItem[], matrix: Matrix, strata: readonly Stratum[]): Float32Array {
  const tables = items.map((item) => item.groups.map((_, group) => surprises(item, group)));
  const table = new Float64Array(items.length * SLOTS * 2);
  const lz = new Float32Array(matrix.examinees).fill(NaN);
  for (const { profile, examinees } of strata) {
    items.forEach((item, j) => table.set(tables[j][item.groupOf(profile)], j * SLOTS * 2));
    standardise(matrix, examinees, table, lz);
  }
  return lz;
}

/** For each category, its log-probability less the mean one, and their variance. */
function surprises({ outcomes, groups, probabilities }: FittedItem, group: number): Float64Array {
  const width = probabilities.length / groups.length;
  const shares = probabilities.subarray(group * width, (group + 1) * width);
  const logs = shares.map((share) => Math.log(Math.max(share, FLOOR)));
  const mean = shares.reduce((sum, share, h) => sum + share * logs[h], 0);
  const variance = shares.reduce((sum, share, h) => sum + share * (logs[h] - mean) ** 2, 0);
  return Float64Array.from(outcomes.flatMap((outcome) => [logs[outcome] - mean, variance]));
}

function standardise({ items, codes }: Matrix, examinees: Int32Array, table: Float64Array, lz: Float32Array): void {
  for (let e = 0; e < examinees.length; e++) {
    const row = examinees[e] * items;
    let excess = 0;
    let variance = 0;
    for (let j = 0; j < items; j++) {
      const at = (j * SLOTS + (codes[row + j] & (SLOTS - 1))) * 2;
      excess += table[at];
      variance += table[at + 1];
    }
    if (variance > 1e-9) lz[examinees[e]] = excess / Math.sqrt(variance);
  }
}
