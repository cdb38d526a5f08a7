import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { figure } from '../wording.js';
import { membersOf, type Mask } from './mask.js';
import type { Attribute } from './test.js';

type Prerequisites = readonly Pick<Attribute, 'requires'>[];

/** The mask with all that its attributes require, directly or not. Cycles do no harm. */
export function closure(mask: Mask, attributes: Prerequisites): Mask {
  let closed = mask;
  for (let added = mask; added; closed |= added)
    added = membersOf(added).reduce((union, k) => union | attributes[k].requires, 0) & ~closed;
  return closed;
}

/** The mask with every attribute that requires one of its members, directly or not. */
export function dependants(mask: Mask, attributes: Prerequisites): Mask {
  return attributes.reduce((union, _, k) => (closure(1 << k, attributes) & mask ? union | (1 << k) : union), mask);
}

/** Every profile that holds the prerequisites of its attributes, ascending as numbers. */
export function permittedProfiles(attributes: Prerequisites): Int32Array {
  const required = new Int32Array(1 << attributes.length);
  const profiles = new Int32Array(required.length);
  let count = 1;
  for (let profile = 1; profile < required.length; profile++) {
    const lowest = profile & -profile;
    required[profile] = required[profile ^ lowest] | attributes[31 - Math.clz32(lowest)].requires;
    if (!(required[profile] & ~profile)) profiles[count++] = profile;
  }
  return profiles.slice(0, count);
}

/** The permitted profiles, or a refusal when there are too many to fit. */
export function fittableProfiles(attributes: Prerequisites): Int32Array {
  const profiles = permittedProfiles(attributes);
  if (profiles.length <= LIMITS.profiles) return profiles;
  throw new InputError(
    `The ${attributes.length} attributes permit ${figure(profiles.length)} profiles, and the limit is ${figure(LIMITS.profiles)}. ` +
      'Declare prerequisites (attribute b requires a) to rule profiles out, or split the test.',
  );
}
