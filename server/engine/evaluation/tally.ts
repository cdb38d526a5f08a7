import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import type { Item } from '../qmatrix/test.js';
import type { Matrix } from '../responses/coded.js';
import { correlation, shareTable } from './scores.js';
import type { Stratum } from './strata.js';

export interface ItemTally {
  /** Latent group × slot: how many examinees classified into the group have that code. */
  counts: Int32Array;
  difficulty: number | null;
  discrimination: number | null;
}

/** For each item, the sums over examinees of: 1, rest, rest², score × rest, score, score². */
const SUMS = 6;

export function tallyItems(
  items: readonly Item[],
  groupings: readonly Pick<FittedItem, 'groups' | 'groupOf'>[],
  evidence: Matrix,
  strata: readonly Stratum[],
): ItemTally[] {
  let size = 0;
  const starts = groupings.map(({ groups }) => (size += groups.length * SLOTS) - groups.length * SLOTS);
  const counts = new Int32Array(size);
  const sums = new Float64Array(items.length * SUMS);
  const shares = shareTable(items);
  for (const { profile, examinees } of strata) {
    const offsets = Int32Array.from(groupings, (grouping, j) => starts[j] + grouping.groupOf(profile) * SLOTS);
    tallyStratum(evidence, examinees, shares, offsets, counts, sums);
  }

  return groupings.map(({ groups }, j) => {
    const own = counts.subarray(starts[j], starts[j] + groups.length * SLOTS);
    let scored = 0;
    let total = 0;
    own.forEach((count, at) => {
      const share = shares[j * SLOTS + (at % SLOTS)];
      if (share < 0) return;
      scored += count;
      total += count * share;
    });
    const [n, rest, restSquares, products, score, scoreSquares] = sums.subarray(j * SUMS);
    return {
      counts: own,
      difficulty: scored ? total / scored : null,
      discrimination: n < 3 ? null : correlation(n, score, rest, scoreSquares, restSquares, products),
    };
  });
}

/** The rest score is the mean over the other items answered, so that blanks do not pass for wrong answers. */
function tallyStratum(
  { items, codes }: Matrix,
  examinees: Int32Array,
  shares: Float64Array,
  offsets: Int32Array,
  counts: Int32Array,
  sums: Float64Array,
): void {
  const scores = new Float64Array(items);
  for (let e = 0; e < examinees.length; e++) {
    const row = examinees[e] * items;
    let others = -1;
    let total = 0;
    for (let j = 0; j < items; j++) {
      const slot = codes[row + j] & (SLOTS - 1);
      counts[offsets[j] + slot]++;
      const score = (scores[j] = shares[j * SLOTS + slot]);
      if (score < 0) continue;
      others++;
      total += score;
    }
    if (others < 1) continue;
    const each = 1 / others;
    for (let j = 0, at = 0; j < items; j++, at += SUMS) {
      const score = scores[j];
      if (score < 0) continue;
      const rest = (total - score) * each;
      sums[at]++;
      sums[at + 1] += rest;
      sums[at + 2] += rest * rest;
      sums[at + 3] += score * rest;
      sums[at + 4] += score;
      sums[at + 5] += score * score;
    }
  }
}
