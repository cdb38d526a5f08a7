import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { sum } from '../lists.js';
import { closure, permittedProfiles } from '../qmatrix/profiles.js';
import type { Attribute } from '../qmatrix/test.js';

/** The common factor is summed over an even grid of this many points, out to five standard deviations. */
const NODES = 101;

/**
 * The share of each permitted profile when attributes are thresholds on normal traits, with one correlation between
 * each two. `mastery` is the share who pass each threshold. Whoever lacks a prerequisite lacks what needs it.
 */
export function correlatedShares(
  attributes: readonly Attribute[],
  correlation: number,
  mastery: readonly number[],
): Float64Array {
  const passed = new Float64Array(1 << attributes.length);
  const atNode = new Float64Array(passed.length);
  for (let node = 0; node < NODES; node++) {
    const common = (10 * node) / (NODES - 1) - 5;
    atNode[0] = Math.exp((-common * common) / 2);
    mastery.forEach((share, k) => {
      const chance = normalCdf(
        normalQuantile(share, 0, 1),
        -Math.sqrt(correlation) * common,
        Math.sqrt(1 - correlation),
      );
      for (let mask = 0; mask < 1 << k; mask++) {
        atNode[mask | (1 << k)] = atNode[mask] * chance;
        atNode[mask] *= 1 - chance;
      }
    });
    for (let mask = 0; mask < passed.length; mask++) passed[mask] += atNode[mask];
  }

  const needed = attributes.map((_, k) => closure(1 << k, attributes));
  const held = new Float64Array(passed.length);
  passed.forEach(
    (weight, mask) => (held[needed.reduce((profile, own) => (own & ~mask ? profile : profile | own), 0)] += weight),
  );
  const total = sum(passed);
  return Float64Array.from(permittedProfiles(attributes), (profile) => held[profile] / total);
}
