import { hiddenAttributes, type Completeness } from '../qmatrix/completeness.js';
import type { Coding } from '../qmatrix/levels.js';
import { compareVectors, contains, membersOf, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import { namesIn, type Attribute } from '../qmatrix/test.js';

export interface AttributeCoverage {
  name: string;
  /** Items whose key needs it, and items with a distractor that holds it. */
  keys: number;
  distractors: number;
  /** Items with an option that holds nothing else but its prerequisites. */
  alone: number;
  /** The share of profiles in which it cannot be told. */
  hidden: number;
  /** If it is never alone: the smallest sets of other attributes without one of which it does not show. */
  onlyWith: string[][];
  /** If it is hidden: the attributes of a student for whom it is. */
  example?: string[];
}

/** Profiles that answer alike: all have `have`, and they differ in `open`. */
export interface Confounded {
  have: string[];
  open: string[];
  profiles: number;
}

export interface Coverage {
  profiles: number;
  distinct: number;
  attributes: AttributeCoverage[];
  /** The largest sets, and how many there are in all. */
  confounded: Confounded[];
  sets: number;
}

const SETS_SHOWN = 12;
const COMPANIES_SHOWN = 4;

/** What a test measures and what it cannot tell, in the writer's names. */
export function coverageOf(codings: Coding[], attributes: readonly Attribute[], completeness: Completeness): Coverage {
  const { profiles, distinct, least, witnesses } = completeness;
  const hidden = hiddenAttributes(completeness);
  const sizes = new Int32Array(least.length);
  for (const profile of profiles) sizes[least[profile]]++;

  const hiddenIn = attributes.map(() => 0);
  const largest: Mask[] = [];
  let sets = 0;
  for (const profile of profiles) {
    if (sizes[profile] < 2) continue;
    sets++;
    for (const k of membersOf(hidden[profile])) hiddenIn[k] += sizes[profile];
    if (largest.length === SETS_SHOWN && sizes[profile] <= sizes[largest[SETS_SHOWN - 1]]) continue;
    largest.push(profile);
    largest.sort((a, b) => sizes[b] - sizes[a] || compareVectors(a, b)).splice(SETS_SHOWN);
  }

  const vectors = [...new Set(codings.flatMap((coding) => coding.vectors))].sort(compareVectors);
  const count = (holds: (coding: Coding) => boolean): number => codings.filter(holds).length;
  return {
    profiles: profiles.length,
    distinct,
    sets,
    confounded: largest.map((profile) => ({
      have: namesIn(profile, attributes),
      open: namesIn(hidden[profile], attributes),
      profiles: sizes[profile],
    })),
    attributes: attributes.map(({ name }, k) => {
      const own = closure(1 << k, attributes);
      const alone = count((coding) => coding.vectors.includes(own));
      const smallest: Mask[] = [];
      for (const vector of alone ? [] : vectors)
        if (smallest.length <= COMPANIES_SHOWN && contains(vector, own) && !smallest.some((s) => contains(vector, s)))
          smallest.push(vector);
      return {
        name,
        keys: count(({ vectors, top }) => contains(vectors[top], own)),
        distractors: count(({ vectors, top }) => vectors.some((vector, level) => level < top && contains(vector, own))),
        alone,
        hidden: hiddenIn[k] / profiles.length,
        onlyWith: smallest.length > COMPANIES_SHOWN ? [] : smallest.map((vector) => namesIn(vector & ~own, attributes)),
        example: witnesses[k] && namesIn(witnesses[k][0], attributes),
      };
    }),
  };
}
