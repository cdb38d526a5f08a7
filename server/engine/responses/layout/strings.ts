// A column that holds all of a student's answers, such as ABDC.
import { range } from '../../lists.js';
import { counted } from '../../wording.js';
import { bareRoles, inOrder } from './bare.js';
import { columnsNamed, filled, mostly, nameOf, noNotes, printedLength, type Job } from '../job.js';
import { bareFrame, columnsOf, plainFrame, recut, type Frame, type Head, type Layout } from './layout.js';
import { Mismatch, undecided } from '../refusal.js';
import { rolesOf } from './roles.js';
import { shown, wordsOf } from '../spelling.js';
import { isBlank, type Table } from '../table.js';
import { aspectOf, isIdHeader, SUMMARY_ROW } from '../vocabulary.js';

/** Cuts a cell into its answers, a character each or separated, if they are as many as some form has. */
function cutter(job: Job): (cell: string) => ArrayLike<string> | undefined {
  const lengths = new Set([printedLength(job), ...job.test.forms.map(({ items }) => items.length)]);
  return (cell) => {
    if (/[,;|]/.test(cell)) return [cell.split(/[,;|]/)].find(({ length }) => lengths.has(length));
    return lengths.has(cell.length)
      ? cell
      : [cell.trim(), cell.trim().split(' ')].find(({ length }) => lengths.has(length));
  };
}

function answerColumn(job: Job, frame: Frame, strings: readonly number[]): number | undefined {
  const { headers, body } = frame;
  if (job.link.answers !== undefined)
    return columnsNamed(headers, job.link.answers).find((column) => strings.includes(column));
  const { taken } = columnsOf(job, frame);
  const aspect = (column: number): string => aspectOf(wordsOf(headers[column]));
  const free = strings.filter(
    (column) => !taken.has(column) && !['key', 'other'].includes(aspect(column)) && !isIdHeader(headers[column]),
  );
  const [found = []] = [
    free.filter((column) => aspect(column) === 'answer'),
    free.filter((column) => body.some((row) => /\p{L}/u.test(row[column] ?? ''))),
    // A few digits are more likely an id.
    printedLength(job) > 8 ? free : [],
  ].filter(({ length }) => length);
  if (found.length < 2) return found[0];
  throw undecided(
    { message: 'Several columns could hold the strings of answers.' },
    found.map((column) => ({
      description: `Read ${shown(headers[column])}`,
      clauses: { answers: nameOf(headers, column) },
    })),
  );
}

export function stringLayout(job: Job, table: Table, head: Head): Layout | undefined {
  const length = printedLength(job);
  const cut = cutter(job);
  function isString(cell: string | undefined): boolean {
    const parts = filled(job, Array.from(cut(cell ?? '') ?? []));
    return (
      length > 1 && mostly(parts, job.isAnswer) && parts.filter((part) => !job.isAnswer(part)).length <= length / 4
    );
  }
  const width = head.reduce((most, row) => Math.max(most, row.length), 0);
  const strings = range(0, width).filter((column) =>
    mostly(
      filled(
        job,
        head.map((row) => row[column]),
      ),
      isString,
    ),
  );
  const start = head.findIndex((row) => strings.some((column) => isString(row[column])));
  if (start < 0) return undefined;
  const header = head
    .slice(0, start)
    .findIndex(
      (row) =>
        row.length === head[start].length &&
        strings.every((column) => !isBlank(row[column])) &&
        !mostly(row[strings[0]].split(''), job.isAnswer),
    );
  const frame =
    header < 0
      ? bareFrame(
          head,
          head.findIndex((row) => row.length === head[start].length && !row.every(isBlank)),
        )
      : plainFrame(head, header);
  const { headers } = frame;
  const whole = strings.filter((column) => column < headers.length);
  const answers = answerColumn(job, frame, whole);
  if (answers === undefined) return undefined;

  const sources = [
    answers,
    ...whole.filter((column) => column !== answers && aspectOf(wordsOf(headers[column])) === 'key').slice(0, 1),
  ];
  const spread = recut(
    table,
    (row, line) => {
      if (row.length < headers.length || !row.slice(headers.length).every(isBlank)) return row;
      const cells = row.slice(0, headers.length);
      for (const column of sources) {
        const cell = row[column];
        const parts = cut(cell);
        if (
          !parts &&
          line > frame.start &&
          filled(job, [cell]).length &&
          cell !== headers[column] &&
          !SUMMARY_ROW.test(row[0])
        )
          throw new Mismatch({
            line,
            column: column + 1,
            message: `${shown(cell)} is not ${counted(length, 'answer')} long, so it is not clear which were skipped. Write - for each blank.`,
          });
        for (let at = 0; at < length; at++) cells.push(parts?.[at] ?? '');
      }
      return cells;
    },
    true,
  );
  const wider = {
    ...frame,
    headers: [...headers, ...sources.flatMap((column) => range(1, length).map((at) => `${headers[column]} (${at})`))],
  };
  const windows = sources.map((_, index) => range(headers.length + index * length, length));
  const taken = [...sources, ...windows.flat()];
  return {
    ...wider,
    kind: 'wide',
    table: spread,
    strings: sources,
    roles: header < 0 ? bareRoles(job, wider, taken) : rolesOf(job, columnsOf(job, wider, taken)),
    questions: windows.flatMap((window, index) => inOrder(window, wider.headers, index > 0)),
    pairs: [],
    notes: {
      ...noNotes(),
      decisions: [`The column ${shown(headers[answers])} holds each student's answers in a string.`],
    },
    locate(problem) {
      const source = windows.findIndex((window) => window.includes((problem.column ?? 0) - 1));
      return source < 0 ? problem : { ...problem, column: sources[source] + 1 };
    },
  };
}
