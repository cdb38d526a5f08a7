import { cellsOf } from '../models/blocks.js';
import { SHARED, type Model } from '../models/model.js';
import type { Random } from '../numeric/random.js';
import { membersOf } from '../qmatrix/mask.js';
import type { EStep } from './e-step.js';

/** How far a logit, or the logarithm of a probability, strays either way. */
const SCATTER = 1.5;

/** A climb of more E-steps than this has crossed flat ground. */
const SLOW = 150;
/** In rows × (classes + items): a job so small that starts cost nothing, and one so large that one has to do. */
const TINY_WORK = 20_000;
const MOST_WORK = 2_000_000;
/** The same, times the E-steps of all starts so far. */
const MOST_SPENT = 60_000_000;

/** `confirmed` says that two starts have led to the best maximum. */
export function mayStartAgain({ model, evidence }: EStep, iterations: number, confirmed: boolean): boolean {
  const work = evidence.examinees * (model.classes.sizes.length + model.items.length);
  return work < TINY_WORK || (!confirmed && work < MOST_WORK && work * iterations < MOST_SPENT);
}

/**
 * Other maxima turn up where the climb was slow, and where a small sample has put probabilities at 0, from which EM
 * never returns. Under the priors of `map` the second cannot happen.
 */
export function mayHaveOtherModes({ model, evidence }: EStep, values: Float64Array, iterations: number): boolean {
  if (iterations > SLOW) return true;
  let empty = 0;
  for (const { kind, from, size } of model.blocks)
    for (let i = from; i < from + size && model.owners[i] !== SHARED; i++)
      if (kind === 'simplex' ? values[i] < Math.min(1e-4, 0.05 / evidence.examinees) : Math.abs(values[i]) > 10)
        empty++;
  return empty > 1;
}

/** A start that differs from the plausible one in every item, and still leans the same way. */
export function scatteredStart({ blocks, start, lower }: Model, random: Random): Float64Array {
  const values = start.map((value, i) => {
    const shift = SCATTER * (2 * random() - 1);
    return lower[i] === 0 ? value * Math.exp(shift) : value + shift;
  });
  for (const { kind, from, size } of blocks) {
    const shares = values.subarray(from, from + size);
    const total = shares.reduce((a, b) => a + b);
    if (kind === 'simplex') shares.set(shares.map((share) => share / total));
  }
  return values;
}

/**
 * Whether losing each attribute moves answers the way that it does at the plausible start. Free probabilities fit as
 * well with an attribute's masters and non-masters exchanged, and such a maximum is of no use.
 */
export function keepsMeanings(model: Model, values: Float64Array): boolean {
  const [fitted, plausible] = [cellsOf(model, values), cellsOf(model, model.start)];
  const { profiles } = model.classes;
  return membersOf(profiles[profiles.length - 1]).every((k) => {
    // The step to the attribute from as little as it can be taken, and from as much.
    const least = profiles.find((profile) => ((profile >> k) & 1) === 1)!;
    const most = profiles.findLast((profile) => !((profile >> k) & 1))!;
    let agreement = 0;
    for (const { at, width, groupOf } of model.items)
      for (const without of [least ^ (1 << k), most]) {
        const [has, lacks] = [at + groupOf(without | (1 << k)) * width, at + groupOf(without) * width];
        for (let h = 0; h < width; h++)
          agreement += (fitted[has + h] - fitted[lacks + h]) * (plausible[has + h] - plausible[lacks + h]);
      }
    return agreement >= 0;
  });
}
