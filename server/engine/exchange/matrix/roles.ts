// What each column of a Q-matrix holds: told by its header where that says, else by its place and its values.
import { markOf, type Column } from './grid.js';

export interface Roles {
  item?: Column;
  option?: Column;
  key?: Column;
  text?: Column;
  attributes: Column[];
  ignored: Column[];
}

const ITEM = /^(item|question|q)s?[ ._]*(id|no\.?|nr\.?|num(ber)?|name|index|#)?$/i;
const OPTION = /^(coded[ ._]*)?(opt(ion)?s?|cat(eg(ory)?)?|choice|response|alternative)[ ._]*(id|no\.?|label|index)?$/i;
const KEY = /^(is[ ._]*)?(key|correct|answer)([ ._]*(key|answer|option))?$/i;
const TEXT = /^((item|question|option)[ ._]*)?(stem|text|wording)$/i;
const ASIDE = /^((row )?(totals?|sum|count)|notes?|comments?|remarks?|points?|marks?|weight)$/i;

/** A header that a program made up. */
export const isGeneric = (header: string): boolean => /^((V|X|\.\.\.|Column ?)?\d+|)$/.test(header);

const repeats = ({ cells }: Column): boolean => new Set(cells).size < cells.length;
const countsRows = ({ cells }: Column): boolean => cells.every((cell, row) => cell && +cell === +cells[0] + row);
const numbersRows = (column: Column): boolean => !column.header && column.cells.length > 3 && countsRows(column);
const marksIn = ({ cells }: Column): number => cells.filter((cell) => cell && markOf(cell) !== undefined).length;
const oddIn = ({ cells }: Column): string[] => cells.filter((cell) => markOf(cell) === undefined);

const isBinary = (column: Column): boolean => !oddIn(column).length && new Set(column.cells.map(markOf)).size === 2;

/** Marks, perhaps with slips or levels among them, which are refused later where they stand. */
const beginsAttributes = (column: Column): boolean =>
  !oddIn(column).length ||
  (oddIn(column).length < marksIn(column) && column.cells.some((cell) => cell && markOf(cell) === 0));

/** Past the first attribute, only a column of words is something else. */
const holdsWords = (column: Column): boolean =>
  oddIn(column).filter((cell) => /\p{L}/u.test(cell)).length > marksIn(column);

/** Of the columns before the attributes, the one that names items: one that repeats, else one of names, else any. */
function itemColumn(labels: Column[], rowNames: Column | undefined): Column | undefined {
  const numbered = labels.filter((column, at) => repeats(column) && labels.slice(at + 1).some(isShort));
  const candidates = rowNames ? [...labels, rowNames] : labels;
  return (
    numbered[0] ??
    candidates.find((column) => !repeats(column) && !countsRows(column) && isName(column)) ??
    candidates.find((column) => !repeats(column)) ??
    candidates[0]
  );
}

const isShort = ({ cells }: Column): boolean => cells.every((cell) => /^\*?(\d{1,2}|\p{L})\*?$/u.test(cell));
const isName = (column: Column): boolean =>
  !isShort(column) && column.cells.every((cell) => cell.split(' ').length < 3);

/** The column after the item's holds options when items repeat, or when it could be nothing else. */
function isOptionColumn(next: Column, item: Column, labels: Column[]): boolean {
  if (repeats(item)) return labels.includes(next);
  if (!isGeneric(next.header)) return false;
  return labels.includes(next) ? isShort(next) : item.header === 'V1' && next.cells.every((cell) => cell === '1');
}

export function rolesOf(columns: Column[]): Roles {
  // An attribute may be called "category" or "sum" too.
  const labelling = columns.filter((column) => !isBinary(column));
  const named = (pattern: RegExp, among = columns): Column | undefined =>
    among.find(({ header }) => pattern.test(header));
  const [key, text] = [named(KEY), named(TEXT)];
  let [item, option] = [named(ITEM, labelling), named(OPTION, columns.slice(0, 4)) ?? named(OPTION, labelling)];
  if (option && !labelling.includes(option) && !(item && repeats(item))) option = undefined;
  const unnamed = columns.filter(
    (column) =>
      ![item, option, key, text].includes(column) && !(ASIDE.test(column.header) && labelling.includes(column)),
  );
  // R writes the names of rows under an empty header, which it reads back as X.
  const rowNames =
    unnamed[0] === columns[0] && /^X?$/.test(unnamed[0]?.header) && columns[1]?.header && !repeats(columns[0])
      ? unnamed.shift()
      : undefined;
  const first = unnamed.findIndex(beginsAttributes);
  if (first < 0) return { attributes: [], ignored: [] };

  const labels = unnamed.slice(0, first);
  item ??= option ? columns[columns.indexOf(option) - 1] : itemColumn(labels, rowNames);
  const next = item && columns[columns.indexOf(item) + 1];
  if (!option && item && next && isOptionColumn(next, item, labels)) option = next;
  const attributes = unnamed
    .slice(first)
    .filter((column) => column !== item && column !== option && !holdsWords(column) && !numbersRows(column));
  const used = [item, option, key, text, rowNames, ...attributes];
  return {
    item,
    option,
    key,
    text,
    attributes,
    ignored: columns.filter((column) => !used.includes(column) && !countsRows(column)),
  };
}
