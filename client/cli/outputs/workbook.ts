import writeExcelFile, { type CellObject, type Sheet } from 'write-excel-file/node';
import type { LazyResult } from '../../../server/engine/analysis/result.js';
import { InputError } from '../../../server/engine/errors.js';
import { counted, figure } from '../../../server/engine/wording.js';
import type { Cell } from './csv.js';
import { classSheets, studentSheets, type Table } from './sheets.js';

/** A workbook is built in memory. This also keeps it under Excel's 1,048,576 rows. */
const WORKBOOK_CELLS = 5_000_000;
const EXCEL_COLUMNS = 16_384;
/** Excel refuses a longer cell. */
const CELL_CHARACTERS = 32_767;

const FILLS = new Map([
  ['mastered', '#DCF0EC'],
  ['not yet', '#FCEBD5'],
]);

const HEADING = { fontFamily: 'Calibri', fontSize: 12, fontWeight: 'bold' } as const;

/** Not every spreadsheet grows a row to fit its text. Excel's tallest is 409 points. */
const lines = (count: number): CellObject => ({ wrap: true, height: Math.min(409, 16 * count) });

function textOf(cell: string): string {
  // Excel reads _x0041_ as "A", unless its underscore is written that way too.
  const text = cell.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_').slice(0, CELL_CHARACTERS);
  // The library looks texts up in a plain object, where "constructor" is taken. It drops the NUL as it writes.
  return text in Object.prototype ? `${text}\0` : text;
}

function sheetOf({ name, headers, rows }: Table): Sheet<never> {
  const sample = Array.from({ length: Math.min(200, rows.length) }, (_, at) => rows.at(at)!);
  const widthOf = (header: string, column: number): number =>
    Math.max(
      ...header.split(' ').map(({ length }) => length + 1),
      ...sample.map((row) => String(row[column] ?? '').length),
    );
  const widths = headers.map(
    (header, column) => 2 + Math.max(7, Math.min(widthOf(header, column), headers.length > 2 ? 48 : 110)),
  );
  const styled = (cell: Cell, column: number): CellObject | Cell =>
    typeof cell !== 'string'
      ? cell
      : cell.length > widths[column]
        ? { value: textOf(cell), ...lines(1 + Math.floor(cell.length / widths[column])) }
        : FILLS.has(cell)
          ? { value: cell, backgroundColor: FILLS.get(cell) }
          : textOf(cell);
  const heading = (header: string, column: number): CellObject => ({
    value: textOf(header),
    ...HEADING,
    ...lines(headers.some((text, at) => text.length >= widths[at]) ? 3 : 1),
    align: sample.some((row) => typeof row[column] === 'number') ? 'right' : 'left',
  });
  return {
    sheet: name,
    data: [headers.map(heading), ...Array.from({ length: rows.length }, (_, at) => rows.at(at)!.map(styled))],
    columns: widths.map((width) => ({ width })),
    stickyRowsCount: 1,
    stickyColumnsCount: 1,
  };
}

/** Texts are stored as texts, so no id loses its zeros and none is taken for a formula. */
export function workbook(result: LazyResult): Promise<Uint8Array> {
  const tables = [...studentSheets(result), ...classSheets(result)].filter(({ rows }) => rows.length);
  function refuseOver(limit: number, needed: number, what: string): void {
    if (needed > limit)
      throw new InputError(
        `A workbook holds at most ${figure(limit)} ${what}, and this result, with ${counted(result.examinees.length, 'student')}, needs ${figure(needed)}. Write a .csv or a .json, which have no limit.`,
      );
  }
  const cells = tables.reduce((sum, { headers, rows }) => sum + headers.length * rows.length, 0);
  refuseOver(WORKBOOK_CELLS, cells, 'cells');
  refuseOver(EXCEL_COLUMNS, Math.max(...tables.map(({ headers }) => headers.length)), 'columns on a sheet');
  return writeExcelFile(tables.map(sheetOf)).toBuffer();
}
