import { describeLevel } from '../qmatrix/describe.js';
import { idealLevel, type Coding } from '../qmatrix/levels.js';
import { compareVectors, contains, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import { namesIn, type Attribute } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import type { ItemModel } from './model.js';

/** How an item sorts profiles. Each group has its simplest profile in `vectors`; no group is empty. */
export interface Grouping extends Pick<ItemModel, 'involved' | 'groups' | 'groupOf'> {
  vectors: Mask[];
}

/** By ideal response. A level that a higher one always hides has no group. */
export function byLevel(coding: Coding, attributes: readonly Attribute[]): Grouping & { levels: number[] } {
  const levels = [...coding.vectors.keys()].filter((level) => idealLevel(coding, coding.vectors[level]) === level);
  const groupOfLevel = coding.vectors.map((_, level) => levels.indexOf(level));
  return {
    levels,
    involved: coding.involved,
    vectors: levels.map((level) => coding.vectors[level]),
    groups: levels.map((level) => describeLevel(coding, level, attributes)),
    groupOf: (profile) => groupOfLevel[idealLevel(coding, profile)],
  };
}

export const byAll = (needs: Mask, attributes: readonly Attribute[]): Grouping =>
  byLevel({ levels: [0, 1], vectors: [0, needs], top: 1, coded: 1, involved: needs }, attributes);

export const byAny = (needs: Mask, attributes: readonly Attribute[]): Grouping => ({
  involved: needs,
  vectors: [0, needs],
  groups: [describeExactly(0, needs, attributes), listed(namesIn(needs, attributes), 'or', Infinity)],
  groupOf: (profile) => (profile & needs ? 1 : 0),
});

/** By which of the attributes a profile has. Prerequisites rule some combinations out. */
export function byCombination(involved: Mask, attributes: readonly Attribute[]): Grouping {
  const vectors = [0];
  for (let subset = involved; subset; subset = (subset - 1) & involved)
    if (closure(subset, attributes) === subset) vectors.push(subset);
  vectors.sort(compareVectors);
  const groups = new Map(vectors.map((vector, group) => [vector, group]));
  return {
    involved,
    vectors,
    groups: vectors.map((vector) => describeExactly(vector, involved, attributes)),
    groupOf: (profile) => groups.get(profile & involved)!,
  };
}

/** Ozaki's rule: a distractor draws those who have exactly its attributes, and the key all who have its own. */
export const matchedLevel = ({ vectors, top, involved }: Coding, profile: Mask): number =>
  contains(profile, vectors[top]) ? top : Math.max(0, vectors.indexOf(profile & involved));

/** By the option matched. A level that the key always hides has no group. */
export function byMatch(coding: Coding, attributes: readonly Attribute[]): Grouping & { levels: number[] } {
  const { involved, top } = coding;
  const levels = [...coding.vectors.keys()].filter((level) => matchedLevel(coding, coding.vectors[level]) === level);
  const groupOfLevel = coding.vectors.map((_, level) => levels.indexOf(level));
  const vectors = levels.map((level) => coding.vectors[level]);
  const groups = vectors.map((vector) => describeExactly(vector, involved, attributes));
  groups[0] = levels.length > 2 ? 'matches no option' : describeLevel(coding, 0, attributes);
  groups[levels.length - 1] = describeLevel(coding, top, attributes);
  return {
    levels,
    involved,
    vectors,
    groups,
    groupOf: (profile) => groupOfLevel[matchedLevel(coding, profile)],
  };
}

function describeExactly(has: Mask, involved: Mask, attributes: readonly Attribute[]): string {
  const lacks = namesIn(involved & ~has, attributes).map((name) => `not ${name}`);
  return [listed(namesIn(has, attributes), 'and', Infinity), ...lacks].filter(Boolean).join(', ');
}
