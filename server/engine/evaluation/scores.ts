import { SLOTS } from '../estimation/classification.js';
import type { Item, Test } from '../qmatrix/test.js';
import { BLANK } from '../responses/coded.js';

/** 1 for a key and 0 for a distractor; on a scale, the category's place from 0. */
export const scoresOf = (item: Item): number[] =>
  item.kind === 'choice' ? item.options.map((option) => +option.key) : [...item.scale.labels.keys()];

/** By item and slot: the score as a share of the top one, or -1 where the code says nothing. */
export function shareTable(items: readonly Item[], blanks: Test['blanks']): Float64Array {
  const table = new Float64Array(items.length * SLOTS).fill(-1);
  items.forEach((item, j) => {
    const scores = scoresOf(item);
    const top = Math.max(...scores);
    table.set(
      scores.map((score) => score / top),
      j * SLOTS,
    );
    if (blanks === 'wrong') table[j * SLOTS + (BLANK % SLOTS)] = 0;
  });
  return table;
}

/** Pearson's r from sums, or null where either side is constant. */
export function correlation(n: number, x: number, y: number, xx: number, yy: number, xy: number): number | null {
  const [spreadX, spreadY] = [xx - (x * x) / n, yy - (y * y) / n];
  if (!(spreadX > 1e-9 * n && spreadY > 1e-9 * n)) return null;
  return Math.max(-1, Math.min(1, (xy - (x * y) / n) / Math.sqrt(spreadX * spreadY)));
}
