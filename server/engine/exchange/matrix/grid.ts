// Finds the table itself among titles, notes and empty rows.
import { InputError } from '../../errors.js';
import { numberOf, unguarded } from '../../responses/spelling.js';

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
  if (/^(1|x|✓|✔|true|yes)$/i.test(cell)) return 1;
  return /^(0|-|–|false|no|)$/i.test(cell) ? 0 : undefined;
}

/** A whole number is written plainly, whatever a spreadsheet made of it. Ids such as 007 and 1.10 stay as typed. */
function tidy(cell: string): string {
  const text = unguarded(cell.replace(/[\u200B\uFEFF]/g, ''))
    .replace(/\s+/g, ' ')
    .normalize();
  const number = /[.,]0+$|e[-+]\d|^[０-９]+$/i.test(text) ? numberOf(text) : undefined;
  return Number.isInteger(number) ? String(number) : text;
}

interface Row {
  cells: string[];
  line: number;
}

const filled = (cells: string[]): number => cells.filter(Boolean).length;
const marks = (cells: string[]): number => cells.filter((cell) => cell && markOf(cell) !== undefined).length;
const reach = (cells: string[]): number => cells.findLastIndex(Boolean) + 1;
const MOST_COLUMNS = 500;
const TOTAL = /^(totals?|sum|count)\b/i;
const SIDEWAYS = /^(attribute|skill)s?$/i;

function rowsIn(raw: string[][]): Row[] {
  const rows = raw
    .map((cells, index) => ({ cells: cells.map(tidy), line: index + 1 }))
    .filter(({ cells }) => filled(cells) && !/^(# |```)/.test(cells[0]));
  if (rows.some(({ cells }) => cells.length > 1)) return rows;
  // R's write.table and plain lists of bits have spaces between cells.
  return rows.map(({ cells: [text], line }) => ({
    cells: text.match(/"[^"]*"|\S+/g)!.map((cell) => cell.replace(/^"|"$/g, '')),
    line,
  }));
}

/** A header may hold a mark by chance: an X, as R names a column, or attributes numbered from 1. */
function hasMarks(cells: string[]): boolean {
  const end = cells.slice(1).filter(Boolean);
  const numbers = end.length > 1 && +end.at(-1)! > 1 && end.slice(-+end.at(-1)!).every((cell, k) => +cell === k + 1);
  const names = cells.filter((cell, at) => cell && !(cell === 'X' && at === 0));
  return !numbers && marks(names) > 0;
}

/** The fullest row above the first marks, unless that is too short to be more than a title. */
function headerAt(rows: Row[], start: number): number {
  const fullest = rows.slice(0, start).reduce((most, { cells }) => Math.max(most, filled(cells)), 0);
  const width = reach(rows[start].cells);
  if (fullest < 2 && width > 2) return -1;
  return rows.slice(0, start).findLastIndex(({ cells }) => filled(cells) === fullest && reach(cells) >= width - 1);
}

/** A total, the header again, a rule of dashes, or a lone remark: a lone name is an item that has no marks. */
function isAside(cells: string[], header: string[], atFoot: boolean): boolean {
  const first = cells.find(Boolean)!;
  if ((atFoot && TOTAL.test(first)) || cells.join() === header.join()) return true;
  if (/^item|^$/i.test(header[0] ?? '-') && cells.every((cell) => /^-*$/.test(cell))) return true;
  return filled(cells) === 1 && (atFoot ? /:| \D/ : / \D/).test(first);
}

export function gridOf(raw: string[][], path: string): Grid {
  const rows = rowsIn(raw);
  if (!rows.length) throw new InputError({ path, message: 'This file is empty.' });
  const widest = rows.reduce((most, { cells }) => Math.max(most, reach(cells)), 0);
  if (widest > MOST_COLUMNS)
    throw new InputError({
      path,
      message: `This table is past the limit of ${MOST_COLUMNS} columns. A Q-matrix has a column for each attribute.`,
    });
  const start = rows.findIndex(({ cells }) => hasMarks(cells));
  if (start < 0) return { header: [], body: [], lines: [], short: [], outside: [] };
  const headed = headerAt(rows, start);
  const header = [...(rows[headed]?.cells ?? [])];
  const below = rows.slice(headed < 0 ? start : headed + 1);
  const last = below.findLastIndex(({ cells }) => marks(cells));
  const aside = below.map(({ cells }, index) => isAside(cells, header, index >= last));
  const body = below.filter((_, index) => !aside[index]);
  const outside = below.filter((_, index) => aside[index]).map(({ line }) => line);

  // R's write.table leaves out the header of the row names.
  if (header.length && body.every(({ cells }) => cells.length === header.length + 1 && cells.at(-1)))
    header.unshift('');
  const overlong = header.length ? body.find(({ cells }) => reach(cells) > header.length) : undefined;
  if (overlong)
    throw new InputError({ path, line: overlong.line, message: 'This row has more cells than the header.' });
  if (SIDEWAYS.test(header[0] ?? '')) {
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
  const width = reach(header.length ? header : (body[0]?.cells ?? []));
  return {
    header,
    body: body.map(({ cells }) => cells),
    lines: body.map(({ line }) => line),
    short: body.map(({ cells }) => cells.length < width),
    outside,
  };
}

/** The columns that have a header or a value. */
export function columnsOf({ header, body }: Grid): Column[] {
  const width = body.reduce((most, cells) => Math.max(most, reach(cells)), reach(header));
  return Array.from({ length: width }, (_, at) => ({
    header: header[at] ?? '',
    cells: body.map((cells) => cells[at] ?? ''),
    position: at + 1,
  })).filter((column) => column.header || filled(column.cells));
}
