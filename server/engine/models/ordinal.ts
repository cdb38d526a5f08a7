// Liu and Jiang (2018). Every ordering is held by a value that may not be negative: a step down from one intercept
// to the next, or a step up from one category's effect to the next.
import { InputError } from '../errors.js';
import { codingOf } from '../qmatrix/levels.js';
import { contains, sizeOf, type Mask } from '../qmatrix/mask.js';
import { labelsOf, type ChoiceItem, type ScoredItem } from '../qmatrix/test.js';
import { hitRateItem } from '../simulation/hit-rate.js';
import { figure } from '../wording.js';
import { logit, logitRow, type Column, type Draft, type Entry } from './draft.js';
import { byAll, byCombination, type Grouping } from './groups.js';
import { SHARED, type Label, type LogitRow, type Quantity } from './model.js';

export type Core = 'dina' | undefined;

/** An item's update is cubic in the number of its parameters. */
const MOST_EFFECTS = 800;
/** How far each intercept starts below the one before. */
const DROP = 0.8;

function groupingOf(draft: Draft, { item }: Entry, core: Core, effectsEach: number): Grouping {
  const { involved } = codingOf(item);
  const grouping = (core ? byAll : byCombination)(involved, draft.attributes);
  const effects = (grouping.vectors.length - 1) * effectsEach;
  if (effects <= MOST_EFFECTS) return grouping;
  throw new InputError(
    `Item ${item.id} involves ${sizeOf(involved)} attributes, which gives it ${figure(effects)} effects, and the limit is ${MOST_EFFECTS}. ` +
      'Use nrdm, ordm or mordm with --core dina, which keeps only the highest interaction, or declare prerequisites.',
  );
}

/** A column that enters the logits of those who have its vector. */
type Term = [vector: Mask, ...Column];

function rowsOf(draft: Draft, entry: Entry, grouping: Grouping, terms: Term[]): LogitRow[] {
  const at = draft.place(entry, grouping);
  const offsets = new Float64Array(labelsOf(entry.item).length);
  return grouping.vectors.map((has, group) => {
    const columns = terms.filter(([vector]) => contains(has, vector)).map(([, ...column]) => column);
    return logitRow(at + group * offsets.length, offsets, columns);
  });
}

const sumOf = (label: Label, indices: number[]): Quantity => ({ label, terms: indices.map((index) => [index, 1]) });

/** Masters and non-masters start as far apart as on a right/wrong item with the hit rate. */
function plausibleScale(
  { item, hitRate }: Entry<ScoredItem>,
  { vectors }: Grouping,
): { first: number; effect: number } {
  const gap = Math.max(0, logit(hitRate));
  return { first: (DROP * (item.scale.labels.length - 2)) / 2 - gap, effect: (2 * gap) / (vectors.length - 1) };
}

/** ordm for one item; mordm for several with the same attributes and number of categories, which share their steps. */
export function addOrdinal(draft: Draft, entries: Entry<ScoredItem>[], core: Core, steps: 'own' | 'shared'): void {
  const { needs, scale } = entries[0].item;
  const width = scale.labels.length;
  const grouping = groupingOf(draft, entries[0], core, 1);
  const vectors = grouping.vectors.slice(1);

  draft.logits(() => {
    const own = entries.map((entry) => {
      const { first, effect } = plausibleScale(entry, grouping);
      return {
        intercept: draft.value(first, `intercept of ${width}`, entry.index),
        effects: vectors.map(() => draft.value(effect, `effect of ${vectors.length} on ${width}`, entry.index, 0)),
      };
    });
    const owner = steps === 'own' ? entries[0].index : SHARED;
    const drops = scale.labels.slice(2).map((_, s) => draft.value(DROP, `drop ${s + 2} of ${width}`, owner, 0));
    const below = (count: number): Quantity['terms'] => drops.slice(0, count).map((drop) => [drop, -1]);

    const rows = entries.flatMap((entry, k) => {
      const {
        id: item,
        scale: { labels },
      } = entry.item;
      const { intercept, effects } = own[k];
      draft.quantities.push(() => [
        ...labels.slice(1).map((category, s): Quantity => ({
          label: { name: 'intercept', item, category },
          terms: [[intercept, 1], ...below(s)],
        })),
        ...effects.map((effect, e) => sumOf({ name: 'effect', item, attributes: draft.names(vectors[e]) }, [effect])),
      ]);
      return rowsOf(draft, entry, grouping, [
        [0, intercept, (m) => m],
        ...effects.map((effect, e): Term => [vectors[e], effect, (m) => m]),
        ...drops.map((drop, s): Term => [0, drop, (m) => -Math.max(0, m - s - 1)]),
      ]);
    });
    if (steps === 'shared')
      draft.quantities.push(() =>
        drops.map((_, s) => ({
          label: { name: 'step', category: `${s + 2} of ${width - 1}`, attributes: draft.names(needs) },
          terms: below(s + 1),
        })),
      );
    return rows;
  });
}

/** nrdm: an intercept and effects for each category but the first. On a scale, effects do not fall as categories rise. */
export function addNominal(draft: Draft, entry: Entry, core: Core): void {
  const { item, index } = entry;
  const categories = labelsOf(item).slice(1);
  const grouping = groupingOf(draft, entry, core, categories.length);
  const start =
    item.kind === 'choice' ? optionEffects({ ...entry, item }, grouping) : scaleEffects({ ...entry, item }, grouping);

  draft.logits(() => {
    const terms = grouping.vectors.flatMap((vector, group) => {
      const rising = group > 0 && item.kind === 'scored';
      const name = group ? 'effect' : 'intercept';
      const indices = start[group].map((value, s) => {
        const place = item.kind === 'scored' ? `${s + 1} of ${categories.length + 1}` : 'of an option';
        return draft.value(value, `${name} ${place} near ${Math.round(value)}`, index, rising ? 0 : -Infinity);
      });
      draft.quantities.push(() =>
        categories.map((category, s) =>
          sumOf(
            { name, item: item.id, category, ...(group && { attributes: draft.names(vector) }) },
            indices.slice(rising ? 0 : s, s + 1),
          ),
        ),
      );
      return indices.map((value, s): Term => [vector, value, (m) => +(rising ? m > s : m === s + 1)]);
    });
    return rowsOf(draft, entry, grouping, terms);
  });
}

/** Vector × category, from the second: the values at which nrdm equals ordm's start. */
function scaleEffects(entry: Entry<ScoredItem>, grouping: Grouping): number[][] {
  const { first, effect } = plausibleScale(entry, grouping);
  return grouping.vectors.map((vector) =>
    entry.item.scale.labels.slice(1).map((_, s) => (vector ? effect : (s + 1) * (first - (DROP * s) / 2))),
  );
}

/** Vector × category, from the second: the values at which nrdm equals mc-dina's start. */
function optionEffects({ item, hitRate }: Entry<ChoiceItem>, { vectors }: Grouping): number[][] {
  const plausible = hitRateItem(item, hitRate);
  const effects: number[][] = [];
  for (const vector of vectors) {
    const [reference, ...shares] = plausible.probabilities
      .subarray(plausible.groupOf(vector) * item.options.length)
      .slice(0, item.options.length);
    const within = effects.filter((_, earlier) => contains(vector, vectors[earlier]));
    effects.push(
      shares.map((share, s) => within.reduce((rest, effect) => rest - effect[s], Math.log(share / reference))),
    );
  }
  return effects;
}
