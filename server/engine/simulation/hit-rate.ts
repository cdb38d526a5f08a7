import type { FittedItem, FittedModel } from '../estimation/fitted.js';
import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import { analysedItems, type Item, type Test } from '../qmatrix/test.js';

export const DEFAULT_HIT_RATE = 0.82;

/**
 * The generating model of the MC-NPC paper. Someone with an ideal option picks it at the hit rate, and each other
 * option equally often; someone with none picks at random. Options that share the ideal level share the hit rate.
 */
export function hitRateItem(item: Item, hitRate: number): FittedItem {
  const coding = codingOf(item);
  const { levels, vectors } = coding;
  const probabilities = vectors.flatMap((_, ideal) => {
    const alike = levels.filter((level) => level === ideal).length;
    const others = levels.length - alike;
    // Guessing one of two scores would make a right/wrong item next to useless, so it mirrors the hit rate instead.
    if (item.kind === 'choice' && (!ideal || !others)) return levels.map(() => 1 / levels.length);
    return levels.map((level) => (level === ideal ? hitRate / alike : (1 - hitRate) / others));
  });
  return {
    outcomes: [...levels.keys()],
    groups: vectors.map((_, level) => `level ${level}`),
    groupOf: (profile) => idealLevel(coding, profile),
    probabilities: Float64Array.from(probabilities),
  };
}

/** With uniform profiles. The hit rate is one for all, or a function of the item's position. */
export function hitRateModel(test: Test, hitRate: number | ((item: number) => number) = DEFAULT_HIT_RATE): FittedModel {
  const profiles = fittableProfiles(test.attributes);
  return {
    profiles,
    weights: new Float64Array(profiles.length).fill(1 / profiles.length),
    items: analysedItems(test).map((item, j) => hitRateItem(item, typeof hitRate === 'number' ? hitRate : hitRate(j))),
  };
}
