// Between a file's analysis and the grid's items and places.
import { analyse } from '../../../server/engine/language/analyse.js';
import type { Analysis, ItemSource, VectorSource } from '../../../server/engine/language/source.js';
import type { Statement } from '../../../server/engine/language/syntax.js';
import { indexAt, type Span } from '../../../server/engine/language/tokens.js';
import type { Item, Test } from '../../../server/engine/qmatrix/test.js';
import type { GridItem, GridRow, Place, ToDesign } from '../../report/design/protocol.js';

function gridItem(item: Item, passage: string | undefined): GridItem {
  const { id, text, omit, testlet } = item;
  if (item.kind === 'scored')
    return { id, text, omit, testlet, passage, scale: item.scale.labels, rows: [{ key: true, vector: item.needs }] };
  const rows = item.options.map(({ label, key, vector, text }) => ({ label, key, vector, text }));
  return { id, text, omit, testlet, passage, rows };
}

function gridItems({ items, testlets }: Test): GridItem[] {
  const passages = new Map<string | undefined, string | undefined>(testlets.map(({ name, text }) => [name, text]));
  return items.map((item, j) =>
    gridItem(item, item.testlet === items[j - 1]?.testlet ? undefined : passages.get(item.testlet)),
  );
}

const sameRow = (a: GridRow, b: GridRow): boolean =>
  a.vector === b.vector && a.key === b.key && a.label === b.label && a.text === b.text;

const sameItem = (a: GridItem, b: GridItem): boolean =>
  a.id === b.id &&
  a.text === b.text &&
  a.omit === b.omit &&
  a.testlet === b.testlet &&
  a.passage === b.passage &&
  a.scale?.join('\n') === b.scale?.join('\n') &&
  a.rows.length === b.rows.length &&
  a.rows.every((row, m) => sameRow(row, b.rows[m]));

/** What turns one list into the other. A keystroke in a long test then sends one item. */
function spliceOf(before: GridItem[], after: GridItem[]): ToDesign['splice'] {
  const common = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < common && sameItem(before[head], after[head])) head++;
  while (head + tail < common && sameItem(before[before.length - 1 - tail], after[after.length - 1 - tail])) tail++;
  return { head, tail, items: after.slice(head, after.length - tail) };
}

function placeIn({ items }: Analysis, start: number, end: number): Place | null {
  const item = indexAt(items, end, (source) => source.start);
  if (item < 0 || items[item].end < start) return null;
  const label = items[item].options.find((option) => option.start <= end && start <= option.end)?.option.label;
  return { item, id: items[item].item.id, label };
}

const isOfItem = ({ kind }: Statement): boolean => kind === 'item' || kind === 'option';

/** The grid's items, and where they stand in the text. Each change gives what the page needs to follow it. */
export class GridModel {
  private items: GridItem[] = [];
  private whole?: Analysis;
  /** The one item that has changed since `whole`: its span in the present text, and its analysis behind the declarations. */
  private part?: Span & { index: number; analysis: Analysis; growth: number };

  read(analysis: Analysis): ToDesign['splice'] {
    [this.whole, this.part] = [analysis, undefined];
    return this.show(gridItems(analysis.test));
  }

  /**
   * Typing within one item costs only the reading of that item, however long the test. Gives nothing for any other
   * change. What an item does to others, such as taking an id, is left for the next `read`.
   */
  revise(text: string): ToDesign['splice'] {
    const { whole } = this;
    if (!whole) return undefined;
    let same = 0;
    while (same < text.length && text.charCodeAt(same) === whole.text.charCodeAt(same)) same++;
    const startOf = ({ statement }: ItemSource): number => statement.line.start;
    const index = this.part?.index ?? indexAt(whole.items, same, startOf);
    if (index < 0) return undefined;
    const next = whole.items.at(index + 1);
    const growth = text.length - whole.text.length;
    // The line end before the next item must stay too.
    const [start, end] = [startOf(whole.items[index]), next ? startOf(next) - 1 + growth : text.length];
    if (same < start || end <= start || !text.endsWith(whole.text.slice(end - growth))) return undefined;

    const others = whole.statements.filter((statement) => !isOfItem(statement)).map(({ line }) => line);
    if (others.some((line) => line.end > start && line.start < end - growth)) return undefined;
    const declarations = others.map((line) => `${whole.text.slice(line.start, line.end)}\n`).join('');
    const analysis = analyse(declarations + text.slice(start, end));
    if (analysis.items.length !== 1 || startOf(analysis.items[0]) !== declarations.length) return undefined;
    if (!analysis.statements.slice(others.length).every(isOfItem)) return undefined;
    const [item] = analysis.test.items;
    if (item.testlet !== this.items[index].testlet) return undefined;
    this.part = { index, start, end, analysis, growth };
    return this.show(this.items.with(index, gridItem(item, this.items[index].passage)));
  }

  /** The item and option that a line, given by its offsets, belongs to. */
  placeAt(start: number, end: number): Place | null {
    const { whole, part } = this;
    if (!part || end < part.start) return whole ? placeIn(whole, start, end) : null;
    if (end > part.end) return placeIn(whole!, start - part.growth, end - part.growth);
    const shift = part.analysis.text.length - part.end;
    const place = placeIn(part.analysis, start + shift, end + shift);
    return place && { ...place, item: part.index };
  }

  private show(items: GridItem[]): ToDesign['splice'] {
    const splice = spliceOf(this.items, items);
    this.items = items;
    return splice;
  }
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
