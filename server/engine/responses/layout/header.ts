// Finding the header of a wide table, and making it whole from the rows around it.
import { groupBy } from '../../lists.js';
import { filled, mostly, type Job } from '../job.js';
import { bodyOf, type Frame, type Head } from './layout.js';
import type { Reference } from './references.js';
import { numberOf } from '../spelling.js';
import { isBlank } from '../table.js';
import { isAspect, isIdHeader, KEY_ROW, NAME_HEADER, squashed } from '../vocabulary.js';

export const sizeOfRow = (row: readonly string[]): number => row.filter((cell) => !isBlank(cell)).length;

/** The row most like a header, for want of one that names items. */
export function likelyHeader(head: Head): string[] {
  const most = Math.max(...head.map(sizeOfRow));
  return (head.find((row) => sizeOfRow(row) > most / 2) ?? []).map((cell) => cell.trim());
}

/** Bare numbers are more often a student's answers, unless they count up or down, or all ids, and only titles came before. */
function numbersAreHeaders(job: Job, head: Head, index: number): boolean {
  const [numbers, words] = [true, false].map((numeric) =>
    head[index].filter((cell) => (numberOf(cell) !== undefined) === numeric),
  );
  const steps = new Set(numbers.slice(1).map((cell, at) => numberOf(cell)! - numberOf(numbers[at])!));
  const ids = new Set(numbers).size === numbers.length && numbers.every((cell) => job.refer(cell)?.by);
  return (
    (ids || [1, -1].some((step) => [...steps].every((other) => other === step))) &&
    !words.some((cell) => (cell === 'NA' || /^\D{0,8}\d+$/.test(cell)) && !job.refer(cell)?.by) &&
    head
      .slice(0, index)
      .every((above) => sizeOfRow(above) < Math.max(2, numbers.length) || above.some((cell) => KEY_ROW.test(cell)))
  );
}

/** How many of the test's questions a row names, if it is a header. */
export function questionsNamedBy(job: Job, head: Head, index: number): number {
  const cells = numbersAreHeaders(job, head, index)
    ? head[index]
    : head[index].filter((cell) => numberOf(cell) === undefined);
  const references = cells.flatMap((cell) => job.refer(cell) ?? []);
  const named = groupBy(
    references.filter(({ by }) => by),
    ({ items }) => items[0],
  );
  const runs = groupBy(
    references.filter(({ number }) => job.numbers.has(number)),
    ({ series }) => series,
  );
  const counts = [...runs.values()].map((run) => {
    const { size } = new Set(run.map(({ number }) => number));
    return size > 1 || run[0].aspect !== 'unknown' ? size : 0;
  });
  const names = [...named.values()].reduce((sum, same) => sum + Math.min(same.length, same[0].items.length), 0);
  return Math.min(job.test.items.length, Math.max(names, ...counts));
}

const isJson = (cell: string): boolean => /^\{".*\}$/.test(cell.trim());

/** Whether the row goes on with the header. It takes evidence, lest a student with odd answers be dropped. */
function continuesHeader(job: Job, header: string[], row: string[] | undefined, next: string[] = []): boolean {
  if (!row || KEY_ROW.test(row[0]?.trim() ?? '')) return false;
  const isMetadata = (cells: string[]): boolean => mostly(cells, isJson);
  if (isMetadata(row) || isMetadata(next)) return true;
  const under = filled(
    job,
    row.filter((_, column) => job.refer(header[column] ?? '')),
  );
  if (under.some(job.isAnswer)) return false;
  const echoes = (cell: string, column: number): boolean =>
    /\p{L}/u.test(cell) && cell !== header[column] && squashed(cell) === squashed(header[column] ?? '');
  const explains = (cell: string): boolean => isAspect(cell) && !/^(?:in)?correct$|^right$|^a\d+$/i.test(cell);
  const numbersStem = (cell: string, column: number): boolean =>
    job.refer(header[column] ?? '')?.by === 'stem' && job.refer(cell)?.aspect === 'plain';
  return (
    (new Set(under).size > 1 && row.filter(numbersStem).length === new Set(under).size) ||
    row.some(echoes) ||
    mostly(under, (cell) => job.refer(cell)?.by === 'stem') ||
    (under.length > 0 && under.every(explains))
  );
}

/** R writes no header over its row names, so every row is a cell longer. */
function hasRowNames(job: Job, headers: readonly string[], body: Head): boolean {
  const names = body.map(([first]) => first);
  const counting = names.length > 1 && names.every((name, at) => name === String(at + 1));
  // Under an id's header the cell too many could be anywhere, unless ids follow the rows' numbers.
  const idsFollow =
    counting &&
    isIdHeader(headers[0]) &&
    new Set(body.map((row) => row[1])).size === body.length &&
    body.every((row) => /\d/.test(row[1])) &&
    body.some((row) => !job.isAnswer(row[1]));
  return (
    body.every((row) => row.length === headers.length + 1) &&
    body.some((row) => !isBlank(row.at(-1))) &&
    new Set(names).size === names.length &&
    (counting || filled(job, names).some((name) => !job.isAnswer(name))) &&
    (idsFollow || job.refer(headers[0]) !== undefined)
  );
}

/** The header at `index`. `stems` are those that a second row of it gives. */
export function frameAt(job: Job, head: Head, index: number): Frame & { stems: (Reference | undefined)[] } {
  const header = head[index].map((cell) => cell.trim());
  let start = index + 1;
  while (start < index + 4 && continuesHeader(job, header, head[start], head[start + 1])) start++;
  const below = start > index + 1 ? head[index + 1].map((cell) => cell.trim()) : [];
  const above = sizeOfRow(head[index - 1] ?? []) > 1 ? head[index - 1] : [];
  // A question may span several columns, such as Q1 over "Answer" and "Score".
  const spans = below.some(
    (cell, column) =>
      isAspect(cell) &&
      (!header[column] || header[column] === header[column - 1]) &&
      job.refer(header[column - 1] ?? ''),
  );
  let question = '';
  const headers = header.map((cell, column) => {
    const under = below[column] ?? '';
    if (cell || !under) question = job.refer(cell) ? cell : '';
    // A survey asks for the student's id as one of its numbered questions.
    if (job.refer(cell) && !job.refer(under) && (isIdHeader(under) || NAME_HEADER.test(squashed(under)))) return under;
    return spans && question && isAspect(under)
      ? `${question} [${under}]`
      : cell || under || (above[column]?.trim() ?? '');
  });
  const body = bodyOf(head, start);
  if (hasRowNames(job, headers, body)) headers.unshift('');
  const stems = below
    .map((cell) => job.refer(cell))
    .map((reference) => (reference?.by === 'stem' ? reference : undefined));
  return { headers, headerLine: index + 1, start, body, stems };
}
