import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Uniform on [0, 1). d3-random's distributions take one as their source. */
export type Random = () => number;

export const DEFAULT_SEED = 1;

/** An independent stream for each list of keys, such as (seed, chain) or (seed, cell, replication). */
export function randomStream(...keys: number[]): Random {
  // Murmur3's finaliser, so that neighbouring keys give unrelated states.
  const seed = keys.reduce((hash, key) => {
    let mixed = (Math.imul(hash, 31) + key + 0x9e3779b9) | 0;
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return mixed ^ (mixed >>> 16);
  }, 0);
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

/** An index drawn with the probabilities in `shares[from .. from + count)`, counted from `from`. */
export function drawIndex(random: Random, shares: ArrayLike<number>, from = 0, count = shares.length): number {
  let rest = random();
  let index = 0;
  while (index < count - 1 && (rest -= shares[from + index]) >= 0) index++;
  return index;
}

/** A copy in random order (Fisher–Yates). */
export function shuffled<Value>(values: readonly Value[], random: Random): Value[] {
  const copy = [...values];
  for (let last = copy.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [copy[last], copy[other]] = [copy[other], copy[last]];
  }
  return copy;
}
