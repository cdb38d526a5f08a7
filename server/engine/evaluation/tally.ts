import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import { overRows, type Span } from '../numeric/rows.js';
import type { Context, Kernel } from '../numeric/threads.js';
import type { Matrix } from '../responses/coded.js';
import type { Membership } from './membership.js';
import { correlation } from './scores.js';

/** Discrimination is taken on an even scatter of about this many examinees, which leaves it an error under 0.004. */
const ENOUGH = 100_000;
/** For each item, the sums over examinees of: 1, rest, rest², score × rest, score, score². */
const SUMS = 6;

interface Job extends Matrix, Membership {}

export const tallyKernel: Kernel<Job, Span, Int32Array> = {
  name: 'tally',
  create: (job) => (span) => count(job, ...span),
};

/** For each item, latent group × slot: how many examinees classified into the group have that code. */
export function tallyGroups(
  grouped: readonly FittedItem[],
  { examinees, items, codes }: Matrix,
  membership: Membership,
  context: Context,
): Int32Array[] {
  const { starts } = membership;
  const job = { examinees, items, codes, ...membership };
  const [counts, ...others] = overRows(
    tallyKernel,
    job,
    { rows: examinees, work: items, message: 'Counting' },
    context,
  );
  for (const other of others) for (let at = 0; at < counts.length; at++) counts[at] += other[at];
  return grouped.map((_, j) => counts.subarray(starts[j], starts[j + 1]));
}

/** Four codes to a step, which is three times as fast as one. */
function count({ items, codes, rows, places, starts }: Job, from: number, to: number): Int32Array {
  const counts = new Int32Array(starts[items]);
  const words = new DataView(codes.buffer, codes.byteOffset);
  for (let i = from; i < to; i++) {
    let at = i * items;
    let place = rows[i];
    const end = place + items;
    for (; place + 3 < end; place += 4, at += 4) {
      const word = words.getInt32(at, true);
      counts[places[place] | (word & 31)]++;
      counts[places[place + 1] | ((word >> 8) & 31)]++;
      counts[places[place + 2] | ((word >> 16) & 31)]++;
      counts[places[place + 3] | ((word >> 24) & 31)]++;
    }
    for (; place < end; place++) counts[places[place] | (codes[at++] & 31)]++;
  }
  return counts;
}

/**
 * The correlation of each item's score with the mean score on the other items answered, so that blanks do not pass
 * for wrong answers. `shares` is a `shareTable`.
 */
export function discriminations(
  { examinees, items, codes }: Matrix,
  { rows }: Membership,
  shares: Float64Array,
): (number | null)[] {
  const sums = new Float64Array(items * SUMS);
  const scores = new Float64Array(items);
  for (let i = 0; i < examinees; i++) {
    // Multiples of the golden ratio fall in step with no pattern in the file.
    if (!rows[i] || ((Math.imul(i, 0x9e3779b1) >>> 0) / 2 ** 32) * examinees >= ENOUGH) continue;
    let others = -1;
    let total = 0;
    for (let j = 0; j < items; j++) {
      const score = (scores[j] = shares[j * SLOTS + (codes[i * items + j] & 31)]);
      if (score < 0) continue;
      others++;
      total += score;
    }
    for (let j = 0, at = 0; j < items && others > 0; j++, at += SUMS) {
      const score = scores[j];
      if (score < 0) continue;
      const rest = (total - score) / others;
      sums[at]++;
      sums[at + 1] += rest;
      sums[at + 2] += rest * rest;
      sums[at + 3] += score * rest;
      sums[at + 4] += score;
      sums[at + 5] += score * score;
    }
  }
  return Array.from({ length: items }, (_, j) => {
    const [n, rest, restSquares, products, score, scoreSquares] = sums.subarray(j * SUMS);
    return n < 3 ? null : correlation(n, score, rest, scoreSquares, restSquares, products);
  });
}
