import type { FittedItem } from '../estimation/fitted.js';
import { classesOf } from '../models/classes.js';
import { membersOf, sizeOf, toBits, type Mask } from '../qmatrix/mask.js';
import { permittedProfiles } from '../qmatrix/profiles.js';
import type { Test } from '../qmatrix/test.js';
import type { FitResult } from './result.js';

/** Which profiles a method's own latent groups tell apart. A witness lacks the attribute first, and has it second. */
export function completenessUnder({ attributes }: Test, items: readonly FittedItem[]): FitResult['completeness'] {
  const profiles = permittedProfiles(attributes);
  const { classOf, named } = classesOf(profiles, items);
  const pairs = attributes.map((): [Mask, Mask] | undefined => undefined);
  profiles.forEach((profile, p) => {
    const simplest = named[classOf[p]];
    for (const k of membersOf(profile ^ simplest))
      if (!pairs[k] || sizeOf(profile ^ simplest) < sizeOf(pairs[k][0] ^ pairs[k][1]))
        pairs[k] = (profile >> k) & 1 ? [simplest, profile] : [profile, simplest];
  });
  const bits = (profile: Mask): string => toBits(profile, attributes.length);
  return {
    complete: named.length === profiles.length,
    profiles: profiles.length,
    distinct: named.length,
    witnesses: pairs.flatMap((pair, k) =>
      pair ? [{ attribute: attributes[k].name, pair: [bits(pair[0]), bits(pair[1])] }] : [],
    ),
  };
}
