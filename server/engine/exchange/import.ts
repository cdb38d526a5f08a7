import { InputError } from '../errors.js';
import { printTest } from '../language/print.js';
import { LIMITS } from '../limits.js';
import { inFile, type Clauses } from '../responses/refusal.js';
import { surveyTables } from '../responses/survey.js';
import { rowsOf, type Table } from '../responses/table.js';
import { figure } from '../wording.js';
import { assemble } from './banks/assemble.js';
import { readBank } from './banks/read.js';
import type { Draft } from './draft.js';
import { buildTest, type MatrixSettings } from './matrix/build.js';
import type { Observed } from './matrix/categories.js';
import { columnIds, ownIds } from './matrix/columns.js';
import { readQMatrix } from './matrix/read.js';

export interface Imported extends Draft {
  /** The `.qmc` file. */
  text: string;
}

export interface ImportSettings {
  /** The source's name, for messages. */
  path?: string;
  /** The path for the test's `responses` line. */
  link?: string;
  /** Clauses for that line. */
  clauses?: Clauses;
}

export interface BankSettings extends ImportSettings {
  /** The folder, beside the test, that its figures are given. */
  figures?: string;
}

export interface QMatrixSettings extends ImportSettings, MatrixSettings {
  sheet?: string;
  /** Completes options and scales, and names the items. */
  responses?: { path: string; tables: Table[] };
}

/** Titles and notes may stand above a header, but not this many. */
const HEADER_ROWS = 30;
const MOST_ROWS = 2 * LIMITS.items * LIMITS.options;

function finished(draft: Draft, { path = 'source', link, clauses }: ImportSettings): Imported {
  const test =
    link === undefined ? draft.test : { ...draft.test, links: [{ ...draft.test.links[0], ...clauses, path: link }] };
  const text = printTest(test, { comments: draft.comments });
  if (new TextEncoder().encode(text).length > LIMITS.testBytes)
    throw new InputError({
      path,
      message: `This would make a test past the limit of ${figure(LIMITS.testBytes)} bytes. Import a part of it.`,
    });
  return { ...draft, test, text };
}

/** A test from Aiken, GIFT, Moodle XML or QTI. Its coding is left to do, unless the bank is an export of ours. */
export function importBank(source: string | Uint8Array, settings: BankSettings = {}): Imported {
  const { path = 'bank', figures = 'figures' } = settings;
  const bytes = typeof source === 'string' ? new TextEncoder().encode(source) : source;
  if (!bytes.length) throw new InputError({ path, message: 'This file is empty.' });
  try {
    return finished(assemble(readBank(bytes, path), path, figures), settings);
  } catch (error) {
    throw inFile(error, path);
  }
}

function cellsOf(table: Table, path: string): string[][] {
  try {
    // A file with only spaces between its cells is no CSV, and its quotes would be misread as one's.
    const lines = table.lines && rowsOf(table.lines, MOST_ROWS);
    const rows = lines?.every(([line]) => !/[,;|\t]/.test(line)) ? lines : rowsOf(table, MOST_ROWS);
    if (rows.length < MOST_ROWS) return rows;
    throw new InputError(`This table is past the limit of ${figure(MOST_ROWS)} rows.`);
  } catch (error) {
    throw inFile(error, path);
  }
}

/** A test from a Q-matrix. Throws `KeysNeeded` when an item's key is neither given nor evident. */
export function importQMatrix(sheets: Table[], settings: QMatrixSettings = {}): Imported {
  const { path = 'Q-matrix', responses } = settings;
  const rows = sheets.map((table) => ({ sheet: table.sheet, rows: cellsOf(table, path) }));
  const matrix = readQMatrix(rows, path, settings.sheet);
  if (!responses) return finished(buildTest(matrix, ownIds(matrix), path, settings), settings);

  const opening = responses.tables.flatMap((table) => rowsOf(table, HEADER_ROWS));
  const { ids, byPosition } = columnIds(matrix, opening, responses.path);
  if (byPosition)
    matrix.notices.push(
      `The items are matched to the responses' columns by position, from ${ids[0]} to ${ids.at(-1)}.`,
    );
  let observed: Observed;
  try {
    const { students, values } = surveyTables(responses.tables, ids);
    observed = { path: responses.path, students, values: ids.map((id) => values.get(id) ?? []) };
  } catch (error) {
    throw inFile(error, responses.path);
  }
  return finished(buildTest(matrix, ids, path, settings, observed), settings);
}
