import type { Link } from '../qmatrix/link.js';
import type { Test } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import type { Account } from './account.js';
import { answerTest } from './coding/options.js';
import { refereeOf, type Referee } from './layout/references.js';
import { Mismatch } from './refusal.js';
import { fold, numberInId, shown } from './spelling.js';
import { isBlank } from './table.js';
import { isNoAnswer } from './vocabulary.js';

/** One file to read against one test. */
export interface Job {
  test: Test;
  link: Link;
  refer: Referee;
  /** The numbers that a question could have: each item's position, and the number in its id. */
  numbers: ReadonlySet<number | undefined>;
  isAnswer: (value: string) => boolean;
}

/** What the steps of reading add to the account. */
export type Notes = Pick<Account, 'decisions' | 'notices' | 'skipped'>;

export const noNotes = (): Notes => ({ decisions: [], notices: [], skipped: [] });

export const jobOf = (test: Test, link: Link): Job => ({
  test,
  link,
  refer: refereeOf(test.items),
  numbers: new Set(test.items.flatMap(({ id }, index) => [index + 1, numberInId(id) ?? 1])),
  isAnswer: answerTest(test.items, link.codes),
});

export function noteSkipped({ skipped }: Notes, reason: string, row: number): void {
  let entry = skipped.find((other) => other.reason === reason);
  if (!entry) skipped.push((entry = { reason, count: 0, rows: [] }));
  if (entry.count++ < 10) entry.rows.push(row);
}

/** The values that say something. */
export const filled = ({ link }: Job, values: readonly (string | undefined)[]): string[] =>
  values.filter((value): value is string => !isBlank(value) && !link.missing?.includes(value!) && !isNoAnswer(value!));

export const mostly = <Thing>(things: readonly Thing[], holds: (thing: Thing) => unknown): boolean =>
  things.length > 0 && 2 * things.filter(holds).length >= things.length;

/** The columns that a clause's value names: by header, else by number from 1. */
export function columnsNamed(headers: readonly string[], name: string): number[] {
  // The characters 4-4 of a fixed-width line go by 4.
  for (const spell of [
    (text: string): string => text.trim(),
    (text: string): string => fold(text).replace(/^(\d+)-\1$/, '$1'),
  ]) {
    const found = headers.flatMap((header, column) => (spell(header) === spell(name) ? [column] : []));
    if (found.length) return found;
  }
  return /^[1-9]\d*$/.test(name) && +name <= headers.length ? [+name - 1] : [];
}

export function columnNamed(headers: readonly string[], name: string, clause: string): number {
  const found = columnsNamed(headers, name);
  if (found.length === 1) return found[0];
  throw new Mismatch({
    message: found.length
      ? `\`${clause}\` names ${shown(name)}, which is the header of columns ${listed(found.map((column) => String(column + 1)))}. Write the column's number instead.`
      : `\`${clause}\` names the column ${shown(name)}, which this file does not have. It has ${listed(headers.filter(Boolean).map(shown), 'and', 12)}.`,
  });
}

/** How a clause names a column. */
export const nameOf = (headers: readonly string[], column: number): string =>
  headers[column] && !headers[column].includes('\n') && columnsNamed(headers, headers[column]).length === 1
    ? headers[column]
    : String(column + 1);

/** The columns that the link gives a role. */
export function givenColumns(
  { link }: Job,
  headers: readonly string[],
): Record<'id' | 'name' | 'group' | 'forms', number | undefined> {
  const [id, name, group, forms] = (['id', 'name', 'group', 'forms'] as const).map((clause) =>
    link[clause] === undefined ? undefined : columnNamed(headers, link[clause], clause),
  );
  return { id, name, group, forms };
}

/** How many questions the students saw, at most. */
export function printedLength({ test, link }: Job): number {
  const forms = test.forms.filter(({ name }) => link.forms !== undefined || name === link.form);
  return forms.length ? Math.max(...forms.map(({ items }) => items.length)) : test.items.length;
}
