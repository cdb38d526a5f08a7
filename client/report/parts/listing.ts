// Searching and sorting the rows of a long table.
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';

export interface Column<Row> {
  title: string;
  /** In ems. The column with `grow` takes what is left. */
  width: number;
  grow?: boolean;
  class?: string;
  /** Left out when the table does not fit, since the row's own page has it. */
  spare?: boolean;
  cell: (row: Row) => ComponentChildren;
  /** What to sort by. Rows without a value go last. */
  value?: (row: Row) => string | number | null | undefined;
}

/** What the reader has asked of a table. `sort` is a column's position. */
export interface Query {
  search?: string;
  sort?: number;
  descending?: boolean;
}

/** Searches ignore case and accents. */
const folded = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

function sorted<Row>(rows: readonly Row[], value: Column<Row>['value'], descending?: boolean): number[] {
  const order = rows.map((_, index) => index);
  if (!value) return order;
  const values = rows.map((row) => value(row) ?? null);
  const sign = descending ? -1 : 1;
  // Numeric, so that F2 comes before F10.
  const collator = new Intl.Collator(undefined, { numeric: true });
  return order.sort((i, j) => {
    const [a, b] = [values[i], values[j]];
    if (a === b) return 0;
    if (a === null || b === null) return a === null ? 1 : -1;
    return sign * (typeof a === 'number' ? a - Number(b) : collator.compare(a, String(b)));
  });
}

/** The positions of the rows to list, in order. `textOf` is what a search looks in; keep `columns` and `keep` stable. */
export function useListing<Row>(
  rows: readonly Row[],
  columns: Column<Row>[],
  { search = '', sort = -1, descending }: Query,
  textOf: (row: Row) => string,
  keep?: (row: Row) => boolean,
): number[] {
  const order = useMemo(() => sorted(rows, columns[sort]?.value, descending), [rows, columns, sort, descending]);
  const texts = useMemo(() => (search ? rows.map((row) => folded(textOf(row))) : []), [rows, !search]);
  return useMemo(() => {
    const words = folded(search).split(/\s+/).filter(Boolean);
    return order.filter((i) => words.every((word) => texts[i].includes(word)) && (keep?.(rows[i]) ?? true));
  }, [order, texts, search, keep]);
}
