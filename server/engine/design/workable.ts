import { isUsable, type Analysis, type ItemSource } from '../language/source.js';
import { testOf, type Item, type Test } from '../qmatrix/test.js';
import { draftItem } from './drafts.js';

const isSound = (source: ItemSource): boolean =>
  !source.broken &&
  isUsable(source) &&
  new Set(source.options.map(({ option }) => option.label)).size === source.options.length;

/** A forecast and a repair ask only whether there is a text. */
const stub = (text: string | undefined): string | undefined => (text ? '…' : undefined);

function withoutWords(item: Item): Item {
  const { id, omit } = item;
  if (item.kind === 'scored') return { kind: 'scored', id, omit, scale: item.scale, needs: item.needs };
  const options = item.options.map((option) => ({ ...option, text: stub(option.text), why: stub(option.why) }));
  return { kind: 'choice', id, omit, options };
}

/**
 * As much of a file as its design can be judged on, errors or not, and the ids of the items with errors. Those stay as
 * omitted stand-ins, so that no new item takes their id. Rewording the file leaves the result as it was.
 */
export function workableTest({ test, items, names }: Analysis): { test: Test; leftOut: string[] } {
  const leftOut: string[] = [];
  const workable = items.flatMap((source): Item[] => {
    const { id, omit } = source.item;
    if (!id) return [];
    const first = names.item.get(id) === source;
    if (first && isSound(source)) return [withoutWords(source.item)];
    if (!omit) leftOut.push(id);
    return first && test.attributes.length ? [{ ...draftItem(undefined, id, 1), omit: true }] : [];
  });
  const parts = {
    nesting: test.nesting,
    attributes: test.attributes.map(({ name, requires }) => ({ name, requires })),
    misconceptions: test.misconceptions.map(({ name }) => ({ name })),
    scales: test.scales.filter(({ labels }) => labels.length > 1),
  };
  return { test: testOf({ ...parts, items: workable }), leftOut };
}
