import { idealLevel } from '../qmatrix/levels.js';
import { compareVectors, toBits, type Mask } from '../qmatrix/mask.js';
import { analysedItems, namesIn, type Test } from '../qmatrix/test.js';
import { tableOf, type ItemTable } from './trial.js';

/** Two profiles that differ in one attribute. No others are more alike: whatever tells these apart tells more distant ones. */
export interface Confusion {
  /** Without the attribute and with it, as bits. */
  profiles: [string, string];
  attribute: string;
  /** The attributes that both have. */
  shared: string[];
  /** The chance that a student with either is nearer to the other under mc-npc, ties counting half. At .5 it is a toss-up. */
  rate: number;
  /** The items that tell them apart. */
  items: number;
  /** How many other pairs that differ in this attribute are as easily confused. */
  alike: number;
}

/** Distances are counted in sixtieths, which is exact for items of up to six options. */
const STEPS = 60;
/** So many standard deviations apart, a pair is never confused. */
const APART = 6;
const FINALISTS = 4;

/** How one item's response favours a student's own profile over the other: each lead in distance, and its chance. */
interface Lead {
  leads: number[];
  chances: number[];
  mean: number;
  variance: number;
}

function leadOf({ categories, chances: all, penalties }: ItemTable, own: number, other: number): Lead {
  const chances = [...all.subarray(own * categories, (own + 1) * categories)];
  const leads = chances.map((_, m) =>
    Math.round(STEPS * (penalties[other * categories + m] - penalties[own * categories + m])),
  );
  const mean = leads.reduce((sum, lead, m) => sum + lead * chances[m], 0);
  return { leads, chances, mean, variance: leads.reduce((sum, lead, m) => sum + (lead - mean) ** 2 * chances[m], 0) };
}

function standardLead(items: readonly Lead[]): number {
  let [mean, variance] = [0, 1e-9];
  for (const item of items) {
    mean += item.mean;
    variance += item.variance;
  }
  return mean / Math.sqrt(variance);
}

/** The chance that the leads sum to less than nothing, by convolution. */
function chanceOfLosing(items: readonly Lead[]): number {
  if (standardLead(items) > APART) return 0;
  let sums = new Map([[0, 1]]);
  for (const { leads, chances } of items) {
    const next = new Map<number, number>();
    for (const [sum, chance] of sums)
      if (chance > 1e-10)
        leads.forEach((lead, m) => next.set(sum + lead, (next.get(sum + lead) ?? 0) + chance * chances[m]));
    sums = next;
  }
  return [...sums].reduce((total, [sum, chance]) => total + (chance * (1 - Math.sign(sum))) / 2, 0);
}

/** For each attribute, the pair that differs in it alone and is most easily confused; the worst first. Not simulated. */
export function confusionsOf(test: Test, profiles: Int32Array, hitRate: number): Confusion[] {
  const { attributes } = test;
  const items = analysedItems(test).map((item) => {
    const table = tableOf(test, item, hitRate);
    const { coding } = table;
    return { coding, leads: coding.vectors.map((_, a) => coding.vectors.map((_, b) => leadOf(table, a, b))) };
  });
  const permitted = new Set(profiles);
  const simplestFirst = [...profiles].sort(compareVectors);

  const worst = attributes.map(({ name }, k): Confusion => {
    const involving = items.filter(({ coding }) => (coding.involved >> k) & 1);
    const kinds = new Map<string, { without: Mask; ways: Lead[][]; score: number; pairs: number }>();
    for (const without of simplestFirst) {
      if ((without >> k) & 1 || !permitted.has(without | (1 << k))) continue;
      const ways: Lead[][] = [[], []];
      for (const { coding, leads } of involving) {
        const [a, b] = [idealLevel(coding, without), idealLevel(coding, without | (1 << k))];
        if (a === b) continue;
        ways[0].push(leads[a][b]);
        ways[1].push(leads[b][a]);
      }
      // The normal approximation only chooses which pairs get the exact figure.
      const [up, down] = ways.map(standardLead);
      const kind = `${ways[0].length} ${up.toFixed(6)} ${down.toFixed(6)}`;
      const score = 1 / (1 + Math.exp(1.7 * up)) + 1 / (1 + Math.exp(1.7 * down));
      if (kinds.has(kind)) kinds.get(kind)!.pairs++;
      else kinds.set(kind, { without, ways, score, pairs: 1 });
    }
    const [{ without, ways, pairs, rate }] = [...kinds.values()]
      .sort((a, b) => b.score - a.score)
      .slice(0, FINALISTS)
      .map((kind) => ({ ...kind, rate: (chanceOfLosing(kind.ways[0]) + chanceOfLosing(kind.ways[1])) / 2 }))
      .sort((a, b) => b.rate - a.rate);
    return {
      profiles: [toBits(without, attributes.length), toBits(without | (1 << k), attributes.length)],
      attribute: name,
      shared: namesIn(without, attributes),
      rate,
      items: ways[0].length,
      alike: pairs - 1,
    };
  });
  return worst.filter(({ rate }) => rate >= 0.0005).sort((a, b) => b.rate - a.rate);
}
