// What a file holds for items whose options are not known yet.
import { InputError } from '../errors.js';
import { testOf, type Item } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import { countedEntries } from './rows/attempts.js';
import { collect } from './rows/collect-long.js';
import { layoutOf } from './layout/find-layout.js';
import { headOf } from './layout/layout.js';
import { filled, jobOf } from './job.js';
import { LETTERS } from './coding/options.js';
import { Mismatch, type SheetProblem } from './refusal.js';
import { shown, unguarded } from './spelling.js';
import type { Table } from './table.js';
import { placer } from './coding/versions.js';

export interface Survey {
  students: number;
  /** By item, its distinct values that are not blanks. */
  values: Map<string, string[]>;
}

function surveyTable(table: Table, ids: readonly string[]): Survey {
  const options = [...LETTERS.slice(0, 9), '0'].map((label) => ({ label, key: false, vector: 0, shows: [] }));
  const items = ids.map((id): Item => ({ kind: 'choice', id, omit: false, options }));
  const job = jobOf(testOf({ items }), { path: '' });
  const layout = layoutOf(job, table, headOf(table));
  const { roster, slots } = collect(job, layout);
  const entries = countedEntries(job, layout, roster);
  const itemOf = placer(job, slots, undefined, false);
  const values = new Map<string, string[]>();
  for (const slot of slots.filter(({ key }) => !key)) {
    const { cells, values: texts } = slot.tokens;
    const seen = new Uint8Array(texts.length);
    for (const entry of entries) seen[cells[entry]] = 1;
    const item = itemOf(slot);
    if (item)
      values.set(item.id, [
        ...new Set(
          filled(
            job,
            texts.filter((_, token) => seen[token]),
          ).map(unguarded),
        ),
      ]);
  }
  const lacking = ids.filter((id) => !values.has(id));
  if (lacking.length) throw new Mismatch({ message: `This file has no column for ${listed(lacking)}.` });
  return { students: entries.length, values };
}

export function surveyTables(tables: readonly Table[], ids: readonly string[]): Survey {
  const refusals: Mismatch[] = [];
  const found = tables.flatMap((table) => {
    try {
      return [{ sheet: table.sheet, ...surveyTable(table, ids) }].filter(
        ({ students }) => students || tables.length < 2,
      );
    } catch (error) {
      if (tables.length < 2 || !(error instanceof InputError)) throw error;
      if (error instanceof Mismatch) refusals.push(error);
      return [];
    }
  });
  if (found.length === 1) return found[0];
  if (!found.length) throw refusals[0] ?? new InputError('No sheet of this workbook holds responses.');
  const sheets = found.map(({ sheet }) => sheet!);
  const message = `The sheets ${listed(sheets.map(shown))} all have the items. Choose one with --responses-sheet.`;
  throw new Mismatch({ message, sheets } as SheetProblem);
}
