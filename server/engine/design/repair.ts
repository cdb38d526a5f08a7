import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { completenessOf, type Completeness } from '../qmatrix/completeness.js';
import { codingOf } from '../qmatrix/levels.js';
import { contains, toBits, type Mask } from '../qmatrix/mask.js';
import { analysedItems, namesIn, type ChoiceItem, type Test } from '../qmatrix/test.js';
import { figure, listed } from '../wording.js';
import { draftItem, nextId, recoded, typicalItem } from './drafts.js';
import { fewestNeeds } from './needs.js';
import { place, spareOptions } from './placement.js';
import { itemBrief, wrongAnswerBrief } from './briefs.js';

export interface RepairStep {
  /** Code an uncoded distractor, or add an item. */
  kind: 'code' | 'add';
  item: string;
  /** The distractor to code. */
  option?: string;
  /** The distractor's vector, or the new item's key's, as bits. */
  vector: string;
  /** What the writer must then write. */
  write: string;
  /** The profiles told apart once this step and those before it are taken, and how many of them this step adds. */
  distinct: number;
  gain: number;
  /** The attributes that from this step on can be told for every student. */
  settles: string[];
}

export interface Repair {
  /** Permitted profiles, and how many of them the test tells apart as it stands. */
  profiles: number;
  distinct: number;
  /** None when the test is complete already. */
  steps: RepairStep[];
  warnings: string[];
  /** The test after every step, without the links to responses that no longer fit it. */
  repaired: Test;
}

const ALTERNATIVES = 24;

/** The fewest changes found that make a test complete and add no warning; of those, the fewest new items. */
export function repair(test: Test): Repair {
  const { attributes } = test;
  const completeness = completenessOf(analysedItems(test).map(codingOf), attributes);
  const { profiles, distinct } = completeness;
  const placed = completeness.complete ? [] : place(test, fewestNeeds(completeness, attributes, ALTERNATIVES));
  const typical = typicalItem(test);
  const items = [...test.items];
  const advance = tracker(completeness);

  const steps = placed.map(({ vector, host }): RepairStep => {
    const { settled, ...gains } = advance(vector);
    const outcome = { ...gains, settles: namesIn(settled, attributes) };
    const bits = toBits(vector, attributes.length);
    if (host === undefined) {
      const item = draftItem(typical, nextId(items), vector);
      items.push(item);
      return { kind: 'add', item: item.id, vector: bits, write: itemBrief(vector, attributes), ...outcome };
    }
    const item = items[host] as ChoiceItem;
    const [{ label }] = spareOptions(item.options);
    items[host] = recoded(item, label, vector);
    const write = wrongAnswerBrief(vector, codingOf(items[host]), attributes);
    return { kind: 'code', item: item.id, option: label, vector: bits, write, ...outcome };
  });
  if (items.length > LIMITS.items)
    throw new InputError(`The repair needs new items, and would pass the limit of ${figure(LIMITS.items)} items.`);
  return {
    profiles: profiles.length,
    distinct,
    steps,
    warnings: repairWarnings(test, steps),
    repaired: { ...test, items, links: steps.length ? [] : test.links },
  };
}

/** What else the writer must see to after taking the steps. */
export function repairWarnings({ items, links, forms }: Test, steps: readonly RepairStep[]): string[] {
  const stepsOn = (id: string): number => steps.filter(({ item }) => item === id).length;
  const changed = items.filter((item): item is ChoiceItem => item.kind === 'choice' && stepsOn(item.id) > 0);
  const filled = changed.filter(({ id, options }) => spareOptions(options).length === stepsOn(id));
  const added = steps.filter(({ kind }) => kind === 'add').map(({ item }) => item);
  const ids = (some: readonly ChoiceItem[]): string => listed(some.map(({ id }) => id));
  return [
    filled.length &&
      `Give ${ids(filled)} one more plain wrong answer: mc-npc learns little from an item with every option coded.`,
    links.length &&
      steps.length &&
      'The linked responses were given to the test as it was, so the repair turns their lines into comments.',
    forms.length && added.length && `Add ${listed(added)} to the printed forms.`,
  ].filter((warning) => typeof warning === 'string');
}

/** Follows completeness step by step. A vector that fits its item shows in every profile that holds it. */
function tracker(completeness: Completeness): (vector: Mask) => { distinct: number; gain: number; settled: Mask } {
  const { profiles, least, witnesses } = completeness;
  let { distinct } = completeness;
  let hidden = witnesses.reduce((mask, witness, k) => (witness ? mask | (1 << k) : mask), 0);
  return (vector) => {
    const before = { distinct, hidden };
    distinct = hidden = 0;
    for (const profile of profiles) {
      if (contains(profile, vector)) least[profile] |= vector;
      if (least[profile] === profile) distinct++;
      hidden |= profile & ~least[profile];
    }
    return { distinct, gain: distinct - before.distinct, settled: before.hidden & ~hidden };
  };
}
