// Where each group has free probabilities, swapping the meaning of "has" and "lacks" can fit equally well. So the
// prior keeps to the side on which an attribute, over all its items, helps. One miskeyed item can still show itself.
import { scoresOf } from '../../evaluation/scores.js';
import type { Model } from '../../models/model.js';
import { closure, dependants } from '../../qmatrix/profiles.js';
import { analysedItems, type Test } from '../../qmatrix/test.js';
import { SLIP_LOGIT } from './pools.js';

/** What an attribute adds to the expected total score: Σ coefficient × cell. */
export interface Gain {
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
export function gainsOf(test: Test, model: Model): Gain[] {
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
    const gain: Gain = { cells: [], coefficients: [] };
    model.items.forEach(({ at, width, groupOf, involved, testlet }, j) => {
      if (slips.has(j) || testlet !== undefined || !((involved >> k) & 1)) return;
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

const ROUNDING = 1e-9;

export function helps(gain: Gain, cells: Float64Array): boolean {
  let sum = 0;
  for (let k = 0; k < gain.cells.length; k++) sum += gain.coefficients[k] * cells[gain.cells[k]];
  return sum > -ROUNDING;
}
