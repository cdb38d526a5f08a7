export type Cell = string | number | null | undefined;

const NEEDS_CARE = /^[-=+@\s]|[",\r\n]|\s$/;
/** A spreadsheet would work these out. A signed number or a lone sign is no formula. */
const FORMULA = /^[\t\r\n]*(?:[=@]|[-+](?!(?:\d+(?:\.\d+)?)?$))/;

/** A text as typed, but for an apostrophe before what would start a formula. */
export function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null || cell === undefined ? '' : String(cell);
  if (!NEEDS_CARE.test(cell)) return cell;
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /^\s|[",\r\n]|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvCells = (cells: readonly Cell[]): string => cells.map(csvCell).join(',');

/** Without it, Excel reads UTF-8 as a legacy code page. */
export const BOM = '\uFEFF';

/** Pieces of this many characters cost a stream little, and die young. */
const PIECE = 1 << 16;

/** A CSV in pieces. Leave out the `bom` on standard output and for programs other than spreadsheets. */
export function* csvFile(rows: Iterable<readonly Cell[]>, { bom = true } = {}): Generator<string> {
  let piece = bom ? BOM : '';
  for (const row of rows) {
    piece += `${csvCells(row)}\n`;
    if (piece.length < PIECE) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
