import { codingOf, idealLevel, keyOnly, type Coding } from '../../qmatrix/levels.js';
import type { Mask } from '../../qmatrix/mask.js';
import { analysedItems, type Test } from '../../qmatrix/test.js';
import { NOT_KEY } from '../../responses/coded.js';

export type NearestMethod = 'mc-npc' | 'npc';

/** Distances in whole units, so that they compare exactly. */
export interface Costs {
  codings: Coding[];
  /** What a mismatch costs: the least common denominator of the weights. */
  unit: number;
  /** For each item, what a mismatch costs where the ideal level is 0. */
  guessing: number[];
}

const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : a);

export function codingsFor(test: Test, method: NearestMethod): Coding[] {
  const codings = analysedItems(test).map(codingOf);
  return method === 'npc' ? codings.map(keyOnly) : codings;
}

export function costsOf(test: Test, method: NearestMethod): Costs {
  const codings = codingsFor(test, method);
  const weights = codings.map(({ coded, levels: { length } }) =>
    method === 'npc' ? [1, 1] : [coded === length ? 0 : length - coded + 1, length],
  );
  const unit = weights.reduce((multiple, [above, below]) => {
    const denominator = below / gcd(above, below);
    return (multiple / gcd(multiple, denominator)) * denominator;
  }, 1);
  return { codings, unit, guessing: weights.map(([above, below]) => (above * unit) / below) };
}

/** What a response to an item adds to the distance from a profile. */
export function cost({ codings, unit, guessing }: Costs, item: number, code: number, profile: Mask): number {
  const coding = codings[item];
  const ideal = idealLevel(coding, profile);
  if (code === NOT_KEY) return ideal === coding.top ? unit : 0;
  if (code > NOT_KEY || coding.levels[code] === ideal) return 0;
  return ideal ? unit : guessing[item];
}
