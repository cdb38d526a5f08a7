import { sum } from '../lists.js';
import { codingOf } from '../qmatrix/levels.js';
import { contains, sizeOf } from '../qmatrix/mask.js';
import type { Item, ScoredItem, Test } from '../qmatrix/test.js';
import { alternativesTo, penalty, withKey } from './alternatives.js';
import {
  additiveGrouping,
  countsScore,
  groupChances,
  groupingOf,
  roughCounts,
  saturatedGrouping,
  weigh,
  type Habit,
} from './marginal.js';
import type { Sample } from './sample.js';

/** Rough counts pick this many alternatives to weigh properly, unless they trail the present coding by more than this. */
const SHORTLIST = { size: 6, behind: 8 };

/** In standard errors, and as a difference in shares between those who hold the key's attributes and the others. */
const RISES = { z: 2, gap: 0.08 };
const CLEARLY_RISES = { z: 3.5, gap: 0.15 };
const MOST_SATURATED = 4;

export interface Finding {
  item: Item;
  /** Beyond the penalty. */
  gain: number;
}

export interface Case {
  test: Test;
  profiles: Int32Array;
  habit: Habit;
  /** The item as the writer coded it. */
  original: Item;
  sample: Sample;
}

/** Another key, if the present one does not rise with mastery and the masters' favourite clearly does. */
export function judgeKey(item: Item, { sample }: Case): Finding | undefined {
  if (item.kind !== 'choice' || item.options.filter(({ key }) => key).length > 1) return undefined;
  const { vectors, top, levels } = codingOf(item);
  const chances = groupChances({ groups: 2, groupOf: (profile) => +contains(profile, vectors[top]) }, sample);
  const n = sample.answers.length;
  const mastery = Float64Array.from(sample.answers, (_, i) => chances[2 * i + 1]);
  const mean = sum(mastery) / n;
  const spread = mastery.reduce((sum, chance) => sum + (chance - mean) ** 2, 0);

  // Each option's share, regressed on the chance of mastery.
  const trends = levels.map((_, h) => {
    const share = sample.answers.filter((answer) => answer === h).length / n;
    const gap = mastery.reduce((sum, chance, i) => (sample.answers[i] === h ? sum + chance - mean : sum), 0) / spread;
    return { gap, z: gap * Math.sqrt(spread / (share * (1 - share))), amongMasters: share + gap * (1 - mean) };
  });
  const key = trends[levels.indexOf(top)];
  const favourite = trends.reduce((best, trend) => (trend.amongMasters > best.amongMasters ? trend : best));
  if (key.z > RISES.z && key.gap > RISES.gap) return undefined;
  if (favourite === key || !(favourite.z > CLEARLY_RISES.z && favourite.gap > CLEARLY_RISES.gap)) return undefined;
  return { item: withKey(item, trends.indexOf(favourite)), gain: (sample.weight * favourite.z ** 2) / 2 };
}

/** The best coding one step from `item`, if it beats that one. Penalties count from the writer's coding. */
export function judgeCoding(item: Item, written: Item, found: Case): Finding | undefined {
  const { test, profiles, habit, sample } = found;
  function rough(coded: Item): number {
    const grouping = groupingOf(coded, habit);
    return countsScore(grouping, roughCounts(grouping, sample), habit) - penalty(coded, written, test);
  }
  const floor = rough(item) - SHORTLIST.behind;
  const shortlist = alternativesTo(item, profiles)
    .map((other) => ({ other, score: rough(other) }))
    .sort((a, b) => b.score - a.score)
    // A part played by one attribute hides from rough counts, so a scored item's neighbours are always weighed.
    .filter(({ other, score }, place) => (place < SHORTLIST.size && score > floor) || isNeighbour(other, item))
    .map(({ other }) => other);
  if (!shortlist.length) return undefined;

  const present = scoresOf(item, found);
  const findings = shortlist.map((other): Finding => {
    const { best } = scoresOf(other, found);
    // An idle attribute costs the saturated model little, so dropping one need only do no harm there.
    const dropped = other.kind === 'scored' && item.kind === 'scored' && contains(item.needs, other.needs);
    const gain = dropped && best > present.best ? best - present.simple : best - present.best;
    return { item: other, gain: gain - penalty(other, written, test) + penalty(item, written, test) };
  });
  const winner = findings.reduce((best, finding) => (finding.gain > best.gain ? finding : best));
  return winner.gain > 0 ? winner : undefined;
}

const isGraded = (item: Item): item is ScoredItem => item.kind === 'scored' && item.scale.labels.length > 2;
const isNeighbour = (one: Item, other: Item): boolean =>
  isGraded(one) && isGraded(other) && sizeOf(one.needs ^ other.needs) === 1;

/**
 * The log marginal likelihood under the better simple rule (all the attributes are needed, or each helps equally), and
 * under whichever rule suits the item best.
 */
export function scoresOf(
  item: Item,
  { sample, habit, original }: Case,
): { simple: number; best: number; counts: Float64Array } {
  const { score, counts } = weigh(groupingOf(item, habit), sample, habit);
  const { top, vectors } = codingOf(item);
  // It only defends the writer's vector: as a rival, it would add to any item whatever goes with its attributes.
  const additive = top === 1 && sizeOf(vectors[top]) > 1 && vectors.join() === codingOf(original).vectors.join();
  const simple = additive ? Math.max(score, weigh(additiveGrouping(item, habit), sample, habit).score) : score;
  const partial = item.kind === 'scored' && sizeOf(item.needs) > 1 && sizeOf(item.needs) <= MOST_SATURATED;
  return {
    simple,
    best: partial ? Math.max(simple, weigh(saturatedGrouping(item), sample, habit).score) : simple,
    counts,
  };
}
