import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import type { Matrix } from '../responses/coded.js';
import { tableStarts, type Membership } from './membership.js';

/** lz is skewed in short tests: below this lie about 1 in 100 of those who follow the model. */
export const UNUSUAL = -2.5;

/** An estimate of exactly 0 must not make one answer infinitely surprising. */
const FLOOR = 1e-4;

/**
 * lz: the log-likelihood of an examinee's answers given their profile, less its expectation, over its standard
 * deviation. Null where every answer is as likely as another.
 */
export function personFit(
  items: readonly FittedItem[],
  { codes }: Matrix,
  { rows, groups }: Membership,
): (examinee: number) => number | null {
  const starts = tableStarts(items, 2 * SLOTS);
  const table = new Float32Array(starts[items.length]);
  items.forEach((item, j) =>
    item.groups.forEach((_, group) => table.set(surprises(item, group), starts[j] + group * 2 * SLOTS)),
  );
  const { length } = items;
  return (examinee) => {
    let excess = 0;
    let variance = 0;
    for (let j = 0, row = rows[examinee], from = examinee * length; j < length; j++) {
      const at = starts[j] + ((groups[row + j] << 6) | ((codes[from + j] & 31) << 1));
      excess += table[at];
      variance += table[at + 1];
    }
    return variance > 1e-9 ? excess / Math.sqrt(variance) : null;
  };
}

/** For each category, its log-probability less the mean one, and their variance. */
function surprises({ outcomes, groups, probabilities }: FittedItem, group: number): number[] {
  const width = probabilities.length / groups.length;
  const shares = probabilities.subarray(group * width, (group + 1) * width);
  const logs = shares.map((share) => Math.log(Math.max(share, FLOOR)));
  const mean = shares.reduce((sum, share, h) => sum + share * logs[h], 0);
  const variance = shares.reduce((sum, share, h) => sum + share * (logs[h] - mean) ** 2, 0);
  return outcomes.flatMap((outcome) => [logs[outcome] - mean, variance]);
}
