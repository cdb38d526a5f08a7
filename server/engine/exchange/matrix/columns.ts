// R ties a Q-matrix to the data by position, and a test by name: each item takes the name of its column.
import { InputError } from '../../errors.js';
import { groupBy } from '../../lists.js';
import { numberInId, unguarded, wordsOf } from '../../responses/spelling.js';
import {
  ADDRESS_HEADER,
  FAMILY_NAME_HEADER,
  GIVEN_NAME_HEADER,
  ID_HEADERS,
  isNoAnswer,
  NAME_HEADER,
  squashed,
} from '../../responses/vocabulary.js';
import { listed } from '../../wording.js';
import type { QMatrix } from './read.js';

const NO_ITEM = [
  ...ID_HEADERS,
  NAME_HEADER,
  GIVEN_NAME_HEADER,
  FAMILY_NAME_HEADER,
  ADDRESS_HEADER,
  /^(x?|group|class|school|sex|gender|age|(sum|raw)?(score)?|total\w*)$/,
];

const areNumbers = (ids: readonly string[]): boolean => ids.every((id) => /^\d+$/.test(id));
const spelling = (name: string): string => wordsOf(name).join(' ');

/** An id for each item when no responses name it. */
export function ownIds({ items }: QMatrix): string[] {
  const ids = items.map(({ id }) => id);
  return areNumbers(ids) ? ids.map((id) => `Q${id}`) : ids;
}

/** Lone letters, numbers and blanks, after an id at most. Numbers that rise are a header's. */
function isStudent([first, ...rest]: readonly string[]): boolean {
  const isValue = (cell: string): boolean => /^(\p{L}?|-?\d+)$/u.test(cell) || isNoAnswer(cell);
  const rising = rest.every((cell, at) => +cell > +(rest[at - 1] ?? first)) && +first > 0;
  return first !== '' && (isValue(first) || (/\d/.test(first) && rest.length > 0)) && rest.every(isValue) && !rising;
}

/** Exactly `count` headers that could be the items': all that say nothing of students, or the one numbered run. */
function itemHeaders(rows: readonly string[][], count: number): string[] | undefined {
  const mayBeItem = (cell: string): boolean => !!cell && !NO_ITEM.some((pattern) => pattern.test(squashed(cell)));
  const row = rows.find((cells) => new Set(cells.filter(mayBeItem)).size >= count);
  if (!row || isStudent(row)) return undefined;
  const header = row.filter(mayBeItem);
  if (header.every((cell) => /^\p{L}$/u.test(cell))) return undefined;
  if (header.length === count) return header;
  const numbered = header.filter((cell) => numberInId(cell) !== undefined);
  const runs = [...groupBy(numbered, (cell) => spelling(cell).replace(/\d+/, '')).values()].filter(
    ({ length }) => length >= count,
  );
  return runs.length === 1 && runs[0].length === count && new Set(runs[0]).size === count ? runs[0] : undefined;
}

/** The items' ids, given the first rows of a response file. `byPosition` says that only their order tied them. */
export function columnIds(
  matrix: QMatrix,
  opening: readonly string[][],
  path: string,
): { ids: string[]; byPosition?: boolean } {
  const written = matrix.items.map(({ id }) => id);
  const spaced = written.length > 1 && opening.every(({ length }) => length === 1);
  const rows = opening.map((row) =>
    (spaced ? row[0].trim().split(/ +/) : row).map((cell) => unguarded(cell).normalize()),
  );
  const numbered = areNumbers(written);
  const names = new Set(written.map(spelling));
  // Names such as Item1, Item2 say no more than their order does. Others must be found as they are.
  const ordinal = numbered || written.every((id, j) => numberInId(id) === j + 1);
  const found = !numbered && rows.some((row) => row.some((cell) => names.has(spelling(cell))));
  const headers = ordinal && !found && itemHeaders(rows, written.length);
  if (!headers) return { ids: ownIds(matrix) };

  const numbers = written.map((id) => numberInId(id)!);
  const sorted = numbers.toSorted((a, b) => a - b);
  const theirs = headers.map(numberInId);
  const agree = theirs.join() === sorted.join();
  if (!agree && !matrix.positional && theirs.toSorted((a, b) => a! - b!).join() === sorted.join())
    throw new InputError({
      path,
      message: `The columns ${listed(headers)} are not in the order of their numbers, so the Q-matrix's items could mean either. Write the columns' names in its item column.`,
    });
  const byNumber = new Map(sorted.map((number, rank) => [number, headers[rank]]));
  return { ids: numbers.map((number) => byNumber.get(number)!), byPosition: !agree };
}
