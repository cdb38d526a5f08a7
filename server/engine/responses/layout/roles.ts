// The columns that say who a row is, which version they sat, and which attempt it was.
import { filled, givenColumns, mostly, nameOf, type Job } from '../job.js';
import { momentOf } from '../dates.js';
import type { Columns, Roles } from './layout.js';
import { undecided } from '../refusal.js';
import { fold, shown, wordsOf } from '../spelling.js';
import { isBlank } from '../table.js';
import * as words from '../vocabulary.js';

/** A column that holds the names of the test's forms may give each student's, or be a class that is also A or B. */
function refuseFormNames(job: Job, { headers, sample, line }: Columns, spare: readonly number[]): void {
  const forms = new Set(job.test.forms.map(({ name }) => fold(name)));
  const column = spare.find((candidate) => {
    const values = new Set(filled(job, sample(candidate)).map(fold));
    return values.size > 1 && [...values].every((value) => forms.has(value));
  });
  // Without a header, such a column is taken for the version.
  if (column === undefined || line === undefined) return;
  const name = nameOf(headers, column);
  throw undecided({ line, column: column + 1, message: `${shown(name)} holds the names of the test's forms.` }, [
    { description: "It gives each student's form", clauses: { forms: name } },
    { description: 'It is not about versions', clauses: { ignore: [name] } },
  ]);
}

/** `taken` holds the answers and the columns that the link names. */
export function rolesOf(job: Job, columns: Columns): Roles {
  const { headers, references, sample, taken } = columns;
  const given = givenColumns(job, headers);
  const free = [...headers.keys()].filter((column) => !taken.has(column));
  const keys = new Map(free.map((column) => [column, words.squashed(headers[column].replace(/\s*\(.*\)$/, ''))]));
  const titled = (pattern: RegExp): number[] => free.filter((column) => pattern.test(keys.get(column)!));
  const identifies = (column: number): boolean =>
    sample(column).some((value) => !words.NO_ID.test(value?.trim() ?? '') && value !== '0');
  const first = (pattern: RegExp): number[] => titled(pattern).filter(identifies).slice(0, 1);

  const [whole, forename, surname] = [words.NAME_HEADER, words.GIVEN_NAME_HEADER, words.FAMILY_NAME_HEADER].map(first);
  // Beside one part of a name alone, "Name" is the other, unless it holds the family's too.
  const isGiven = (column: number): boolean =>
    surname.length > 0 && !sample(column).some((value, row) => value?.includes(sample(surname[0])[row] || '\0'));
  const parts = forename.length
    ? [...forename, ...(surname.length ? surname : whole)]
    : [...whole.filter(isGiven), ...surname];
  const name = given.name === undefined ? (parts.length > 1 || !whole.length ? parts : whole) : [given.name];

  // Under "Completion time" a small number is a duration, and not a spreadsheet's date.
  const orders =
    (column: number) =>
    (value: string): boolean =>
      [true, false].some(
        (dayFirst) => momentOf(value, dayFirst) > (words.ORDER_HEADERS[0].test(keys.get(column)!) ? -1 : 30_000),
      );
  const flags = titled(words.FINISHED_HEADER).filter((column) =>
    filled(job, sample(column)).every((value) => /^(?:[01]|true|false|yes|no|y|n)$/.test(fold(value))),
  );
  const ordering = words.ORDER_HEADERS.flatMap(titled).filter(
    (column) => !flags.includes(column) && mostly(filled(job, sample(column).slice(0, 20)), orders(column)),
  );
  // Under headers in another language, times of day tell: a start and an end, or one of them.
  const isTime = (value: string): boolean =>
    /\d{4}.*\d:\d\d/.test(value) && (momentOf(value, true) > 0 || momentOf(value, false) > 0);
  const times = ordering.length
    ? []
    : free.filter((column) => !references[column] && mostly(filled(job, sample(column).slice(0, 20)), isTime));
  const finish = times[1] === times[0] + 1 && !sample(times[1]).some(isBlank) ? times[1] : undefined;
  const order = ordering.at(0) ?? finish ?? times.at(0);
  // A header that repeats is about each question, not about the attempt.
  const states = [
    ...titled(words.STATE_HEADER)
      .filter((column) => headers.indexOf(headers[column]) === headers.lastIndexOf(headers[column]))
      .map((column) => ({ column, unfinished: words.UNFINISHED })),
    ...flags.map((column) => ({ column, unfinished: words.NO })),
  ];
  // With nothing else to say so, an attempt that has a number or a start, but no end, was not finished.
  const end = ordering.find((column) => words.ORDER_HEADERS[1].test(keys.get(column)!));
  const begun = ordering.find((column) => !words.ORDER_HEADERS[1].test(keys.get(column)!));
  if (!states.length && end !== undefined && begun !== undefined && !sample(begun).some(isBlank))
    states.push({ column: end, unfinished: words.NO_DATE });
  if (finish !== undefined) states.push({ column: finish, unfinished: /^-$/ });
  if (order !== undefined && sample(order).some((value) => words.UNFINISHED.test(fold(value ?? ''))))
    states.push({ column: order, unfinished: words.UNFINISHED });
  const holds =
    (pattern: RegExp) =>
    (column: number): boolean =>
      mostly(filled(job, sample(column)), (value) => pattern.test(value.trim()));
  const address = (): number[] => [...first(words.ADDRESS_HEADER), ...free.filter(holds(/^[^\s@]+@\S+$/))].slice(0, 1);
  const version =
    given.forms ??
    titled(words.VERSION_HEADER)[0] ??
    free
      .filter((column) => !references[column] && wordsOf(headers[column]).some((word) => words.VERSION_WORD.test(word)))
      .find(holds(/^[A-H1-9]$/i)) ??
    titled(words.DOUBTFUL_VERSION_HEADER).find(holds(/^[A-H]$/i));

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
  if (version === undefined && job.link.form === undefined)
    refuseFormNames(
      job,
      columns,
      free.filter((column) => !references[column] && column !== order && !ids.flat().includes(column)),
    );
  return {
    ids: guessed ? [[leftmost]] : ids,
    guessed,
    name,
    address: ids[0] === name ? address()[0] : undefined,
    group: given.group,
    version,
    order,
    states,
  };
}
