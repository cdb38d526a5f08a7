import type { ModelSettings } from '../analysis/settings.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import { analysedItems, type ChoiceItem, type ScoredItem, type Test } from '../qmatrix/test.js';
import { DEFAULT_HIT_RATE } from '../simulation/hit-rate.js';
import { addBinary } from './binary.js';
import { addDistribution } from './distribution.js';
import { Draft, type Entry } from './draft.js';
import { addMcDina } from './mc-dina.js';
import type { Model } from './model.js';
import { addNominal, addOrdinal } from './ordinal.js';
import { addSlips, addTestlet } from './slip.js';

export type Specification = Pick<ModelSettings, 'method' | 'profiles' | 'core'>;

/** What `Model.start` describes. */
export interface Plausible {
  /** One for all, or a function of the item's position. */
  hitRate?: number | ((item: number) => number);
  /** One for all, or a function of the testlet's name. */
  testletVariance?: number | ((testlet: string) => number);
}

const DEFAULT_TESTLET_VARIANCE = 0.5;

/**
 * The method governs its own kind of item. Other choice items follow mc-dina, and other scored items ordm.
 * Items that nobody answered, given by position, tell no profiles apart.
 */
export function buildModel(
  test: Test,
  { method, profiles, core }: Specification,
  options: Plausible & { unanswered?: number[] } = {},
): Model {
  const { hitRate = DEFAULT_HIT_RATE, testletVariance = DEFAULT_TESTLET_VARIANCE, unanswered = [] } = options;
  const permitted = fittableProfiles(test.attributes);
  const draft = new Draft(test.attributes);
  const testlets = new Map<string, Entry<ChoiceItem>[]>();
  const scales = new Map<string, Entry<ScoredItem>[]>();
  const binary = method === 'dina' || method === 'dino' || method === 'gdina';

  analysedItems(test).forEach((item, index) => {
    const entry = { item, index, hitRate: typeof hitRate === 'number' ? hitRate : hitRate(index) };
    if (method === 'nrdm') addNominal(draft, entry, core);
    else if (binary && (item.kind === 'choice' || item.scale.labels.length === 2)) addBinary(draft, entry, method);
    else if (item.kind === 'scored') {
      if (method === 'mordm') collect(scales, `${item.needs} ${item.scale.labels.length}`, { ...entry, item });
      else addOrdinal(draft, [{ ...entry, item }], core, 'own');
    } else if (method === 'mc-cdt' && item.testlet !== undefined) collect(testlets, item.testlet, { ...entry, item });
    else if (method === 'mc-s-dina1' || method === 'mc-cdt') addSlips(draft, { ...entry, item }, 'item');
    else if (method === 'mc-s-dina2') addSlips(draft, { ...entry, item }, 'option');
    else addMcDina(draft, { ...entry, item });
  });
  for (const entries of scales.values()) addOrdinal(draft, entries, core, 'shared');
  for (const [name, entries] of testlets) {
    // An effect on a single item cannot be told from its slip rate.
    if (entries.length === 1) addSlips(draft, entries[0], 'item');
    else
      addTestlet(draft, name, entries, typeof testletVariance === 'number' ? testletVariance : testletVariance(name));
  }

  const classesAt = draft.cells;
  const classes = addDistribution(
    draft,
    permitted,
    profiles,
    draft.items.filter((_, j) => !unanswered.includes(j)),
  );
  const constants = new Float64Array(draft.cells);
  for (const [at, shares] of draft.constants) constants.set(shares, at);
  return {
    items: draft.items,
    testlets: draft.testlets,
    classes,
    classesAt,
    constants,
    blocks: draft.blocks,
    start: new Float64Array(draft.start),
    lower: new Float64Array(draft.lower),
    roles: new Int32Array(draft.roles),
    roleNames: [...draft.roleNames.keys()],
    owners: new Int32Array(draft.owners),
    quantities: () => draft.quantities.flatMap((spell) => spell()),
    data: draft.items.some(({ width, outcomes }) => width < outcomes.length) ? 'right/wrong' : 'options',
  };
}

function collect<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}
