import { NO_PROFILE } from '../estimation/classification.js';
import type { Mask } from '../qmatrix/mask.js';

/** The examinees who were given one profile. */
export interface Stratum {
  profile: Mask;
  examinees: Int32Array;
}

/** Item groups are looked up once for a stratum, not for each examinee. Those with no profile are left out. */
export function strataOf(profiles: Int32Array, attributes: number): Stratum[] {
  const ends = new Int32Array((1 << attributes) + 1);
  for (let i = 0; i < profiles.length; i++) if (profiles[i] !== NO_PROFILE) ends[profiles[i] + 1]++;
  for (let profile = 1; profile < ends.length; profile++) ends[profile] += ends[profile - 1];
  const order = new Int32Array(profiles.length);
  for (let i = 0; i < profiles.length; i++) if (profiles[i] !== NO_PROFILE) order[ends[profiles[i]]++] = i;

  const strata: Stratum[] = [];
  for (let profile = 0, from = 0; profile < ends.length - 1; from = ends[profile++])
    if (ends[profile] > from) strata.push({ profile, examinees: order.subarray(from, ends[profile]) });
  return strata;
}
