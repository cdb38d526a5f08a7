import { compareVectors, type Mask } from '../../qmatrix/mask.js';

/**
 * The tied profile nearest to the others, then with the fewest attributes, then the smallest.
 * Fills `holders`: for each attribute, how many of them have it.
 */
export function central(tied: Int32Array, count: number, holders: Int32Array): Mask {
  for (let k = 0; k < holders.length; k++) {
    let held = 0;
    for (let t = 0; t < count; t++) held += (tied[t] >> k) & 1;
    holders[k] = held;
  }
  let named = 0;
  let least = 2 ** 30 - 1;
  for (let t = 0; t < count; t++) {
    const profile = tied[t];
    let apart = 0;
    for (let k = 0; k < holders.length; k++) apart += ((profile >> k) & 1) * (count - 2 * holders[k]);
    if (apart < least || (apart === least && compareVectors(profile, named) < 0)) {
      named = profile;
      least = apart;
    }
  }
  return named;
}
