// The columns that say who a row is, which version they sat, and which attempt it was.
import { columnNamed, filled, mostly, type Job } from './job.js';
import { momentOf } from './dates.js';
import type { Columns } from './questions.js';
import { fold, wordsOf } from './spelling.js';
import { isBlank } from './table.js';
import * as words from './vocabulary.js';

export interface Roles {
  /** Ways to identify a student, best first: a later one serves where a row lacks the earlier. Each joins columns. */
  ids: number[][];
  /** The id is only the first column, so a repeated value need not be the same student. */
  guessed: boolean;
  name: number[];
  /** Only where the id is a name, which two students may share. */
  address?: number;
  group?: number;
  version?: number;
  order?: number;
  /** Columns that say whether an attempt was finished. */
  states: { column: number; unfinished: RegExp }[];
}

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

/** `taken` holds the answers and the columns that the link names. */
export function rolesOf(job: Job, { headers, references, sample, taken }: Columns): Roles {
  const given = givenColumns(job, headers);
  const free = [...headers.keys()].filter((column) => !taken.has(column));
  const keys = new Map(
    free.map((column) => [column, words.squashed(headers[column].replace(/\s*[([].*[^e][)\]]$/, ''))]),
  );
  const titled = (pattern: RegExp): number[] => free.filter((column) => pattern.test(keys.get(column)!));
  const identifies = (column: number): boolean =>
    sample(column).some((value) => !words.NO_ID.test(fold(value ?? '')) && value !== '0');
  const first = (pattern: RegExp): number[] => titled(pattern).filter(identifies).slice(0, 1);

  const [whole, forename, surname] = [words.NAME_HEADER, words.GIVEN_NAME_HEADER, words.FAMILY_NAME_HEADER].map(first);
  // Beside a first name alone, "Name" is the family's.
  const parts = forename.length && !surname.length ? [...forename, ...whole] : [...forename, ...surname];
  const name = given.name === undefined ? (parts.length > 1 || !whole.length ? parts : whole) : [given.name];

  const isMoment = (value: string): boolean =>
    !Number.isNaN(momentOf(value, true)) || !Number.isNaN(momentOf(value, false));
  const flags = titled(words.FINISHED_HEADER).filter((column) =>
    filled(job, sample(column)).every((value) => /^(?:[01]|true|false|yes|no|y|n)$/.test(fold(value))),
  );
  const [order] = words.ORDER_HEADERS.flatMap(titled).filter(
    (column) => !flags.includes(column) && mostly(filled(job, sample(column).slice(0, 20)), isMoment),
  );
  const states = [
    ...titled(words.STATE_HEADER).map((column) => ({ column, unfinished: words.UNFINISHED })),
    ...flags.map((column) => ({ column, unfinished: words.NO })),
  ];
  const version = given.forms ?? titled(words.VERSION_HEADER)[0];

  const ids =
    given.id === undefined
      ? [
          ...words.ID_HEADERS.flatMap((pattern) =>
            titled(pattern)
              .filter(identifies)
              .map((column) => [column]),
          ),
          first(words.ADDRESS_HEADER).filter(() => !name.length),
          name,
        ].filter(({ length }) => length)
      : [[given.id]];
  // A table may stand some columns from the left.
  const leftmost = headers.findIndex((header, column) => header || !sample(column).every(isBlank));
  const guessed =
    !ids.length &&
    keys.has(leftmost) &&
    ![order, version, ...states.map(({ column }) => column)].includes(leftmost) &&
    !references[leftmost]?.by &&
    !wordsOf(headers[leftmost]).some((word) => word === 'total' || words.aspectOf([word]) === 'score') &&
    identifies(leftmost);
  return {
    ids: guessed ? [[leftmost]] : ids,
    guessed,
    name,
    address: ids[0] === name ? first(words.ADDRESS_HEADER)[0] : undefined,
    group: given.group,
    version,
    order,
    states,
  };
}
