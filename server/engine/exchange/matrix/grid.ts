// Finds the table itself among titles, notes and empty rows.
import { InputError } from '../../errors.js';

export interface Grid {
  header: string[];
  body: string[][];
  /** The number of each row of the body in its file. */
  lines: number[];
  /** Whether each row of the body ends before the others do. */
  short: boolean[];
  /** The numbers of rows below the header that are notes or totals. */
  outside: number[];
}

export interface Column {
  header: string;
  cells: string[];
  /** From 1. */
  position: number;
}

/** 1 or 0 as people and programs write them. */
export function markOf(cell: string): 0 | 1 | undefined {
  if (/^(1([.,]0+)?|x|✓|✔|true|yes)$/i.test(cell)) return 1;
  return /^(0([.,]0+)?|-|–|false|no|)$/i.test(cell) ? 0 : undefined;
}

/** Without the apostrophe that keeps a spreadsheet from taking a name for a formula. */
export const tidy = (cell: string): string =>
  cell
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^'(?=[-+=@])/, '')
    .normalize();

const filled = (cells: string[]): number => cells.filter(Boolean).length;
const marks = (cells: string[]): number => cells.filter((cell) => cell && markOf(cell) !== undefined).length;
const TOTAL = /^(totals?|sum|count)\b/i;
const SIDEWAYS = /^(attribute|skill)s?$/i;

export function gridOf(raw: string[][], path: string): Grid {
  let rows = raw
    .map((cells, index) => ({ cells: cells.map(tidy), line: index + 1 }))
    .filter(({ cells }) => filled(cells) && !/^# /.test(cells[0]));
  // R's write.table and plain lists of bits have spaces between cells.
  if (rows.every(({ cells }) => cells.length === 1))
    rows = rows.map(({ cells: [text], line }) => ({
      cells: (text.match(/"[^"]*"|\S+/g) ?? []).map((cell) => cell.replace(/^"|"$/g, '')),
      line,
    }));
  if (!rows.length) throw new InputError({ path, message: 'This file is empty.' });

  // A header may hold a mark by chance: R's X over the row names, or attributes numbered from 1.
  const isHeader = (cells: string[]): boolean => {
    const last = cells.filter(Boolean).slice(-2);
    const numbered =
      cells.length > 2 &&
      cells
        .slice(1)
        .filter((cell) => /^\d+$/.test(cell))
        .map(Number)
        .join()
        .match(/^(0,)?1,2(,3|$)/) &&
      last[1] !== '0' &&
      last[1] !== '1';
    return !!numbered || !marks(cells.map((cell, at) => (at === 0 && cell === 'X' ? '' : cell)));
  };
  const start = rows.findIndex(
    ({ cells }) => !isHeader(cells) && (filled(cells) > 1 || cells.length === 1 || marks(cells)),
  );
  if (start < 0) return { header: [], body: [], lines: [], short: [], outside: [] };
  const width = rows.slice(start).reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const reach = (cells: string[]): number => cells.findLastIndex(Boolean) + 1;
  // The header is the last row above the marks that spans them. Rows between the two have no marks, and are the table's.
  const above = rows.slice(0, start);
  const headed = above.findLastIndex(
    ({ cells }) =>
      reach(cells) >= reach(rows[start].cells) - 1 &&
      filled(cells) > (width > 2 ? 1 : 0) &&
      filled(cells) >= Math.max(...above.map((row) => filled(row.cells))),
  );
  const header = [...(rows[headed]?.cells ?? [])];
  const below = rows.slice(headed < 0 ? start : headed + 1);
  const end = below.findLastIndex(({ cells }) => marks(cells) && !TOTAL.test(cells.find(Boolean)!));
  const isNote = (cells: string[], index: number): boolean =>
    TOTAL.test(cells.find(Boolean)!) ||
    (width > 1 &&
      filled(cells) === 1 &&
      (index > end ? /[ :]/.test(cells.find(Boolean)!) : / \D/.test(cells.find(Boolean)!))) ||
    cells.join() === header.join();
  const body = below.filter(({ cells }, index) => !isNote(cells, index));
  // R's write.table leaves out the header of the row names.
  if (header.length && body.every(({ cells }) => cells.length === header.length + 1 && cells.at(-1)))
    header.unshift('');
  const overlong = header.length ? body.find(({ cells }) => reach(cells) > header.length) : undefined;
  if (overlong)
    throw new InputError({ path, line: overlong.line, message: 'This row has more cells than the header.' });

  const outside = below.filter(({ cells }, index) => isNote(cells, index)).map(({ line }) => line);
  if (!SIDEWAYS.test(header[0] ?? ''))
    return {
      header,
      body: body.map(({ cells }) => cells),
      lines: body.map(({ line }) => line),
      short: body.map(({ cells }) => cells.length < reach(header)),
      outside,
    };
  const [names, ...turned] = header
    .map((first, at) => [first, ...body.map(({ cells }) => cells[at] ?? '')])
    .filter(filled);
  return {
    header: ['item', ...names.slice(1)],
    body: turned,
    lines: turned.map(() => rows[headed].line),
    short: [],
    outside,
  };
}

/** The columns that have a header or a value. */
export function columnsOf({ header, body }: Grid): Column[] {
  const width = body.reduce((most, cells) => Math.max(most, cells.length), header.length);
  return Array.from({ length: width }, (_, at) => ({
    header: header[at] ?? '',
    cells: body.map((cells) => cells[at] ?? ''),
    position: at + 1,
  })).filter((column) => column.header || filled(column.cells));
}
