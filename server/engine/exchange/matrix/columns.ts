// R ties a Q-matrix to the data by position, and a test by name: each item takes the name of its column.
import { InputError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { numberInId } from '../../responses/questions.js';
import { groupBy, unguarded, wordsOf } from '../../responses/spelling.js';
import {
  ADDRESS_HEADER,
  FAMILY_NAME_HEADER,
  GIVEN_NAME_HEADER,
  ID_HEADERS,
  NAME_HEADER,
  squashed,
} from '../../responses/vocabulary.js';
import { listed } from '../../wording.js';

const OF_STUDENTS = [
  ...ID_HEADERS,
  NAME_HEADER,
  GIVEN_NAME_HEADER,
  FAMILY_NAME_HEADER,
  ADDRESS_HEADER,
  /^(x?|group|class|school|sex|gender|age|(total|sum|raw)?(score)?|total\w*)$/,
];

const isNumber = (id: string): boolean => /^\d+$/.test(id);
const spelling = (name: string): string => wordsOf(name).join(' ');

/** An id for each item when no responses name it. */
export const ownIds = (ids: readonly string[]): string[] => ids.map((id) => (ids.every(isNumber) ? `Q${id}` : id));

/** The ids for these items, given the first rows of a response file. `byPosition` says that only their order tied them. */
export function columnIds(
  ids: readonly string[],
  rows: readonly string[][],
  path: string,
): { ids: string[]; byPosition?: true } {
  const headers = rows.map((row) => row.map((cell) => unguarded(cell).normalize()));
  const wanted = ids.map(spelling);
  const named = (header: string[]): number => {
    const has = new Set(header.map(spelling));
    return wanted.filter((id) => has.has(id)).length;
  };
  const numbered = ids.every(isNumber);
  if (!numbered && headers.some(named)) return { ids: [...ids] };

  // The row that names columns has no repeats among them, and is no row of answers.
  const header = headers
    .map((cells) =>
      cells.filter(
        (cell) => cell && !(/\p{L}/u.test(cell) && OF_STUDENTS.some((pattern) => pattern.test(squashed(cell)))),
      ),
    )
    .find((cells) => cells.length >= ids.length && new Set(cells).size >= ids.length);
  if (!header || header.filter((cell) => cell.length === 1 && /\p{L}/u.test(cell)).length === header.length)
    return { ids: ownIds(ids) };
  const series = [
    ...groupBy(
      header.filter((cell) => numberInId(cell) !== undefined),
      (cell) => spelling(cell).replace(/\d+/, ''),
    ).values(),
  ].filter((cells) => cells.length >= ids.length);
  const columns =
    header.length === ids.length
      ? header
      : series.length === 1 && series[0].length === ids.length
        ? series[0]
        : undefined;
  if (!columns || new Set(columns).size < columns.length) return { ids: ownIds(ids) };

  const numbers = ids.map((id, j) => (numbered ? +id : j + 1));
  const sorted = numbers.toSorted((a, b) => a - b);
  const theirs = columns.map(numberInId);
  const sameNumbers = theirs.toSorted((a, b) => a! - b!).join() === sorted.join();
  if (sameNumbers && theirs.join() !== sorted.join() && !numbered) return { ids: [...ids] };
  if (sameNumbers && theirs.join() !== sorted.join())
    throw new InputError({
      path,
      message: `The columns ${listed(columns.map(cited))} are not in the order of their numbers, so item ${sorted[0]} of the Q-matrix could be two of them. Write the columns' names in the Q-matrix's item column.`,
    });
  if (!numbered && ids.some((id, j) => (numberInId(id) ?? j + 1) !== j + 1)) return { ids: [...ids] };
  const ranks = new Map(sorted.map((number, rank) => [number, rank]));
  const found = numbers.map((number) => columns[ranks.get(number)!]);
  return sameNumbers ? { ids: found } : { ids: found, byPosition: true };
}
