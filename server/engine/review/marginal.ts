// The marginal likelihood of an item's answers under a coding, with the option probabilities integrated out.
// Free probabilities alone would not say which option a group should choose, so the prior does: each latent group
// leans to its ideal option as strongly as the groups of the whole test do.
import gammaln from '@stdlib/math-base-special-gammaln';
import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { membersOf, type Mask } from '../qmatrix/mask.js';
import { labelsOf, type Item, type ScoredItem } from '../qmatrix/test.js';
import { hitRateItem } from '../simulation/hit-rate.js';
import type { Sample } from './sample.js';

/** How the test's groups behave: their usual hit rate, and how many students' worth of weight that carries. */
export interface Habit {
  hitRate: number;
  strength: number;
}

/** The share of groups that follow the habit only loosely, and the weight that it has for them. */
const LOOSE = { share: 0.1, strength: 4 };
const ITERATIONS = 6;

export interface Grouping {
  groups: number;
  width: number;
  groupOf: (profile: Mask) => number;
  /** Group × category: the prior mean. Absent on a scale, whose prior is flat. */
  means?: Float64Array;
}

export function groupingOf(item: Item, { hitRate }: Habit): Grouping {
  const coding = codingOf(item);
  return {
    groups: coding.top + 1,
    width: coding.levels.length,
    groupOf: (profile) => idealLevel(coding, profile),
    means: item.kind === 'choice' ? hitRateItem(item, hitRate).probabilities : undefined,
  };
}

/** A group for every combination of the item's attributes, so that each may help in part. */
export function saturatedGrouping(item: ScoredItem): Grouping {
  const members = membersOf(item.needs);
  return {
    groups: 1 << members.length,
    width: labelsOf(item).length,
    groupOf: (profile) => members.reduce((group, k, place) => group | (((profile >> k) & 1) << place), 0),
  };
}

/** Of counts by group and category, as if the groups were known. */
export function countsScore({ groups, width, means }: Grouping, counts: Float64Array, { strength }: Habit): number {
  function dirichletMultinomial(from: number, weight: number): number {
    let total = 0;
    let sum = 0;
    for (let at = from; at < from + width; at++) {
      const prior = means ? weight * means[at] : 1;
      total += counts[at];
      sum += gammaln(prior + counts[at]) - gammaln(prior);
    }
    return sum + gammaln(weight) - gammaln(weight + total);
  }
  let score = 0;
  for (let from = 0; from < groups * width; from += width) {
    if (!means) {
      score += dirichletMultinomial(from, width);
      continue;
    }
    const close = Math.log(1 - LOOSE.share) + dirichletMultinomial(from, strength);
    const loose = Math.log(LOOSE.share) + dirichletMultinomial(from, LOOSE.strength);
    score += Math.max(close, loose) + Math.log1p(Math.exp(-Math.abs(close - loose)));
  }
  return score;
}

/** Group × category, with each student shared out by what the other items say alone. Quick, but blurred. */
export function roughCounts({ groups, width, groupOf }: Grouping, { profiles, table }: Sample): Float64Array {
  const counts = new Float64Array(groups * width);
  for (let c = 0; c < profiles.length; c++) {
    const to = groupOf(profiles[c]) * width;
    for (let h = 0; h < width; h++) counts[to + h] += table[c * width + h];
  }
  return counts;
}

/** With the groups unknown: EM for this item alone, then the Cheeseman–Stutz approximation. */
export function weigh(grouping: Grouping, sample: Sample, habit: Habit): { score: number; counts: Float64Array } {
  const { groups, width, means } = grouping;
  const { answers, weight } = sample;
  const chances = groupChances(grouping, sample);
  const counts = roughCounts(grouping, sample);
  const probabilities = new Float64Array(counts.length);
  let logLikelihood = 0;
  for (let iteration = 1; iteration <= ITERATIONS; iteration++) {
    for (let from = 0; from < counts.length; from += width) {
      let total = 0;
      for (let at = from; at < from + width; at++)
        total += probabilities[at] = counts[at] + (means ? LOOSE.strength * means[at] : 1);
      for (let at = from; at < from + width; at++) probabilities[at] /= total;
    }
    counts.fill(0);
    for (let i = 0; i < answers.length; i++) {
      const answer = answers[i];
      let total = 0;
      for (let g = 0; g < groups; g++) total += chances[i * groups + g] * probabilities[g * width + answer];
      const scale = weight / total;
      for (let g = 0; g < groups; g++)
        counts[g * width + answer] += chances[i * groups + g] * probabilities[g * width + answer] * scale;
      if (iteration === ITERATIONS) logLikelihood += weight * Math.log(total);
    }
  }
  const complete = counts.reduce((sum, count, at) => sum + count * Math.log(probabilities[at]), 0);
  return { score: countsScore(grouping, counts, habit) + logLikelihood - complete, counts };
}

/** Student × group: the chance of each group, by the other items. */
export function groupChances(
  { groups, groupOf }: Pick<Grouping, 'groups' | 'groupOf'>,
  { profiles, ends, entries, shares }: Sample,
): Float64Array {
  const groupAt = profiles.map((profile) => groupOf(profile));
  const chances = new Float64Array(ends.length * groups);
  for (let i = 0, entry = 0; i < ends.length; i++)
    for (; entry < ends[i]; entry++) chances[i * groups + groupAt[entries[entry]]] += shares[entry];
  return chances;
}

/** The habit under which the test's own counts are most likely. */
export function habitOf(items: readonly Item[], counts: readonly Float64Array[]): Habit {
  const habits = [0.5, 0.6, 0.7, 0.76, 0.82, 0.88, 0.94].flatMap((hitRate) =>
    [4, 10, 25, 60].map((strength) => ({ hitRate, strength })),
  );
  const scores = habits.map((habit) =>
    items.reduce(
      (sum, item, j) => (item.kind === 'choice' ? sum + countsScore(groupingOf(item, habit), counts[j], habit) : sum),
      0,
    ),
  );
  return habits[scores.indexOf(Math.max(...scores))];
}
