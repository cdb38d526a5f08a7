// Where each group has free probabilities, swapping the meaning of "has" and "lacks" can fit equally well. So the
// prior keeps to the side on which an attribute, over all its items, helps. One miskeyed item can still show itself.
import { scoresOf } from '../../evaluation/scores.js';
import { cellsOf } from '../../models/blocks.js';
import type { Model } from '../../models/model.js';
import { closure, dependants } from '../../qmatrix/profiles.js';
import { analysedItems, type Test } from '../../qmatrix/test.js';
import { SLIP_LOGIT } from './pools.js';

/** What an attribute adds to the expected total score: Σ coefficient × cell. */
export interface Gain {
  items: number[];
  cells: number[];
  coefficients: number[];
}

/** Item × outcome. */
export function outcomeScores(test: Test, model: Model): number[][] {
  return analysedItems(test).map((item, j) => {
    const { width, outcomes } = model.items[j];
    const scores = scoresOf(item);
    return Array.from({ length: width }, (_, outcome) => scores[outcomes.indexOf(outcome)]);
  });
}

/** Each attribute's gain to someone who has all else, plus that to someone who has only its prerequisites. */
function gainsOf(test: Test, model: Model): Gain[] {
  const { attributes } = test;
  const scores = outcomeScores(test, model);
  // Slip models fix the chances of those who match no option, which leaves nothing to swap.
  const slips = new Set(model.owners.filter((_, value) => model.roleNames[model.roles[value]] === SLIP_LOGIT));
  const all = 2 ** attributes.length - 1;
  return attributes.map((_, k) => {
    const least = closure(1 << k, attributes);
    const signs = [
      [all, 1],
      [all & ~dependants(1 << k, attributes), -1],
      [least, 1],
      [least & ~(1 << k), -1],
    ];
    const gain: Gain = { items: [], cells: [], coefficients: [] };
    model.items.forEach(({ at, width, groupOf, involved, testlet }, j) => {
      if (slips.has(j) || testlet !== undefined || !((involved >> k) & 1)) return;
      gain.items.push(j);
      for (const [profile, sign] of signs)
        scores[j].forEach((score, outcome) => {
          if (!score) return;
          gain.cells.push(at + groupOf(profile) * width + outcome);
          gain.coefficients.push(sign * score);
        });
    });
    return gain;
  });
}

function amountOf(gain: Gain, cells: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < gain.cells.length; k++) sum += gain.coefficients[k] * cells[gain.cells[k]];
  return sum;
}

const ROUNDING = 1e-9;
/** In rough standard errors: a loss that is no accident. */
const PLAIN = 2;
/** The steps in which items are drawn from their mode toward the model's start. */
const STEPS = 10;

export const holds = (gain: Gain, cells: Float64Array): boolean => amountOf(gain, cells) > -ROUNDING;

/**
 * The gains that every draw must keep, and values near the mode that keep them. Where the data plainly say that an
 * attribute hinders, they are not overruled: it is `reversed`, and held on that side.
 */
export function orient(
  test: Test,
  model: Model,
  mode: Float64Array,
  examinees: number,
): { gains: Gain[]; values: Float64Array; reversed: string[] } {
  const values = mode.slice();
  const cells = cellsOf(model, values);
  const reversed: string[] = [];
  const gains = gainsOf(test, model).map((gain, k) => {
    const error = Math.sqrt(gain.coefficients.reduce((sum, each) => sum + each * each, 0) / examinees);
    if (amountOf(gain, cells) >= -PLAIN * error) return gain;
    reversed.push(test.attributes[k].name);
    return { ...gain, coefficients: gain.coefficients.map((each) => -each) };
  });
  for (let left = STEPS; left > 0; left--) {
    const items = new Set(gains.flatMap((gain) => (holds(gain, cells) ? [] : gain.items)));
    if (!items.size) break;
    model.owners.forEach((owner, i) => (values[i] += items.has(owner) ? (model.start[i] - values[i]) / left : 0));
    cellsOf(model, values, cells);
  }
  return { gains: gains.filter((gain) => holds(gain, cells)), values, reversed };
}
