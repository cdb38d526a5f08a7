// Answers known only by where they stand: a scanner's lines, a column of strings such as ABDC, a table with no header.
import { labelsOf } from '../qmatrix/test.js';
import { counted } from '../wording.js';
import { columnsNamed, filled, mostly, noNotes, type Job } from './job.js';
import { bareFrame, bodyOf, columnsOf, recut, type Frame, type Layout } from './layout.js';
import { printedLength, type Question } from './questions.js';
import { Mismatch, undecided } from './refusal.js';
import { rolesOf, type Roles } from './roles.js';
import { numberOf, shown, wordsOf } from './spelling.js';
import { isBlank, type Table } from './table.js';
import { aspectOf, DOUBLE_MARK, ID_HEADERS, squashed } from './vocabulary.js';

const range = (start: number, length: number): number[] => Array.from({ length }, (_, index) => start + index);

const inOrder = (columns: readonly number[], headers: readonly string[], key = false): Question[] =>
  columns.map((column, index) => ({ column, header: headers[column], key, by: 'position', number: index + 1 }));

type Kind = 'blank' | 'letters' | 'digits' | 'other';

function kindOf(job: Job, cells: readonly (string | undefined)[]): Kind {
  const values = filled(job, cells).filter((value) => !DOUBLE_MARK.test(value));
  if (!values.length)
    return cells.every(isBlank)
      ? 'blank'
      : job.test.items.some((item) => labelsOf(item).some((label) => /\D/.test(label)))
        ? 'letters'
        : 'digits';
  const digits = values.every((value) => numberOf(value) !== undefined);
  // A few strays are let through, to be named later with their place.
  const strays = values.filter((value) => !job.isAnswer(value) && !/^[A-E]{2}$/.test(value)).length;
  return strays > values.length * (digits ? 0.05 : 0.2) ? 'other' : digits ? 'digits' : 'letters';
}

/** The stretches of columns whose kind is one of `kinds`, without blank ones at their ends. */
function stretchesOf(all: readonly Kind[], kinds: readonly Kind[]): number[][] {
  const marks = all.map((kind) => (kinds.includes(kind) ? (kind === 'blank' ? ' ' : 'x') : '|')).join('');
  return [...marks.matchAll(/x(?:[x ]*x)?/g)].map((match) => range(match.index, match[0].length));
}

/** The columns that could be the answers. With `sure`, there is exactly room for them. */
function windowsIn(
  job: Job,
  rows: readonly (readonly string[])[],
  taken: ReadonlySet<number>,
): { windows: number[][]; sure: boolean } {
  const length = printedLength(job);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const kinds = range(0, width).map((column) =>
    taken.has(column)
      ? 'other'
      : kindOf(
          job,
          rows.map((row) => row[column]),
        ),
  );
  const alphabets: Kind[][] = [['letters'], ['digits'], ['letters', 'digits']];
  const mixed =
    job.test.items.some(({ kind }) => kind === 'scored') || rows.some((row) => row.some((cell) => cell.length > 1));
  const near: number[][] = [];
  for (const alphabet of alphabets.slice(0, mixed ? 3 : 2)) {
    const gapped = stretchesOf(kinds, [...alphabet, 'blank']);
    const packed = gapped.map((stretch) => stretch.filter((column) => kinds[column] !== 'blank'));
    for (const stretches of [stretchesOf(kinds, alphabet), gapped, packed]) {
      const windows = stretches.filter((stretch) => stretch.length === length);
      if (windows.length) return { windows, sure: windows.length === 1 };
    }
    for (const stretch of gapped.filter((columns) => 2 * columns.length > length))
      near.push(range(stretch[0], length), range(stretch.at(-1)! + 1 - length, length));
  }
  const starts = new Set<number>();
  return { windows: near.filter(([start]) => start >= 0 && !starts.has(start) && starts.add(start)), sure: false };
}

/** The answers' columns, and how many rows of titles stand above. */
function findWindow(
  job: Job,
  head: readonly (readonly string[])[],
  taken: ReadonlySet<number>,
  name: (window: number[]) => string,
): { window: number[]; start: number } | undefined {
  const rows = (start: number): (readonly string[])[] => head.slice(start).filter((row) => !row.every(isBlank));
  for (let start = 0; start < Math.min(6, head.length); start++) {
    const { windows, sure } = windowsIn(job, rows(start), taken);
    if (!sure) continue;
    const [window] = windows;
    const isTitle = (row: readonly string[]): boolean =>
      !mostly(window, (column) => job.isAnswer(row[column] ?? '')) &&
      (row.length !== head[start].length ||
        row.every(isBlank) ||
        window.some((column) => /[^\s*A-H\d]/.test(row[column] ?? '')));
    if (head.slice(0, start).every(isTitle)) return { window, start };
  }
  const { windows } = windowsIn(job, rows(0), taken);
  if (!windows.length) return undefined;
  throw undecided(
    {
      message: `This file has no header that names the items, and it is not clear where its ${counted(printedLength(job), 'answer')} stand.`,
    },
    windows.map((window) => ({ description: `Take ${name(window)}`, clauses: { answers: name(window) } })),
  );
}

/** With no header to say so, a column of lone letters or digits may give each student's version. */
const looksLikeVersion = (cells: readonly (string | undefined)[]): boolean =>
  cells.some((cell) => !isBlank(cell)) &&
  [/^\s*[A-D]?\s*$/i, /^\s*[1-4]?\s*$/].some((pattern) => cells.every((cell) => pattern.test(cell ?? '')));

function bareLayout(job: Job, table: Table, frame: Frame, window: number[], kind: Layout['kind']): Layout {
  const columns = columnsOf(job, frame, window);
  const found = rolesOf(job, columns);
  const free = [...frame.headers.keys()].filter(
    (column) => !columns.taken.has(column) && !columns.sample(column).every(isBlank),
  );
  const holds = (pattern: RegExp) => (column: number) =>
    mostly(filled(job, columns.sample(column)), (cell) => pattern.test(cell));
  const numbered = free.filter(holds(/\d/));
  const distinct = (column: number): boolean => 2 * new Set(columns.sample(column)).size > frame.body.length;
  const id = job.link.id === undefined ? (numbered.find(distinct) ?? free.find(distinct) ?? free[0]) : undefined;
  const name = free.filter((column) => column !== id && holds(/^\D*\p{L}{2}\D*$/u)(column)).filter(distinct);
  const roles: Roles = {
    ...found,
    ids: id === undefined ? found.ids : [[id]],
    name: found.name.length ? found.name : name,
    version: found.version ?? free.find((column) => column !== id && looksLikeVersion(columns.sample(column))),
  };
  return { ...frame, kind, table, roles, questions: inOrder(window, frame.headers), pairs: [], notes: noNotes() };
}

export function headerlessLayout(job: Job, table: Table, head: readonly string[][]): Layout | undefined {
  const all = bareFrame(head, 0);
  const { answers } = job.link;
  const [first] = answers === undefined ? [] : columnsNamed(all.headers, answers);
  if (first !== undefined)
    return bareLayout(job, table, all, range(first, Math.min(printedLength(job), all.headers.length - first)), 'wide');
  // A row of words over the answers is a header that was not understood, and its order cannot be trusted.
  const found =
    answers === undefined && findWindow(job, head, columnsOf(job, all).taken, ([start]) => String(start + 1));
  if (!found) return undefined;
  const { window, start } = found;
  const unread = head
    .slice(0, start + 1)
    .findIndex((row) => mostly(window, (column) => filled(job, [row[column]]).some((cell) => !job.isAnswer(cell))));
  if (unread < 0) return bareLayout(job, table, bareFrame(head, start), window, 'wide');
  const [column] = window;
  throw undecided(
    {
      line: unread + 1,
      column: column + 1,
      message: `No header matches an item by id, stem or number, though the columns from ${shown(head[unread][column] ?? '')} on look like answers.`,
    },
    [
      {
        description: "Take them in the test's order",
        clauses: { header: String(unread + 1), answers: String(column + 1) },
      },
    ],
  );
}

/** The answers in a string: a character each, or separated. */
const answersIn = (cell: string): string[] =>
  /[,;|]/.test(cell)
    ? cell.split(/[,;|]/)
    : /^\S( \S)+$/.test(cell) && cell.length > 3
      ? cell.split(' ')
      : cell.split('');

export function stringLayout(job: Job, table: Table, head: readonly string[][]): Layout | undefined {
  const length = printedLength(job);
  const lengths = new Set([length, ...job.test.forms.map(({ items }) => items.length)]);
  const cut = (cell: string): string[] =>
    [cell.split(''), answersIn(cell), answersIn(cell.trim())].find((parts) => lengths.has(parts.length)) ?? [];
  const isString = (cell: string | undefined): boolean =>
    cut(cell ?? '').length > 1 &&
    mostly(filled(job, cut(cell!)), job.isAnswer) &&
    filled(job, cut(cell!)).filter((part) => !job.isAnswer(part)).length <= Math.max(1, length / 5);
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
  if (!strings.length) return undefined;
  const start = head.findIndex((row) => strings.some((column) => isString(row[column])));
  const headerLine =
    head
      .slice(0, start)
      .findIndex((row) => strings.every((column) => !isBlank(row[column])) && row.length === head[start].length) + 1;
  const frame = headerLine
    ? {
        headers: head[headerLine - 1].map((cell) => cell.trim()),
        headerLine,
        start: headerLine,
        body: bodyOf(head, headerLine),
      }
    : bareFrame(head, start);
  const { headers } = frame;
  const aspect = (column: number): string => aspectOf(wordsOf(headers[column] ?? ''));
  const isNumber = (column: number): boolean => frame.body.every((row) => !/\p{L}/u.test(row[column] ?? ''));
  const { taken } = columnsOf(job, frame);
  const candidates = strings.filter(
    (column) =>
      !taken.has(column) &&
      !['key', 'other'].includes(aspect(column)) &&
      !ID_HEADERS.some((pattern) => pattern.test(squashed(headers[column] ?? ''))),
  );
  const found =
    job.link.answers === undefined
      ? [
          candidates.filter((column) => aspect(column) === 'answer'),
          candidates.filter((column) => !isNumber(column)),
          length > 8 ? candidates : [],
        ].find((list) => list.length)
      : columnsNamed(headers, job.link.answers).filter((column) => strings.includes(column));
  if (!found?.length) return undefined;
  if (found.length > 1)
    throw undecided(
      { message: 'Several columns could hold the strings of answers.' },
      found.map((column) => ({ description: `Read ${shown(headers[column])}`, clauses: { answers: headers[column] } })),
    );

  const sources = [
    found[0],
    ...strings.filter((column) => column !== found[0] && aspect(column) === 'key').slice(0, 1),
  ];
  const spread = recut(table, (row, line) => {
    if (row.length < headers.length || !row.slice(headers.length).every(isBlank)) return row;
    const cells = row.slice(0, headers.length);
    for (const column of sources) {
      const parts = row[column].length === length && !row[column].includes(',') ? row[column] : cut(row[column]);
      if (!parts.length && !isBlank(row[column]) && line > frame.start && row[column] !== headers[column])
        throw new Mismatch({
          line,
          column: column + 1,
          message: `${shown(row[column])} is not ${counted(length, 'answer')} long, so it is not clear which were skipped. Write - for each blank.`,
        });
      for (let at = 0; at < length; at++) cells.push(parts[at] ?? '');
    }
    return cells;
  });
  const all = [...headers, ...sources.flatMap((column) => range(1, length).map((at) => `${headers[column]} (${at})`))];
  const windows = sources.map((_, index) => range(headers.length + index * length, length));
  const others = [...sources, ...windows.flat()];
  const whole = { ...frame, headers: all };
  const roles = headerLine
    ? rolesOf(job, columnsOf(job, whole, others))
    : bareLayout(job, table, whole, others, 'wide').roles;
  return {
    ...whole,
    kind: 'wide',
    table: spread,
    roles,
    questions: windows.flatMap((window, index) => inOrder(window, all, index > 0)),
    pairs: [],
    notes: {
      ...noNotes(),
      decisions: [`The column ${shown(headers[found[0]])} holds each student's answers in a string.`],
    },
    locate: (problem) =>
      problem.column && problem.column > headers.length
        ? { ...problem, column: sources[Math.floor((problem.column - 1 - headers.length) / length)] + 1 }
        : problem,
  };
}

/** Characters from `start` up to `end`, counted from 0. */
interface Field {
  start: number;
  end: number;
}

const fieldName = ({ start, end }: Field): string => (end > start + 1 ? `${start + 1}-${end}` : String(end));

function fieldOf(name: string | undefined): Field | undefined {
  const [, first, last] = /^([1-9]\d{0,4})(?:-([1-9]\d{0,4}))?$/.exec(name ?? '') ?? [];
  return first && +(last ?? first) >= +first ? { start: +first - 1, end: +(last ?? first) } : undefined;
}

/** What stands beside the answers, cut at columns of spaces and where a number meets a name. */
function fieldsIn(lines: readonly string[], taken: ReadonlySet<number>): Field[] {
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const marks = range(0, width).map((at) => {
    const characters = lines
      .map((line) => line[at] ?? '')
      .join('')
      .replaceAll(' ', '');
    return taken.has(at) ? '|' : !characters ? ' ' : /^\d+$/.test(characters) ? '0' : /\d/.test(characters) ? 'x' : 'a';
  });
  return [
    ...marks.join('').matchAll(/a{2,}(?: ?a{2,})*a(?![a0x]*x)(?<=a{4})|0{3,}(?=a(?![a0x]*[0x])|a{4})|[a0x]+/g),
  ].map(({ index, 0: { length } }) => ({ start: index, end: index + length }));
}

export function fixedWidthLayout(job: Job, lines: Table, head: readonly string[][]): Layout | undefined {
  const { link } = job;
  const named = [link.id, link.name, link.group, link.forms, ...(link.ignore ?? [])].flatMap(
    (name) => fieldOf(name) ?? [],
  );
  const taken = new Set(named.flatMap(({ start, end }) => range(start, end - start)));
  const given = fieldOf(link.answers);
  if (link.answers !== undefined && !given) return undefined;
  const found = given
    ? {
        window: range(given.start, given.end > given.start + 1 ? given.end - given.start : printedLength(job)),
        start: Number(link.header) || 0,
      }
    : findWindow(
        job,
        head.map(([line]) => line.split('')),
        taken,
        (window) => fieldName({ start: window[0], end: window.at(-1)! + 1 }),
      );
  if (!found) return undefined;
  const { window, start } = found;
  const texts = bodyOf(head, start).map(([line]) => line);
  const beside = [
    ...new Map(named.map((field) => [fieldName(field), field])).values(),
    ...fieldsIn(texts, new Set([...taken, ...window])),
  ];
  const fields = [...beside, ...window.map((at) => ({ start: at, end: at + 1 }))].sort((a, b) => a.start - b.start);
  const end = window.at(-1)! + 1;
  // Editors trim the spaces at the ends of lines. Where these were kept, a short line has lost something else.
  const padded = texts.some((line) => line.length >= end && line.endsWith(' '));
  const longest = texts.reduce((most, line) => Math.max(most, line.trimEnd().length), end);
  const open = fields.at(-1)!.end > end;
  const notes = noNotes();
  const cut = ([line]: string[], number: number): string[] => {
    if (
      number > start &&
      line.trim() &&
      (line.length < end || (!open && line.length > longest && line.trimEnd().length > longest))
    ) {
      if (padded || line.length > end || line.length < window[0])
        throw new Mismatch({
          line: number,
          message: `This line has ${counted(line.length, 'character')}, and the answers end at ${end}. The file may be cut short or shifted here.`,
        });
      if (!notes.notices.length)
        notes.notices.push(
          `Line ${number} ends before its last answer. Answers past the end of a line were read as blanks.`,
        );
    }
    return line.trim()
      ? fields.map((field) =>
          field.end === field.start + 1 ? (line[field.start] ?? '') : line.slice(field.start, field.end),
        )
      : [''];
  };
  const frame = {
    headers: fields.map(fieldName),
    headerLine: 0,
    start,
    body: texts.map((line) => fields.map((field) => line.slice(field.start, field.end))),
  };
  const answers = [...fields.keys()].filter((column) => !beside.includes(fields[column]));
  notes.decisions.push(`The answers are characters ${fieldName({ start: window[0], end })} of each line.`);
  return {
    ...bareLayout(job, recut(lines, cut), frame, answers, 'fixed-width'),
    notes,
    locate: (problem) => (problem.column ? { ...problem, column: fields[problem.column - 1].start + 1 } : problem),
  };
}
