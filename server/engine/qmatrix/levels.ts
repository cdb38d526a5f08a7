import { compareVectors, contains, type Mask } from './mask.js';
import type { Item } from './test.js';

/** An item as mathematics. A scored item counts as its key alone: its top category. */
export interface Coding {
  /** The level of each category. Uncoded options have 0; options that share a vector share a level. */
  levels: number[];
  /** The vector of each level; level 0 has none. */
  vectors: Mask[];
  /** The key's level. */
  top: number;
  /** H*: the number of coded options. */
  coded: number;
  /** Every attribute that some option holds. */
  involved: Mask;
}

export function codingOf(item: Item): Coding {
  const options =
    item.kind === 'choice'
      ? item.options
      : item.scale.labels.map((_, m, { length }) => ({
          key: m === length - 1,
          vector: m === length - 1 ? item.needs : 0,
        }));
  const distractors = options.filter((option) => !option.key && option.vector).map((option) => option.vector);
  const key = options.find((option) => option.key)?.vector ?? 0;
  const vectors = [0, ...[...new Set(distractors)].sort(compareVectors), key];
  const top = vectors.length - 1;
  const levels = options.map((option) => (option.key ? top : vectors.indexOf(option.vector)));
  return {
    levels,
    vectors,
    top,
    coded: levels.filter((level) => level > 0).length,
    involved: vectors.reduce((union, vector) => union | vector),
  };
}

/** The ideal response: the highest level whose vector the profile contains, else 0. */
export function idealLevel({ vectors, top }: Coding, profile: Mask): number {
  let level = top;
  while (!contains(profile, vectors[level])) level--;
  return level;
}

/** The coding that right/wrong scoring leaves. */
export function keyOnly({ levels, vectors, top }: Coding): Coding {
  const scores = levels.map((level) => (level === top ? 1 : 0));
  return {
    levels: scores,
    vectors: [0, vectors[top]],
    top: 1,
    coded: scores.filter(Boolean).length,
    involved: vectors[top],
  };
}
