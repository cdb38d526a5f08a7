/** A cell as a program or a workbook holds it. */
export type Cell = string | number | boolean | Date | null | undefined;

/** Reads whole lines from the start of a delimited text in the parser's stead, and says how far it came. */
export type Skimmer = (text: string, delimiter: string) => { cursor: number; rows: number };

/** Rows of text, from a file, a sheet or memory. Empty rows are there too, so that rows keep their numbers. */
export interface Table {
  sheet?: string;
  /** The rows, some at a time. Each call starts again from the first. Those that `skim` takes are left out. */
  batches(skim?: Skimmer): Iterable<string[][]>;
  /** A text file's lines, each as one cell. */
  lines?: Table;
}

/** A date is written as ISO 8601, without the time when that is midnight. */
export function textOf(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  if (cell instanceof Date) return cell.toJSON()?.replace(/(T00:00:00)?\.\d+Z$/, '') ?? String(cell);
  return cell === null || cell === undefined ? '' : String(cell);
}

const BATCH = 1000;

export const tableOf = (rows: readonly (readonly Cell[])[], sheet?: string): Table => ({
  sheet,
  *batches() {
    for (let start = 0; start < rows.length; start += BATCH)
      yield rows.slice(start, start + BATCH).map((row) => Array.from(row, textOf));
  },
});

/** The first rows, or all of them. */
export function rowsOf(table: Table, most = Infinity): string[][] {
  const rows: string[][] = [];
  for (const batch of table.batches()) for (const row of batch) if (rows.push(row) >= most) return rows;
  return rows;
}

export const isBlank = (cell: string | undefined): boolean => !cell?.trim();

/** A copy that does not keep alive the long text that it was cut from. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));
