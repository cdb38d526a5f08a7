// How the workbook's tables are laid out.
import type { LazyResult } from '../../../server/engine/analysis/result.js';
import { InputError } from '../../../server/engine/errors.js';
import { counted, figure } from '../../../server/engine/wording.js';
import type { Cell } from './csv.js';
import { classSheets, studentSheets, type Table } from './sheets.js';
import { spreadsheet, type Row, type Sheet, type Style } from './spreadsheet.js';

/** A spreadsheet crawls with more. This also keeps a sheet under Excel's 1,048,576 rows. */
const WORKBOOK_CELLS = 5_000_000;
const EXCEL_COLUMNS = 16_384;
/** The first rows, which decide the columns' widths. */
const SAMPLED = 200;

const FILLS = new Map<Cell, Style>([
  ['mastered', 'green'],
  ['not yet', 'amber'],
]);

/** Not every spreadsheet grows a row to fit its text. Excel's tallest is 409 points. */
const heightOf = (lines: number): number => Math.min(409, 16 * lines);

function sheetOf({ name, headers, rows }: Table): Sheet {
  const sample = Array.from({ length: Math.min(SAMPLED, rows.length) }, (_, at) => rows.at(at)!);
  const widthOf = (header: string, column: number): number =>
    Math.max(
      ...header.split(' ').map(({ length }) => length + 1),
      ...sample.map((row) => String(row[column] ?? '').length),
    );
  const widths = headers.map(
    (header, column) => 2 + Math.max(7, Math.min(widthOf(header, column), headers.length > 2 ? 48 : 110)),
  );
  function styled(cells: Cell[]): Row {
    let lines = 0;
    const styles = cells.map((cell, column): Style => {
      if (typeof cell !== 'string') return 'plain';
      if (cell.length <= widths[column]) return FILLS.get(cell) ?? 'plain';
      lines = Math.max(lines, 1 + Math.floor(cell.length / widths[column]));
      return 'wrapped';
    });
    return { cells, styles, height: heightOf(lines) };
  }
  function* laidOut(): Generator<Row> {
    yield {
      cells: headers,
      styles: headers.map((_, at) => (sample.some((row) => typeof row[at] === 'number') ? 'overFigures' : 'overTexts')),
      height: heightOf(headers.some((text, at) => text.length >= widths[at]) ? 3 : 1),
    };
    for (let at = 0; at < rows.length; at++) yield styled(rows.at(at)!);
  }
  return { name, widths, rows: laidOut() };
}

export function workbook(result: LazyResult): Iterable<Uint8Array> {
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
  return spreadsheet(tables.map(sheetOf));
}
