// A row a student, under a header that names the questions.
import { columnNamed, filled, mostly, noNotes, type Job } from './job.js';
import { bodyOf, columnsOf, type Frame, type Layout, type Pair } from './layout.js';
import { questionsOf, type Columns, type Question } from './questions.js';
import type { Reference } from './references.js';
import { Mismatch } from './refusal.js';
import { rolesOf } from './roles.js';
import { gist, groupBy, numberOf, shown, wordsOf } from './spelling.js';
import { isBlank, type Table } from './table.js';
import { aspectOf, KEY_ROW, squashed } from './vocabulary.js';

/** How many questions a row names, if it is a header. */
export function questionsNamedBy(job: Job, head: readonly string[][], index: number): number {
  const row = head[index];
  const numbers = row.filter((cell) => numberOf(cell) !== undefined).map((cell) => numberOf(cell)!);
  // Bare numbers may be a student's answers, unless they count up and no row like them came before.
  const counting =
    numbers.every(
      (number, at) =>
        !at || number > numbers[at - 1] || (numbers.length > 8 && new Set(numbers).size === numbers.length),
    ) || numbers.every((number, at) => number === numbers.length - at);
  const leading = head
    .slice(0, index)
    .every((above) => above.filter((cell) => numberOf(cell) !== undefined).length < Math.max(2, numbers.length));
  const references = row.flatMap((cell) =>
    numberOf(cell) === undefined || (counting && leading) ? (job.refer(cell) ?? []) : [],
  );
  const named = groupBy(
    references.filter(({ by }) => by),
    ({ items }) => items[0],
  );
  let most = [...named].reduce((sum, [, same]) => sum + Math.min(same.length, same[0].items.length), 0);
  for (const run of groupBy(
    references.filter(({ number }) => number !== undefined),
    ({ series }) => series,
  ).values()) {
    const size = new Set(run.map(({ number }) => number)).size;
    if (size > 1 || run[0].aspect !== 'unknown') most = Math.max(most, size);
  }
  return most;
}

const isJson = (cell: string): boolean => /^\{".*\}$/.test(cell);
const isAspect = (cell: string): boolean => !isBlank(cell) && !['plain', 'unknown'].includes(aspectOf(wordsOf(cell)));

/** Whether the row goes on with the header. It takes evidence, lest a student with odd answers be dropped. */
function continuesHeader(job: Job, header: string[], row: string[] | undefined, next: string[] = []): boolean {
  if (!row || KEY_ROW.test(row[0]?.trim() ?? '')) return false;
  if (row.some(isJson) || next.some(isJson)) return true;
  const under = filled(
    job,
    row.filter((_, column) => job.refer(header[column] ?? '')),
  );
  const echoes = row.some(
    (cell, column) =>
      /\p{L}/u.test(cell) && cell !== header[column] && squashed(cell) === squashed(header[column] ?? ''),
  );
  return (
    !under.some(job.isAnswer) &&
    (echoes ||
      mostly(under, (cell) => job.refer(cell)?.by === 'stem') ||
      (under.length > 0 && under.every((cell) => isAspect(cell) && wordsOf(cell).length < 4)))
  );
}

/** The header at `index`, made whole from the rows around it. `stems` are those that a second header row gives. */
export function frameAt(
  job: Job,
  head: readonly string[][],
  index: number,
): Frame & { stems: (Reference | undefined)[] } {
  const header = head[index].map((cell) => cell.trim());
  let start = index + 1;
  while (start < index + 4 && continuesHeader(job, header, head[start], head[start + 1])) start++;
  const [above, below] = [head[index - 1] ?? [], start > index + 1 ? head[index + 1] : []];
  // A question over several columns, such as Q1 over "Answer" and "Score".
  const spans = below.some((cell, column) => isAspect(cell) && !header[column] && job.refer(header[column - 1] ?? ''));
  let over = '';
  const headers = header.map((cell, column) => {
    const under = below[column]?.trim() ?? '';
    if (cell || !under) over = job.refer(cell) ? cell : '';
    if (spans && over && isAspect(under)) return `${over} [${under}]`;
    return (
      cell ||
      under ||
      (above.length === header.length && mostly(above.slice(0, column + 1), Boolean) ? above[column].trim() : '')
    );
  });
  const body = bodyOf(head, start);
  // R leaves out the header of its row names.
  if (
    body.length &&
    body.every((row) => row.length === headers.length + 1) &&
    body.some((row) => !isBlank(row.at(-1)))
  ) {
    if (
      new Set(body.map(([first]) => first)).size === body.length &&
      headers.every(Boolean) &&
      !body.every(([first]) => job.isAnswer(first) && numberOf(first) === undefined) &&
      job.refer(headers[0])
    )
      headers.unshift('');
  }
  const stems = below
    .map((cell) => job.refer(cell))
    .map((reference) => (reference?.by === 'stem' ? reference : undefined));
  return { headers, headerLine: index + 1, start, body, stems };
}

/** Stems outrank a platform's own question names, whose numbers may count a question such as "Your name". */
function withStems(
  references: Columns['references'],
  stems: readonly (Reference | undefined)[],
): Columns['references'] {
  const conflict = stems.some(
    (stem, column) => stem && references[column]?.by && !stem.items.includes(references[column].items[0]),
  );
  return references.map((reference, column) => {
    const stem = stems[column];
    if (!stem) return conflict ? undefined : reference;
    return {
      ...reference,
      items: stem.items,
      by: 'stem',
      aspect: reference && reference.aspect !== 'unknown' ? reference.aspect : stem.aspect,
    };
  });
}

/** Where a column beside each answer gives its question's stem, students may have met the questions in any order. */
function pairsOf(job: Job, columns: Columns, questions: readonly Question[]): Pair[] {
  const at = (number: number | undefined, holds: (column: number) => boolean): number =>
    columns.references.findIndex((reference, column) => reference?.number === number && holds(column));
  const used = new Set(questions.map(({ column }) => column));
  const wordings = (column: number): string[] => filled(job, columns.sample(column));
  const isWording = (column: number): boolean =>
    !used.has(column) &&
    !columns.taken.has(column) &&
    /^(?:question|item)(?: text| title)?$/.test(columns.references[column]!.series ?? '') &&
    wordings(column).some((text) => /\D \D/.test(text));
  const answers = questions.filter(({ key }) => !key);
  if (answers.some(({ by }) => by !== 'number')) return [];
  const pairs = answers.map(({ column, number }) => ({
    item: at(number, isWording),
    answer: column,
    key: questions.find((question) => question.key && question.number === number)?.column,
  }));
  if (pairs.some(({ item }) => item < 0)) return [];
  if (
    pairs.every(({ item }) =>
      wordings(item).every((text) => job.refer(text)?.by === 'stem' && job.refer(text)?.items.length === 1),
    )
  )
    return pairs;
  // Some platforms list the options after the stem, in the order that each student saw.
  const stemOf = (text: string): string => gist(text.split('\n')[0]);
  const varying = pairs.find(({ item }) => new Set(wordings(item).map(stemOf)).size > 1);
  if (varying)
    throw new Mismatch({
      line: columns.line,
      column: varying.item + 1,
      message: `${shown(columns.headers[varying.item])} is not the same question for every student, and not every question in it is a stem of the test. Give each item its stem as the file words it.`,
    });
  return mostly(pairs, ({ item }) => job.refer(wordings(item)[0])?.by === 'stem') ? pairs : [];
}

export function wideLayout(job: Job, table: Table, head: readonly string[][], index: number): Layout | undefined {
  const frame = frameAt(job, head, index);
  const found = columnsOf(job, frame);
  const columns = { ...found, references: withStems(found.references, frame.stems) };
  const { answers } = job.link;
  const questions = questionsOf(
    job,
    columns,
    answers === undefined ? undefined : columnNamed(frame.headers, answers, 'answers'),
  );
  if (!questions.length) return undefined;
  const pairs = pairsOf(job, columns, questions);
  const taken = new Set([...columns.taken, ...questions.map(({ column }) => column)]);

  return {
    ...frame,
    kind: 'wide',
    table,
    roles: rolesOf(job, { ...columns, taken }),
    questions: pairs.length ? [] : questions,
    pairs,
    notes: noNotes(),
  };
}
