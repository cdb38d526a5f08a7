// Between a file's analysis and the grid's items and places.
import type { Analysis, ItemSource, VectorSource } from '../../../server/engine/language/source.js';
import type { Item } from '../../../server/engine/qmatrix/test.js';
import type { GridItem, GridRow, Place, ToDesign } from '../../report/design/protocol.js';

export function gridItem(item: Item): GridItem {
  const { id, text, omit, testlet } = item;
  if (item.kind === 'scored')
    return { id, text, omit, testlet, scale: item.scale.labels, rows: [{ key: true, vector: item.needs }] };
  const rows = item.options.map(({ label, key, vector, text }) => ({ label, key, vector, text }));
  return { id, text, omit, testlet, rows };
}

const sameRow = (a: GridRow, b: GridRow): boolean =>
  a.vector === b.vector && a.key === b.key && a.label === b.label && a.text === b.text;

const sameItem = (a: GridItem, b: GridItem): boolean =>
  a.id === b.id &&
  a.text === b.text &&
  a.omit === b.omit &&
  a.testlet === b.testlet &&
  a.scale?.join('\n') === b.scale?.join('\n') &&
  a.rows.length === b.rows.length &&
  a.rows.every((row, m) => sameRow(row, b.rows[m]));

/** What turns one list into the other. A keystroke in a long test then sends one item. */
export function spliceOf(before: GridItem[], after: GridItem[]): ToDesign['splice'] {
  const common = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < common && sameItem(before[head], after[head])) head++;
  while (head + tail < common && sameItem(before[before.length - 1 - tail], after[after.length - 1 - tail])) tail++;
  return { head, tail, items: after.slice(head, after.length - tail) };
}

/** The item and option that a line, given by its offsets, belongs to. */
export function placeAt({ items }: Analysis, start: number, end: number): Place | null {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].start <= end) low = middle + 1;
    else high = middle;
  }
  const source = items[low - 1] as ItemSource | undefined;
  if (!source || source.end < start) return null;
  const label = source.options.find((option) => option.start <= end && start <= option.end)?.option.label;
  return { item: low - 1, id: source.item.id, label };
}

/** The item and the line of a place, with the option's index if it names one. Nothing if they have gone. */
export function sourceAt(
  analysis: Analysis,
  { item: index, id, label }: Place,
): { item: ItemSource; row: VectorSource; h?: number } | undefined {
  const item = analysis.items[index]?.item.id === id ? analysis.items[index] : analysis.names.item.get(id);
  if (!item || label === undefined) return item && { item, row: item };
  const h = item.options.findIndex(({ option }) => option.label === label);
  return h < 0 ? undefined : { item, row: item.options[h], h };
}
