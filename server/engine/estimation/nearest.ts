import { overRows, sharedColumn, type Span } from '../numeric/rows.js';
import { quietly, type Context, type Kernel } from '../numeric/threads.js';
import { completenessOf, hiddenAttributes } from '../qmatrix/completeness.js';
import { compareBits, type Mask } from '../qmatrix/mask.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import type { Test } from '../qmatrix/test.js';
import { ABSENT, type Matrix } from '../responses/coded.js';
import { NO_PROFILE, SEVERAL, type Classification } from './classification.js';
import { costsOf, type Costs, type NearestMethod } from './nearest/costs.js';
import { planOf, WORDS, type Plan } from './nearest/plan.js';
import { Search } from './nearest/search.js';
import { central } from './nearest/ties.js';

interface Job extends Pick<Classification, 'profiles' | 'mastery' | 'undetermined'> {
  plan: Plan;
  costs: Costs;
  matrix: Matrix;
  attributes: number;
  hidden: Int32Array;
  distances: Float64Array;
  rivals: Int32Array;
  rows: Int32Array;
}

export const nearestKernel: Kernel<Job, Span, void> = {
  name: 'nearest',
  create(job) {
    const search = new Search(job.plan, job.costs, job.matrix);
    return ([from, to]) => classifyRows(job, search, from, to);
  },
};

/** mc-npc and npc: each examinee's nearest permitted profiles, by exact distances. */
export function classifyNearest(
  test: Test,
  evidence: Matrix,
  method: NearestMethod,
  context: Context = quietly,
): Classification {
  const { examinees, items, codes } = evidence;
  const attributes = test.attributes.length;
  const costs = costsOf(test, method);
  const plan = planOf(costs, fittableProfiles(test.attributes), examinees, test.blanks === 'wrong');
  const work = (plan.columns.length / 2 + plan.additions.length / 2 + plan.tiles.length / 3) * WORDS;
  const memory = (bytes: number): SharedArrayBuffer => sharedColumn(examinees, bytes);
  const job: Job = {
    plan,
    costs,
    matrix: { examinees, items, codes },
    attributes,
    hidden: hiddenAttributes(completenessOf(costs.codings, test.attributes)),
    profiles: new Int32Array(memory(4)),
    undetermined: new Int32Array(memory(4)),
    mastery: new Float32Array(memory(4 * attributes)),
    distances: new Float64Array(memory(8)),
    rivals: new Int32Array(memory(4)),
    rows: new Int32Array(memory(4)),
  };
  overRows(nearestKernel, job, { rows: examinees, work, message: 'Classifying' }, context);

  const { profiles, mastery, undetermined, distances, rivals, rows } = job;
  const search = new Search(plan, costs, job.matrix);
  // Ties can run to every profile, so more than two are found again on demand rather than kept.
  function tied(examinee: number): Mask[] {
    const profile = profiles[examinee];
    const rival = profile ^ rivals[examinee];
    if (!rivals[examinee]) return profile === NO_PROFILE ? [] : [profile];
    if (rivals[examinee] !== SEVERAL) return compareBits(profile, rival) < 0 ? [profile, rival] : [rival, profile];
    search.run(examinee);
    const found: Mask[] = [];
    for (let t = 0; t < search.count; t++) found.push(search.tied[t]);
    return found.sort(compareBits);
  }
  return { profiles, mastery, undetermined, nearest: { distances, rivals, rows, tied } };
}

function classifyRows(job: Job, search: Search, from: number, to: number): void {
  const { attributes, profiles, mastery, undetermined, distances, rivals, rows, hidden } = job;
  const holders = new Int32Array(attributes);
  // The rows of `mastery` stand together, since memory that is never touched costs nothing.
  for (let examinee = from, row = from; examinee < to; examinee++) {
    search.run(examinee);
    const { tied, count, distance } = search;
    if (distance === 0 && silent(job.matrix, examinee)) {
      profiles[examinee] = NO_PROFILE;
      continue;
    }
    let profile = tied[0];
    if (count > 1) {
      profile = central(tied, count, holders);
      for (let k = 0; k < attributes; k++) mastery[row * attributes + k] = holders[k] / count;
      rows[examinee] = row++;
      undetermined[examinee] = hidden[profile];
      rivals[examinee] = count > 2 ? SEVERAL : tied[0] ^ tied[1];
    }
    profiles[examinee] = profile;
    distances[examinee] = distance;
  }
}

function silent({ items, codes }: Matrix, examinee: number): boolean {
  for (let at = examinee * items, end = at + items; at < end; at++) if (codes[at] < ABSENT) return false;
  return true;
}
