// The marginal likelihood of an item's answers under a coding, with the option probabilities integrated out.
// Free probabilities alone would not say which option a group should choose, so the prior does: each latent group
// leans to its ideal option as strongly as the groups of the whole test do.
import gammaln from '@stdlib/math-base-special-gammaln';
import { matchedLevel } from '../models/groups.js';
import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { membersOf, sizeOf, type Mask } from '../qmatrix/mask.js';
import { labelsOf, type Item, type ScoredItem } from '../qmatrix/test.js';
import { hitRateItem } from '../simulation/hit-rate.js';
import type { Sample } from './sample.js';

/** How the test's groups behave: their usual hit rate, and how many students' worth of weight that carries. */
export interface Habit {
  hitRate: number;
  strength: number;
  /** A distractor draws only those with exactly its attributes, as under mc-s-dina, not all who have them. */
  exact: boolean;
}

/** The share of groups that follow the habit only loosely, and the weight that it has for them. */
const LOOSE = { share: 0.1, strength: 4 };
/** The share of items that are weak throughout, and how much of the habit's lean they keep. They are not miscoded. */
const FAINT = { share: 0.1, lean: 0.25, strength: 25 };
const USUAL = { hitRate: 0.75, strength: 10 };
const ITERATIONS = 6;

export interface Grouping {
  groups: number;
  width: number;
  /** A fraction shares the profile between the two groups beside it. */
  groupOf: (profile: Mask) => number;
  /** Group × category: the prior mean. Absent on a scale, whose prior is flat. */
  means?: Float64Array;
}

export function groupingOf(item: Item, { hitRate, exact }: Habit): Grouping {
  const coding = codingOf(item);
  const levelOf = exact ? matchedLevel : idealLevel;
  return {
    groups: coding.top + 1,
    width: coding.levels.length,
    groupOf: (profile) => levelOf(coding, profile),
    means: item.kind === 'choice' ? hitRateItem(item, hitRate).probabilities : undefined,
  };
}

export function rulesDiffer(item: Item, profiles: Int32Array): boolean {
  const [containing, exactly] = [false, true].map((exact) => groupingOf(item, { ...USUAL, exact }).groupOf);
  return profiles.some((profile) => containing(profile) !== exactly(profile));
}

/** For an item with one vector: each of its attributes takes an equal step from having none to having all. */
export function additiveGrouping(item: Item, habit: Habit): Grouping {
  const needs = codingOf(item).vectors[1];
  return { ...groupingOf(item, habit), groupOf: (profile) => sizeOf(profile & needs) / sizeOf(needs) };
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
  function dirichletMultinomial(from: number, weight: number, lean = 1): number {
    let total = 0;
    let sum = 0;
    for (let at = from; at < from + width; at++) {
      const prior = means ? weight * (lean * means[at] + (1 - lean) / width) : 1;
      total += counts[at];
      sum += gammaln(prior + counts[at]) - gammaln(prior);
    }
    return sum + gammaln(weight) - gammaln(weight + total);
  }
  let score = 0;
  let faint = 0;
  for (let from = 0; from < groups * width; from += width)
    if (!means) score += dirichletMultinomial(from, width);
    else {
      score += mixed(dirichletMultinomial(from, strength), dirichletMultinomial(from, LOOSE.strength), LOOSE.share);
      faint += dirichletMultinomial(from, FAINT.strength, FAINT.lean);
    }
  return means ? mixed(score, faint, FAINT.share) : score;
}

/** The log of a mixture of two likelihoods that are given as logs. `share` is the second one's. */
function mixed(usual: number, rare: number, share: number): number {
  const [first, second] = [Math.log(1 - share) + usual, Math.log(share) + rare];
  return Math.max(first, second) + Math.log1p(Math.exp(-Math.abs(first - second)));
}

/** Group × category, with each student shared out by what the other items say alone. Quick, but blurred. */
export function roughCounts({ groups, width, groupOf }: Grouping, { profiles, table }: Sample): Float64Array {
  const counts = new Float64Array(groups * width);
  for (let c = 0; c < profiles.length; c++) {
    const group = groupOf(profiles[c]);
    const [to, above] = [Math.floor(group) * width, group % 1];
    for (let h = 0; h < width; h++) counts[to + h] += (1 - above) * table[c * width + h];
    if (above) for (let h = 0; h < width; h++) counts[to + width + h] += above * table[c * width + h];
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
  const places = Float64Array.from(profiles, (profile) => groupOf(profile));
  const [groupAt, above] = [Int32Array.from(places), places.map((place) => place % 1)];
  const chances = new Float64Array(ends.length * groups);
  for (let i = 0, entry = 0; i < ends.length; i++)
    for (; entry < ends[i]; entry++) {
      const c = entries[entry];
      chances[i * groups + groupAt[c]] += (1 - above[c]) * shares[entry];
      if (above[c]) chances[i * groups + groupAt[c] + 1] += above[c] * shares[entry];
    }
  return chances;
}

/** The habit under which the answers to these choice items are most likely, and the log of that likelihood. */
export function habitOf(
  items: readonly Item[],
  sampleOf: (place: number) => Sample,
  exact: boolean,
): { habit: Habit; score: number } {
  const usual = { ...USUAL, exact };
  const fits = items.map((item, j) => weigh(groupingOf(item, usual), sampleOf(j), usual));
  const habits = [0.5, 0.6, 0.7, 0.76, 0.82, 0.88, 0.94].flatMap((hitRate) =>
    [4, 10, 25, 60].map((strength) => ({ hitRate, strength, exact })),
  );
  const scores = habits.map((habit) =>
    items.reduce((sum, item, j) => sum + countsScore(groupingOf(item, habit), fits[j].counts, habit), 0),
  );
  return { habit: habits[scores.indexOf(Math.max(...scores))], score: fits.reduce((sum, { score }) => sum + score, 0) };
}
