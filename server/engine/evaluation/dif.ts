import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { ItemResult } from '../analysis/result.js';
import { NO_PROFILE, SLOTS } from '../estimation/classification.js';
import type { Matrix } from '../responses/coded.js';

/** A group, and the others together, each need this many students. */
const DIF_STUDENTS = 50;
const MOST_GROUPS = 20;
/** A smaller gap in the share right is not worth an item writer's time, however sure it is. */
const LEAST_GAP = 0.1;

/**
 * Differential item functioning: Mantel's test of each group against the others, among students with one profile,
 * adjusted by Bonferroni. `groups` has '' for whoever is left out.
 */
export function findDif(
  { items, codes }: Matrix,
  shares: Float64Array,
  profiles: Int32Array,
  groups: readonly string[],
): ItemResult['dif'][] {
  const sizes = new Map<string, number>();
  for (const group of groups) if (group) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const total = [...sizes.values()].reduce((a, b) => a + b, 0);
  const large = [...sizes.keys()].filter(
    (group) => Math.min(sizes.get(group)!, total - sizes.get(group)!) >= DIF_STUDENTS,
  );
  const focal = large.sort((a, b) => sizes.get(b)! - sizes.get(a)!).slice(0, sizes.size === 2 ? 1 : MOST_GROUPS);
  if (!focal.length) return [];
  const against = sizes.size === 2 ? [...sizes.keys()].find((group) => group !== focal[0])! : 'the other groups';

  const place = new Map(focal.map((group, g) => [group, g]));
  const table = (): Float64Array => new Float64Array(items * (focal.length + 1));
  const [excess, variance, weight, count, sum] = [table(), table(), table(), table(), table()];
  const squares = new Float64Array(items);
  for (const examinees of strataOf(profiles)) {
    for (const cells of [count, sum, squares]) cells.fill(0);
    for (const i of examinees) {
      if (!groups[i]) continue;
      const from = (place.get(groups[i]) ?? focal.length) * items;
      for (let j = 0; j < items; j++) {
        const score = shares[j * SLOTS + (codes[i * items + j] & (SLOTS - 1))];
        if (score < 0) continue;
        count[from + j]++;
        sum[from + j] += score;
        squares[j] += score * score;
      }
    }
    for (let j = 0; j < items; j++) {
      let [n, all] = [0, 0];
      for (let at = j; at < count.length; at += items) [n, all] = [n + count[at], all + sum[at]];
      if (n < 2) continue;
      for (let at = j; at < count.length; at += items) {
        const balance = (count[at] * (n - count[at])) / n;
        excess[at] += sum[at] - (count[at] * all) / n;
        variance[at] += (balance * (squares[j] - (all * all) / n)) / (n - 1);
        weight[at] += balance;
      }
    }
  }

  return Array.from({ length: items }, (_, j) =>
    focal.flatMap((group, g) => {
      const at = g * items + j;
      const gap = Math.abs(excess[at]) / weight[at];
      const p = 2 * normalCdf(-Math.abs(excess[at]), 0, Math.sqrt(variance[at])) * items * focal.length;
      return gap >= LEAST_GAP && p < 0.05
        ? [{ group, against, favours: excess[at] > 0 ? group : against, gap, p }]
        : [];
    }),
  );
}

/** The examinees who were given each profile. */
function strataOf(profiles: Int32Array): Iterable<number[]> {
  const strata = new Map<number, number[]>();
  profiles.forEach((profile, i) => strata.get(profile)?.push(i) ?? strata.set(profile, [i]));
  strata.delete(NO_PROFILE);
  return strata.values();
}
