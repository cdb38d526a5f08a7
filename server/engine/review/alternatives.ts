import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { contains, sizeOf, type Mask } from '../qmatrix/mask.js';
import type { Item, Test } from '../qmatrix/test.js';

/** Up to this many permitted profiles, every one is tried as a vector. Past it, only those near the item's own. */
const EXHAUSTIVE = 256;

/** What any change must earn, in log-likelihood, and what a distractor outside its key costs where nesting is asked. */
const CHANGE = 5;
const NOT_NESTED = 2;

/** The vector of each option; a scored item has one. */
export const vectorsOf = (item: Item): Mask[] =>
  item.kind === 'choice' ? item.options.map(({ vector }) => vector) : [item.needs];

export function withVectors(item: Item, vectors: Mask[]): Item {
  if (item.kind === 'scored') return { ...item, needs: vectors[0] };
  return { ...item, options: item.options.map((option, h) => ({ ...option, vector: vectors[h] })) };
}

/** The option becomes the key, and takes the key's vector in exchange for its own. */
export function withKey(item: Item, option: number): Item {
  if (item.kind === 'scored') return item;
  const old = item.options.findIndex(({ key }) => key);
  const partner = (h: number): number => (h === old ? option : h === option ? old : h);
  const options = item.options.map((own, h) => ({
    ...own,
    key: item.options[partner(h)].key,
    vector: item.options[partner(h)].vector,
  }));
  return { ...item, options };
}

/** Codings one step away: another vector for one option (or for all keys), or two distractors' vectors exchanged. */
export function alternativesTo(item: Item, profiles: Int32Array): Item[] {
  const vectors = vectorsOf(item);
  const keys = item.kind === 'choice' ? item.options.map(({ key }) => key) : [true];
  const key = keys.indexOf(true);
  const near = (vector: Mask): boolean => vectors.some((own) => sizeOf(own ^ vector) <= 2);
  const choices = [...(profiles.length <= EXHAUSTIVE ? profiles : profiles.filter(near))];

  const found: Mask[][] = [];
  vectors.forEach((own, h) => {
    if (keys[h] && h !== key) return;
    for (const vector of choices)
      if (vector !== own && (vector || !keys[h]))
        found.push(vectors.map((other, g) => (g === h || (keys[g] && keys[h]) ? vector : other)));
    for (let g = 0; g < h; g++)
      if (!keys[g] && !keys[h] && vectors[g] !== own) found.push(vectors.with(g, own).with(h, vectors[g]));
  });
  const idle = idleLevels(item);
  return found.map((changed) => withVectors(item, changed)).filter((other) => idleLevels(other) <= idle);
}

/** Coded distractors that are nobody's ideal response: a suggestion should add none. */
function idleLevels(item: Item): number {
  const coding = codingOf(item);
  return coding.vectors.filter((vector, level) => level && idealLevel(coding, vector) !== level).length;
}

/**
 * Minus the log prior of a coding, given the writer's. A change shares its chance with the other changes of as many
 * attributes, so the many far-fetched vectors cannot win by luck.
 */
export function penalty(item: Item, written: Item, { attributes, nesting }: Test): number {
  const [vectors, before] = [vectorsOf(item), vectorsOf(written)];
  const { vectors: byLevel, top } = codingOf(item);
  return vectors.reduce((sum, vector, h) => {
    const outside = nesting !== 'free' && !contains(byLevel[top], vector) ? NOT_NESTED : 0;
    if (vector === before[h]) return sum + outside;
    let alike = 1;
    if (vector)
      for (let k = Math.min(2, sizeOf(vector ^ before[h])); k > 0; k--) alike *= (attributes.length - k + 1) / k;
    return sum + outside + CHANGE + Math.log(alike);
  }, 0);
}
