import { idealLevel, type Coding } from './levels.js';
import { compareVectors, contains, sizeOf, type Mask } from './mask.js';
import { permittedProfiles } from './profiles.js';
import type { Attribute } from './test.js';

export interface Completeness {
  complete: boolean;
  /** The permitted profiles. */
  profiles: Int32Array;
  /** How many ideal response patterns they have. */
  distinct: number;
  /** By profile (as a number): the least profile with the same ideal pattern. Two are confounded when this is equal. */
  least: Int32Array;
  /** By attribute: two confounded profiles, without it and with it, as near as can be; or none. */
  witnesses: ([Mask, Mask] | undefined)[];
}

/** A computation that pauses now and then, so that a caller can drop it. */
export type Steps<Result> = Generator<void, Result, void>;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const WORK_PER_STEP = 1 << 18;

/** Whether mastering a level always shows in the response: every higher level holds its vector too. */
const alwaysShows = ({ vectors }: Coding, level: number): boolean =>
  vectors.slice(level + 1).every((higher) => contains(higher, vectors[level]));

/** The union of a profile's ideal options is the least profile with its pattern, so no pattern is ever stored. */
export function* completenessSteps(codings: readonly Coding[], attributes: readonly Attribute[]): Steps<Completeness> {
  const profiles = permittedProfiles(attributes);
  yield;
  const least = new Int32Array(1 << attributes.length);
  const shadowing = new Map<string, Coding>();
  for (const coding of codings)
    coding.vectors.forEach((vector, level) => {
      if (alwaysShows(coding, level)) least[vector] = vector;
      else shadowing.set(coding.vectors.join(), coding);
    });
  for (let bit = 1; bit < least.length; bit <<= 1) {
    spread(least, bit);
    if (least.length > WORK_PER_STEP) yield;
  }

  const found = { distinct: 0, witnesses: attributes.map((): [Mask, Mask] | undefined => undefined) };
  const shadowed = [...shadowing.values()];
  const stride = Math.ceil(WORK_PER_STEP / (4 + shadowed.length));
  for (let from = 0; from < profiles.length; from += stride) {
    settle(profiles.subarray(from, from + stride), shadowed, least, found);
    yield;
  }
  return { complete: found.distinct === profiles.length, profiles, least, ...found };
}

export const completenessOf = (codings: readonly Coding[], attributes: readonly Attribute[]): Completeness =>
  finish(completenessSteps(codings, attributes));

function spread(least: Int32Array, bit: number): void {
  for (let profile = bit; profile < least.length; profile = (profile + 1) | bit) least[profile] |= least[profile ^ bit];
}

function settle(
  profiles: Int32Array,
  shadowed: Coding[],
  least: Int32Array,
  found: Pick<Completeness, 'distinct' | 'witnesses'>,
): void {
  const { witnesses } = found;
  // A witness that differs in one attribute cannot be bettered.
  let open = witnesses.reduce((mask, pair, k) => (pair && sizeOf(pair[0] ^ pair[1]) === 1 ? mask : mask | (1 << k)), 0);
  for (const profile of profiles) {
    let shown = least[profile];
    for (let j = 0; j < shadowed.length && shown !== profile; j++)
      if (shadowed[j].involved & profile & ~shown) shown |= shadowed[j].vectors[idealLevel(shadowed[j], profile)];
    least[profile] = shown;
    if (shown === profile) found.distinct++;
    for (let rest = profile & ~shown & open; rest; rest &= rest - 1) {
      const k = 31 - Math.clz32(rest & -rest);
      const known = witnesses[k];
      const gap = sizeOf(profile ^ shown);
      if (!known || gap < sizeOf(known[0] ^ known[1])) witnesses[k] = [shown, profile];
      if (gap === 1) open &= ~(1 << k);
    }
  }
}

/** Sets of profiles that share an ideal pattern, simplest first, until `most` profiles are listed. */
export function confoundedSets({ profiles, least }: Completeness, most = Infinity): Mask[][] {
  const sets = new Map<Mask, Mask[]>();
  let count = 0;
  for (const profile of profiles) {
    if (least[profile] === profile) continue;
    if (count++ >= most) break;
    const set = sets.get(least[profile]);
    if (set) set.push(profile);
    else sets.set(least[profile], [least[profile], profile]);
  }
  return [...sets.values()].map((set) => set.sort(compareVectors)).sort((a, b) => compareVectors(a[0], b[0]));
}

/** By profile (as a number): the attributes on which the profiles with its ideal pattern disagree. */
export function hiddenAttributes({ profiles, least }: Completeness): Int32Array {
  const hidden = new Int32Array(least.length);
  for (const profile of profiles) hidden[least[profile]] |= profile ^ least[profile];
  for (const profile of profiles) hidden[profile] = hidden[least[profile]];
  return hidden;
}
