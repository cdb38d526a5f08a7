// A column that names the questions: a row for each answer, or a row for each item and a column for each student.
import { LIMITS } from '../limits.js';
import { columnNamed, filled, mostly, nameOf, noNotes, type Job } from './job.js';
import { bareFrame, bodyOf, columnsOf, type Frame, type Layout } from './layout.js';
import type { Columns } from './questions.js';
import { undecided } from './refusal.js';
import { rolesOf } from './roles.js';
import { numberOf, shown, wordsOf } from './spelling.js';
import { isBlank, rowsOf, tableOf, type Table } from './table.js';
import { aspectOf, ID_HEADERS, ITEM_HEADER, squashed, type Aspect } from './vocabulary.js';

const freeColumns = ({ headers, taken }: Columns): number[] =>
  [...headers.keys()].filter((column) => !taken.has(column));

function itemColumn(job: Job, columns: Columns): number | undefined {
  const { headers, sample } = columns;
  if (job.link.items !== undefined) return columnNamed(headers, job.link.items, 'items');
  const scores = freeColumns(columns).map((column) => {
    const titled = ITEM_HEADER.test(squashed(headers[column]));
    const values = filled(job, sample(column));
    const worth = (value: string): number => {
      const { by, number = Infinity, aspect } = job.refer(value) ?? {};
      if (!titled && (numberOf(value) !== undefined || job.isAnswer(value))) return 0;
      if (by) return by === 'stem' ? 3 : 2;
      return (titled || aspect === 'plain') && number <= job.test.items.length ? 1 : 0;
    };
    const named = mostly(values, worth) || (titled && values.some(worth));
    const isHeader = !columns.line || !job.refer(headers[column])?.by;
    const worths = values.map(worth);
    return { column, score: named && isHeader ? 4 * worths.filter(Boolean).length + Math.max(...worths) : 0 };
  });
  return scores.filter(({ score }) => score).sort((a, b) => b.score - a.score)[0]?.column;
}

function aspectOfHeader(header: string): Aspect {
  const words = wordsOf(header);
  // `answer_id` is rarely the option, but may be; `answered_at` never is.
  if (/^(?:option|choice|answer|response)id$/.test(words.join(''))) return 'unknown';
  return /^(?:at|on)$/.test(words.at(-1) ?? '') ? 'other' : aspectOf(words);
}

function answerColumn(job: Job, columns: Columns, item: number): number | undefined {
  const { headers, sample, line } = columns;
  if (job.link.answers !== undefined) return columnNamed(headers, job.link.answers, 'answers');
  const scored = job.test.items.every(({ kind }) => kind === 'scored');
  const others = freeColumns(columns).filter(
    (column) => column !== item && !ID_HEADERS.some((pattern) => pattern.test(squashed(headers[column]))),
  );
  const holding = others.filter((column) => mostly(filled(job, sample(column)), job.isAnswer));
  const titled = (among: number[], aspect: Aspect): number[] =>
    among.filter((column) => aspectOfHeader(headers[column]) === aspect);
  const untitled = line ? titled(holding, 'unknown') : holding;
  const found = [
    titled(holding, 'answer'),
    scored ? titled(holding, 'score') : [],
    titled(others, 'answer'),
    untitled.filter((column) => filled(job, sample(column)).some((value) => numberOf(value) === undefined)),
    untitled.filter((column) => column > item),
  ].find(({ length }) => length);
  // An option's label beside its text is one answer twice, and the text is the safer: it survives shuffling.
  const texts = found?.filter((column) => wordsOf(headers[column]).includes('text'));
  if (texts?.length === 1) return texts[0];
  if (found && found.length > 1)
    throw undecided(
      { line, message: 'Several columns could hold the answers.' },
      found.map((column) => ({
        description: `Read ${shown(headers[column])}`,
        clauses: { answers: nameOf(headers, column) },
      })),
    );
  return found?.[0];
}

/** Items down and students across, turned the usual way. */
function turned(table: Table, { headerLine }: Frame, item: number): Table | undefined {
  const rows = rowsOf(table, 2 * LIMITS.items);
  if (rows.length === 2 * LIMITS.items) return undefined;
  const header = rows[headerLine - 1];
  const cells = rows.map((row, index) => (index < headerLine - 1 || row.every(isBlank) ? header.map(() => '') : row));
  if (cells.some((row) => row.length < header.length || !row.slice(header.length).every(isBlank))) return undefined;
  // Columns before the items' own, and the stems beside them, are about the items.
  return tableOf(
    header.map((_, column) => cells.map((row) => (column < item ? '' : row[column]))),
    table.sheet ?? '',
  );
}

/** `index` is the header's row, or -1. A table that comes back is this one turned, to be read afresh. */
export function longLayout(
  job: Job,
  table: Table,
  head: readonly string[][],
  index: number,
): Layout | Table | undefined {
  const frame: Frame =
    index < 0
      ? bareFrame(head, 0)
      : {
          headers: head[index].map((cell) => cell.trim()),
          headerLine: index + 1,
          start: index + 1,
          body: bodyOf(head, index + 1),
        };
  const { headers, body } = frame;
  if (!body.length || headers.length < 2) return undefined;
  const columns = columnsOf(job, frame);
  const item = itemColumn(job, columns);
  if (item === undefined) return undefined;
  const titled = job.link.items !== undefined || ITEM_HEADER.test(squashed(headers[item]));
  if (!titled && !job.refer(body[0][item] ?? '')) return undefined;

  const names = filled(job, columns.sample(item));
  const once = new Set(names).size === names.length && names.length > 1;
  if (
    once &&
    index >= 0 &&
    job.link.items === undefined &&
    !headers.some((header) => aspectOfHeader(header) === 'answer' && header.length > 3 && !/\d/.test(header))
  ) {
    const across =
      headers.length - item > 3 || names.length <= job.test.items.length + 5 ? turned(table, frame, item) : undefined;
    if (across && rowsOf(across, item + 1)[item].length < 2 * names.length + frame.start + 200) return across;
  }
  const answer = answerColumn(job, columns, item);
  if (answer === undefined || (index >= 0 && !headers[answer])) return undefined;
  const key = freeColumns(columns).find(
    (column) =>
      column !== answer &&
      aspectOfHeader(headers[column]) === 'key' &&
      mostly(filled(job, columns.sample(column)), job.isAnswer),
  );

  const taken = new Set([...columns.taken, item, answer, key ?? answer]);
  const roles = rolesOf(job, { ...columns, taken });
  // A database numbers its rows too, and such an id never repeats.
  const repeats = ([column]: number[]): boolean => new Set(columns.sample(column)).size < body.length;
  const others = freeColumns({ ...columns, taken }).filter(
    (column) => column !== roles.order && !columns.sample(column).every(isBlank),
  );
  const ids = [...roles.ids, ...(job.link.id === undefined ? others.slice(0, 1).map((column) => [column]) : [])];
  const id = ids.find(repeats) ?? ids[0];
  return {
    ...frame,
    kind: 'long',
    table,
    roles: { ...roles, ids: id ? [id] : [], guessed: false },
    questions: [],
    pairs: [{ item, answer, key }],
    notes: noNotes(),
  };
}
