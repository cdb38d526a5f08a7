// The priors of `map`, learnt from the test itself (empirical Bayes): values with one role are drawn toward how that
// role behaves over all items, as strongly as the items turn out to be alike.
import { curvatureOf, sumOver } from '../models/blocks.js';
import { TESTLET_SD, type LogitBlock, type Model, type SimplexBlock } from '../models/model.js';
import type { Prior } from '../models/update.js';

/** In answers: the weight of the plausible start against a role's pooled counts. */
const START_WEIGHT = 15;
/** In answers: a simplex's prior weighs at least this, and at most that for each of its cells. */
const LEAST_WEIGHT = 1;
const MOST_WEIGHT_A_CELL = 30;
/** The standard deviation of the logits in a role: what is assumed, as if from so many items, and the least allowed. */
const USUAL_SD = 0.8;
const USUAL_SD_ITEMS = 3;
const LEAST_SD = 0.35;
/** How far a role's mean may plausibly lie from the start. */
const MEAN_SD = 1.5;
/** A testlet's standard deviation is half-normal with this scale, so its mode can be 0. */
const TESTLET_SCALE = 2;
const SWEEPS = 6;

/** `counts` are those expected under `cells`, which `values` give. */
export function learnPrior(model: Model, values: Float64Array, cells: Float64Array, counts: Float64Array): Prior {
  const prior = { centre: new Float64Array(values.length), weight: new Float64Array(values.length) };
  const simplexes = model.blocks.filter((block) => block.kind === 'simplex');
  const logits = model.blocks.filter((block) => block.kind === 'logit');
  poolShares(model, simplexes, counts, prior.centre);
  weighShares(simplexes, counts, prior);
  if (logits.length) poolLogits(model, logits, values, cells, counts, prior);
  return prior;
}

/** The centre is the start with a factor for each role, found by iterative scaling. */
function poolShares(
  { start, roles, roleNames }: Model,
  blocks: SimplexBlock[],
  counts: Float64Array,
  centre: Float64Array,
): void {
  const factors = new Float64Array(roleNames.length).fill(1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const observed = new Float64Array(factors.length).fill(START_WEIGHT);
    const exposed = observed.slice();
    for (const { from, size, at } of blocks) {
      let total = 0;
      for (let i = from; i < from + size; i++) total += centre[i] = start[i] * factors[roles[i]];
      const answers = sumOver(counts, at, size);
      for (let i = from; i < from + size; i++) {
        centre[i] /= total;
        observed[roles[i]] += counts[at + i - from];
        exposed[roles[i]] += (answers * start[i]) / total;
      }
    }
    for (let role = 0; role < factors.length; role++) factors[role] = observed[role] / exposed[role];
  }
}

/** By moments: under a Dirichlet of weight w, n answers have a mean X² of df × (1 + (n − 1)/(1 + w)). */
function weighShares(blocks: SimplexBlock[], counts: Float64Array, { centre, weight }: Prior): void {
  const families = new Map<string, { excess: number; scale: number }>();
  for (const { from, size, at, family } of blocks) {
    if (!families.has(family)) families.set(family, { excess: 0, scale: 0 });
    const answers = sumOver(counts, at, size);
    if (answers <= 1) continue;
    const sums = families.get(family)!;
    let pearson = 0;
    for (let i = 0; i < size; i++)
      pearson += (counts[at + i] - answers * centre[from + i]) ** 2 / (answers * centre[from + i]);
    sums.excess += pearson - (size - 1);
    sums.scale += (size - 1) * (answers - 1);
  }
  for (const { from, size, family } of blocks) {
    const { excess, scale } = families.get(family)!;
    const learnt = excess > 0 ? scale / excess - 1 : Infinity;
    weight.fill(Math.max(LEAST_WEIGHT, Math.min(MOST_WEIGHT_A_CELL * size, learnt)), from, from + size);
  }
}

/** A normal random-effects model for each role, on each value's quadratic approximation to the likelihood. */
function poolLogits(
  model: Model,
  blocks: LogitBlock[],
  values: Float64Array,
  cells: Float64Array,
  counts: Float64Array,
  prior: Prior,
): void {
  const { start, roles, roleNames } = model;
  const byRole = roleNames.map((): { index: number; precision: number; pull: number }[] => []);
  for (const block of blocks) {
    const { gradient, information } = curvatureOf(block, cells, counts);
    for (let i = 0, index = block.from; i < block.size; i++, index++) {
      const precision = information.data[information.rows[i] + i];
      byRole[roles[index]].push({ index, precision, pull: precision * (values[index] - start[index]) + gradient[i] });
    }
  }
  byRole.forEach((members, role) => {
    let mean = 0;
    let variance = USUAL_SD ** 2;
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      let pulls = 0;
      let precisions = MEAN_SD ** -2;
      for (const { precision, pull } of members) {
        pulls += pull / (1 + precision * variance);
        precisions += precision / (1 + precision * variance);
      }
      mean = pulls / precisions;
      let squares = USUAL_SD_ITEMS * USUAL_SD ** 2;
      for (const { precision, pull } of members) {
        const spread = 1 / (precision + 1 / variance);
        squares += (spread * (pull - precision * mean)) ** 2 + spread;
      }
      variance = Math.max(LEAST_SD ** 2, squares / (members.length + USUAL_SD_ITEMS));
    }
    const isTestlet = roleNames[role] === TESTLET_SD;
    for (const { index } of members) {
      prior.centre[index] = isTestlet ? 0 : start[index] + mean;
      prior.weight[index] = isTestlet ? TESTLET_SCALE ** -2 : 1 / variance;
    }
  });
}
