import { analysedItems, labelsOf, type Test } from '../qmatrix/test.js';
import type { Link } from '../qmatrix/link.js';
import { ABSENT, BLANK, sharedBytes, type Responses } from './coded.js';
import { textTable } from './delimited.js';
import { Mismatch } from './refusal.js';
import { rowsOf, tableOf, type Cell, type Table } from './table.js';

export function readTables(test: Test, tables: Table[], link: Link): Responses {
  const [header, ...rows] = rowsOf(tables[0]).filter((row) => row.some(Boolean));
  const items = analysedItems(test);
  const codes = sharedBytes(rows.length * items.length).fill(ABSENT);
  items.forEach((item, j) => {
    const [column, labels] = [header.indexOf(item.id), labelsOf(item)];
    if (column < 0) throw new Mismatch({ message: `No column for ${item.id}.` });
    rows.forEach((row, i) => {
      const code = ['', 'NA', ...(link.missing ?? [])].includes(row[column]) ? BLANK : labels.indexOf(row[column]);
      if (code < 0) throw new Mismatch({ message: `${row[column]} is no option of ${item.id}.` });
      codes[i * items.length + j] = code;
    });
  });
  const ids = rows.map((row, i) => (items.some((item) => item.id === header[0]) ? String(i + 1) : row[0]));
  const lists = { columns: [], values: [], skipped: [], decisions: [], notices: [] };
  const account = { path: link.path, layout: 'wide' as const, students: ids.length, blanks: 0, ...lists };
  return { examinees: ids.length, items: items.length, codes, ids, accounts: [account] };
}

/** Responses in memory: rows of cells, header included, or the text of a CSV, TSV or fixed-width file. */
export type ResponseSource = ({ rows: readonly (readonly Cell[])[] } | { text: string }) & { link?: Partial<Link> };

export function codeResponses(test: Test, [source]: readonly ResponseSource[]): Responses {
  const table = 'text' in source ? textTable(source.text) : tableOf(source.rows);
  return readTables(test, [table], { path: 'responses', ...source.link });
}
