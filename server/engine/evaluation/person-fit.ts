import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import { overRows, sharedColumn, type Span } from '../numeric/rows.js';
import type { Context, Kernel } from '../numeric/threads.js';
import { ABSENT, type Matrix } from '../responses/coded.js';
import type { Membership } from './membership.js';

/** lz is skewed in short tests: below this lie about 1 in 100 of those who follow the model. */
export const UNUSUAL = -2.5;

/** The least probability of a score. At exactly 0 the score would be infinitely surprising, and have no variance. */
const FLOOR = 1e-4;
/** With no more variance than this, no answer could surprise. */
const FLAT = 1e-9;

/** By examinee. */
export interface PersonFit {
  /**
   * The log-likelihood of the scores given the profile, less its expectation, over its standard deviation.
   * NaN where every answer is as likely as another.
   */
  lz: Float32Array;
  /** How many items they answered, and how many their file did not have. */
  answered: Uint16Array;
  absent: Uint16Array;
}

export interface Judge {
  /** Worked out at the first call, since a summary needs none of it. */
  persons: () => PersonFit;
  /** How many examinees answered something, and yet have no lz. */
  unjudged: number;
}

interface Job extends Matrix, Membership, PersonFit {
  /** For each of the membership's slots, the pair that `surprises` gives. Zeros for a code that says nothing. */
  table: Float32Array;
}

export const personFitKernel: Kernel<Job, Span, void> = {
  name: 'person-fit',
  create: (job) => (span) => standardise(job, ...span),
};

export function judgeOf(
  grouped: readonly FittedItem[],
  scores: number[][],
  matrix: Matrix,
  membership: Membership,
  context: Context,
): Judge {
  const { starts } = membership;
  const table = new Float32Array(2 * starts[matrix.items]);
  let anyFlat = false;
  grouped.forEach((item, j) =>
    item.groups.forEach((_, group) => {
      const at = 2 * (starts[j] + group * SLOTS);
      table.set(surprises(item, scores[j], group), at);
      anyFlat ||= table[at + 1] <= FLAT;
    }),
  );
  let found: PersonFit | undefined;
  const persons = (): PersonFit => (found ??= personFit(matrix, membership, table, context));
  const count = ({ lz, answered }: PersonFit): number =>
    lz.reduce((sum, value, i) => sum + +(answered[i] > 0 && Number.isNaN(value)), 0);
  return { persons, unjudged: anyFlat ? count(persons()) : 0 };
}

function personFit(
  { examinees, items, codes }: Matrix,
  membership: Membership,
  table: Float32Array,
  context: Context,
): PersonFit {
  const found = {
    lz: new Float32Array(sharedColumn(examinees, 4)),
    answered: new Uint16Array(sharedColumn(examinees, 2)),
    absent: new Uint16Array(sharedColumn(examinees, 2)),
  };
  const job = { examinees, items, codes, ...membership, ...found, table };
  overRows(personFitKernel, job, { rows: examinees, work: items, message: 'Person fit' }, context);
  return found;
}

function standardise({ items, codes, rows, places, table, lz, answered, absent }: Job, from: number, to: number): void {
  const words = new DataView(codes.buffer, codes.byteOffset);
  for (let i = from; i < to; i++) {
    let excess = 0;
    let variance = 0;
    let seen = 0;
    let at = i * items;
    let place = rows[i];
    const end = place + items;
    for (; place + 3 < end; place += 4, at += 4) {
      const word = words.getInt32(at, true);
      const a = (places[place] | (word & 31)) << 1;
      const b = (places[place + 1] | ((word >> 8) & 31)) << 1;
      const c = (places[place + 2] | ((word >> 16) & 31)) << 1;
      const d = (places[place + 3] | ((word >> 24) & 31)) << 1;
      excess += table[a] + table[b] + (table[c] + table[d]);
      variance += table[a | 1] + table[b | 1] + (table[c | 1] + table[d | 1]);
      seen |= word;
    }
    for (; place < end; place++, at++) {
      const a = (places[place] | (codes[at] & 31)) << 1;
      excess += table[a];
      variance += table[a | 1];
      seen |= codes[at];
    }
    lz[i] = variance > FLAT ? excess / Math.sqrt(variance) : NaN;
    answered[i] = items;
    // Only a code that is no answer has its top bit set.
    if (!(seen & 0x80808080)) continue;
    for (at = i * items; at < (i + 1) * items; at++) {
      if (codes[at] >= ABSENT) answered[i]--;
      if (codes[at] === ABSENT) absent[i]++;
    }
  }
}

/**
 * For each category, its score's log-probability less the mean one, and their variance. Options would not do: to a
 * group that guesses all are alike, so one of its members could get every hard item right and surprise nobody.
 */
function surprises({ outcomes, groups, probabilities }: FittedItem, scores: number[], group: number): number[] {
  const width = probabilities.length / groups.length;
  const shares = new Float64Array(scores.length + 1);
  for (let h = 0; h < width; h++) shares[scores[outcomes.indexOf(h)]] += probabilities[group * width + h];
  for (const score of scores) shares[score] = Math.max(shares[score], FLOOR);
  const total = shares.reduce((sum, share) => sum + share);
  const logs = shares.map((share) => (share ? Math.log(share) : 0));
  const mean = shares.reduce((sum, share, score) => sum + share * logs[score], 0) / total;
  const variance = shares.reduce((sum, share, score) => sum + share * (logs[score] - mean) ** 2, 0) / total;
  return scores.flatMap((score) => [logs[score] - mean, variance]);
}
