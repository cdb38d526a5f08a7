// A column that names the questions: a row for each answer, or a row for each item and a column for each student.
import { LIMITS } from '../../limits.js';
import { columnNamed, filled, mostly, nameOf, noNotes, type Job } from '../job.js';
import { bareFrame, columnsOf, freeColumns, plainFrame, type Columns, type Head, type Layout } from './layout.js';
import { undecided } from '../refusal.js';
import { rolesOf } from './roles.js';
import { fold, numberOf, shown, wordsOf } from '../spelling.js';
import { isBlank, rowsOf, tableOf, type Table } from '../table.js';
import {
  aspectOf,
  isIdHeader,
  ITEM_FACT,
  ITEM_HEADER,
  NAME_HEADER,
  squashed,
  TICK_HEADER,
  TICKED,
  UNTICKED,
  type Aspect,
} from '../vocabulary.js';
import { refuseShuffled, wordingColumn } from './wording.js';

/** Enough rows for several students, even with one for each option. */
const SHUFFLED_WITHIN = 2000;

/** Students' ids such as s001 may look like those of the items S1, S2… It takes two signs to tell that they are not. */
function areStudents({ refer }: Job, headers: readonly string[], column: number, names: readonly string[]): boolean {
  const byId = names.filter((name) => refer(name)?.by === 'id');
  const series = byId.length ? refer(byId[0])!.series : undefined;
  const signs = [
    isIdHeader(headers[column]) || NAME_HEADER.test(squashed(headers[column])),
    headers.some((header) => /^q(?:uestion)?0*1$/.test(squashed(header))),
    byId.some((name) => fold(name) !== fold(refer(name)!.items[0].id)),
    names.some((name) => !refer(name)?.by && refer(name)?.series === series),
  ];
  return series !== undefined && signs.filter(Boolean).length > 1;
}

function itemColumn(job: Job, columns: Columns): number | undefined {
  const { headers, references, sample } = columns;
  if (job.link.items !== undefined) return columnNamed(headers, job.link.items, 'items');
  const scores = freeColumns(columns).map((column) => {
    const titled = ITEM_HEADER.test(squashed(headers[column]));
    // A stem says more than an id, and an id more than a number. Under any other header a number says nothing.
    const worthOf = (value: string): number => {
      if (!titled && (numberOf(value) !== undefined || job.isAnswer(value))) return 0;
      const { by, number, aspect } = job.refer(value) ?? {};
      if (by) return by === 'stem' ? 3 : 2;
      return (titled || aspect === 'plain') && job.numbers.has(number) ? 1 : 0;
    };
    const values = filled(job, sample(column));
    if (references[column]?.by || (!titled && (!worthOf(values[0] ?? '') || areStudents(job, headers, column, values))))
      return { column, score: 0 };
    const worths = values.map(worthOf).filter(Boolean);
    const named = titled ? worths.length > 0 : worths.length > Math.max(1, values.length / 2);
    return { column, score: named ? 4 * worths.length + Math.max(...worths) + +titled / 2 : 0 };
  });
  return scores.filter(({ score }) => score).sort((a, b) => b.score - a.score)[0]?.column;
}

function aspectOfHeader(header: string): Aspect {
  const words = wordsOf(header);
  // `answer_id` is rarely the option, but may be; `answered_at` never is.
  if (/^(?:option|choice|answer|response)id$/.test(words.join(''))) return 'unknown';
  return /^(?:at|on)$/.test(words.at(-1) ?? '') ? 'other' : aspectOf(words);
}

/** Whether a header has a column such as "Answer", without a number. */
export const namesOneAnswer = (headers: readonly string[]): boolean =>
  headers.some((header) => /^\D{4,}$/.test(header) && aspectOfHeader(header) === 'answer');

function answerColumn(job: Job, columns: Columns, item: number): number | undefined {
  const { headers, sample, line } = columns;
  if (job.link.answers !== undefined) return columnNamed(headers, job.link.answers, 'answers');
  const scored = job.test.items.every(({ kind }) => kind === 'scored');
  // Numbered columns such as "Answer 2" list the options.
  const others = freeColumns(columns).filter(
    (column) => column !== item && !isIdHeader(headers[column]) && columns.references[column]?.number === undefined,
  );
  const holding = others.filter((column) => mostly(filled(job, sample(column)), job.isAnswer));
  const titled = (among: number[], aspect: Aspect): number[] =>
    among.filter((column) => aspectOfHeader(headers[column]) === aspect);
  const untitled = line ? titled(holding, 'unknown') : holding;
  const [found = []] = [
    titled(holding, 'answer'),
    scored ? titled(holding, 'score') : [],
    titled(others, 'answer'),
    untitled.filter((column) => filled(job, sample(column)).some((value) => numberOf(value) === undefined)),
    headers.length < 4 ? untitled.filter((column) => column > item) : [],
  ].filter(({ length }) => length);
  // An option's label beside its text is one answer twice, and the text is the safer: it survives shuffling.
  const texts = found.filter((column) => wordsOf(headers[column]).includes('text'));
  if (found.length < 2 || texts.length === 1) return texts[0] ?? found[0];
  throw undecided(
    { line, message: 'Several columns could hold the answers.' },
    found.map((column) => ({
      description: `Read ${shown(headers[column])}`,
      clauses: { answers: nameOf(headers, column) },
    })),
  );
}

/** Where every option has a row, the column that says which was chosen. */
function tickColumn(job: Job, columns: Columns): number | undefined {
  return freeColumns(columns).find((column) => {
    const values = filled(job, columns.sample(column)).map(fold);
    const isTick = (value: string): boolean => TICKED.test(value) || UNTICKED.test(value);
    return (
      TICK_HEADER.test(squashed(columns.headers[column])) &&
      mostly(values, isTick) &&
      mostly(values, (value) => UNTICKED.test(value))
    );
  });
}

/** `index` is the header's row, or -1. */
export function longLayout(job: Job, table: Table, head: Head, index: number): Layout | undefined {
  const frame = index < 0 ? bareFrame(head, 0) : plainFrame(head, index);
  const { headers, body } = frame;
  if (!body.length || headers.length < 2) return undefined;
  const columns = columnsOf(job, frame);
  const item = itemColumn(job, columns);
  if (item === undefined) return undefined;
  const tick = headers.length > 3 ? tickColumn(job, columns) : undefined;
  const answer = answerColumn(job, columnsOf(job, frame, [tick ?? item]), item);
  if (answer === undefined || !headers[answer]) return undefined;
  const key = freeColumns(columns).find(
    (column) =>
      column !== answer &&
      aspectOfHeader(headers[column]) === 'key' &&
      mostly(filled(job, columns.sample(column)), job.isAnswer),
  );

  const rest = columnsOf(job, frame, [item, answer, key ?? item, tick ?? item]);
  const roles = rolesOf(job, rest);
  const others = freeColumns(rest).filter((column) => column !== roles.order && !columns.sample(column).every(isBlank));
  const ids = roles.ids.length && !roles.guessed ? roles.ids : others.map((column) => [column]);
  // A student's id repeats, but seldom with one question. A database's number for the row never repeats.
  const distinct = (some: number[]): number =>
    new Set(body.map((row) => some.map((column) => row[column]).join())).size;
  const id =
    ids.find(
      (own) => 2 * distinct(own) <= body.length && (tick !== undefined || 2 * distinct([...own, item]) > body.length),
    ) ?? ids[0];
  const byStems = mostly(filled(job, columns.sample(item)), (name) => job.refer(name)?.by === 'stem');
  const text = byStems ? undefined : wordingColumn(job, rest, item);
  if (text !== undefined && job.link.items === undefined)
    refuseShuffled(columns, rowsOf(table, SHUFFLED_WITHIN).slice(frame.start), item, text);
  const pairs = [{ item, answer, key, tick, text }];
  return {
    ...frame,
    kind: 'long',
    table,
    roles: { ...roles, ids: id ? [id] : [], guessed: false },
    questions: [],
    pairs,
    notes: noNotes(),
  };
}

/** A table with each item once down its side and students across its top, turned the usual way. `others` are no students. */
export function turnedTable(
  job: Job,
  table: Table,
  head: Head,
  index: number,
): { turned: Table; others: string[]; wordings: string[] } | undefined {
  const frame = plainFrame(head, index);
  const { headers } = frame;
  if (namesOneAnswer(headers) || job.link.answers !== undefined || job.link.id !== undefined) return undefined;
  const columns = columnsOf(job, frame);
  const item = itemColumn(job, columns);
  if (item === undefined || headers.slice(0, item).some(isIdHeader)) return undefined;
  const rows = rowsOf(table, 2 * LIMITS.items).map((row, at) =>
    at < index || row.every(isBlank) ? headers.map(() => '') : row,
  );
  const names = filled(
    job,
    rows.map((row) => row[item]),
  );
  const even = rows.every((row) => row.length >= headers.length && row.slice(headers.length).every(isBlank));
  if (!even || names.length < 3 || new Set(names).size < names.length) return undefined;
  // Beside "Incorrect", "Correct" counts students, and is not the key.
  const tallies = headers.some((header) => fold(header) === 'incorrect');
  // What stands before the items' names is about the items, and so is a column such as "Average time".
  const isStudent = (column: number): boolean => {
    const values = filled(job, columns.sample(column));
    return (
      column > item &&
      !columns.taken.has(column) &&
      !ITEM_FACT.test(squashed(headers[column])) &&
      !(tallies && fold(headers[column]) === 'correct') &&
      (!values.length || values.some(job.isAnswer))
    );
  };
  // Before students who answer in letters or words, a column of numbers alone counts something.
  const hasWords = (column: number): boolean =>
    columns.sample(column).some((value) => job.isAnswer(value ?? '') && numberOf(value!) === undefined);
  const firstWorded = headers.findIndex((_, column) => isStudent(column) && hasWords(column));
  const counts = (column: number): boolean =>
    column < firstWorded && rows.slice(index + 1).every((row) => !row[item] || numberOf(row[column]) !== undefined);
  const kept = headers.map((_, column) => column === item || (isStudent(column) && !counts(column)));
  const text = wordingColumn(job, columns, item);
  const others = headers.filter((header, column) => header && !kept[column]);
  const turned = headers.map((_, column) => rows.map((row) => (kept[column] ? row[column] : '')));
  return {
    turned: tableOf(turned, table.sheet ?? ''),
    others,
    wordings: text === undefined ? [] : rows.map((row) => row[text]),
  };
}
