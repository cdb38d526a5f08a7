// Answers known only by where they stand, in a table with no header or in a scanner's lines.
import { range } from '../../lists.js';
import { labelsOf } from '../../qmatrix/test.js';
import { counted } from '../../wording.js';
import { columnsNamed, filled, mostly, noNotes, printedLength, type Job } from '../job.js';
import {
  bareFrame,
  bodyOf,
  columnsOf,
  freeColumns,
  type Frame,
  type Head,
  type Layout,
  type Question,
  type Roles,
} from './layout.js';
import { undecided } from '../refusal.js';
import { rolesOf } from './roles.js';
import { numberOf, shown } from '../spelling.js';
import { isBlank, type Table } from '../table.js';
import { DOUBLE_MARK } from '../vocabulary.js';

const MOST_TITLES = 5;

export const inOrder = (columns: readonly number[], headers: readonly string[], key = false): Question[] =>
  columns.map((column, index) => ({ column, header: headers[column], key, by: 'position', number: index + 1 }));

/** `marks` are only signs for no answer, and `blank` not even those. */
type Kind = 'letters' | 'digits' | 'marks' | 'blank' | 'other';

function kindOf(job: Job, cells: readonly (string | undefined)[]): Kind {
  const values = filled(job, cells).filter((value) => !DOUBLE_MARK.test(value));
  if (!values.length) return cells.every(isBlank) ? 'blank' : 'marks';
  const digits = values.every((value) => numberOf(value) !== undefined);
  // A few strays are let through, to be named later with their place.
  const strays = values.filter((value) => !job.isAnswer(value) && !/^[A-E]{2}$/.test(value)).length;
  if (strays > values.length * (digits ? 0.05 : 0.2)) return 'other';
  return digits ? 'digits' : 'letters';
}

/** The stretches of columns of these kinds, with any `gaps` inside them but none at their ends. */
function stretchesOf(all: readonly Kind[], kinds: readonly Kind[], gaps: readonly Kind[]): number[][] {
  const signs = all.map((kind) => (kinds.includes(kind) ? 'x' : gaps.includes(kind) ? ' ' : '|')).join('');
  return [...signs.matchAll(/x(?:[x ]*x)?/g)].map((match) => range(match.index, match[0].length));
}

/** The columns that could be the answers. With `sure`, there is one such stretch, of just the right length. */
function windowsIn(job: Job, rows: Head, taken: ReadonlySet<number>): { windows: number[][]; sure: boolean } {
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
  const numeric = new Set(job.test.items.map((item) => numberOf(labelsOf(item)[0]) !== undefined));
  const mixed = numeric.size > 1 || rows.some((row) => row.some((cell) => cell.length > 1 && job.isAnswer(cell)));
  const alphabets: Kind[][] = mixed ? [['letters', 'digits'], ['letters'], ['digits']] : [['letters'], ['digits']];
  const near = new Map<number, number[]>();
  for (const alphabet of alphabets) {
    const gapped = stretchesOf(kinds, [...alphabet, 'marks'], ['blank']);
    // Answers may be set apart singly, or in fives or tens.
    const signsOf = (stretch: number[]): string =>
      stretch.map((column) => (kinds[column] === 'blank' ? ' ' : 'x')).join('');
    const packed = gapped
      .filter((stretch) => /^(?:(?:x +)+x|(?:x{5} +)+x{1,5}|(?:x{10} +)+x{1,10})$/.test(signsOf(stretch)))
      .map((stretch) => stretch.filter((column) => kinds[column] !== 'blank'));
    for (const stretches of [stretchesOf(kinds, [...alphabet, 'marks'], []), gapped, packed]) {
      const windows = stretches.filter((stretch) => stretch.length === length);
      if (windows.length) return { windows, sure: windows.length === 1 };
    }
    const starts = gapped
      .filter((stretch) => 2 * stretch.length > length)
      .flatMap((stretch) => [stretch[0], stretch.at(-1)! + 1 - length]);
    for (const start of starts) if (start >= 0) near.set(start, range(start, length));
    // Letters of the wrong length are still the answers: digits of the right one would be an id.
    if (starts.length && alphabet.length === 1) break;
  }
  return { windows: [...near.values()], sure: false };
}

/** The answers' columns, and how many rows of titles stand above. `name` spells a window for the `answers` clause. */
export function findWindow(
  job: Job,
  head: Head,
  taken: ReadonlySet<number>,
  name: (window: number[]) => string,
): { window: number[]; start: number } | undefined {
  const last = bodyOf(head, 0).at(-1) ?? [];
  for (let start = 0; start <= Math.min(MOST_TITLES, head.length - 1); start++) {
    const {
      windows: [window],
      sure,
    } = windowsIn(job, bodyOf(head, start), taken);
    if (!sure) continue;
    const shape = (row: readonly string[]): string => row.slice(0, window[0]).join('').trimEnd().replace(/\d/g, '0');
    // A student who answered nothing leaves only an id, like the next one's.
    const isTitle = (row: readonly string[]): boolean => {
      const cells = window.map((column) => row[column] ?? '');
      if (mostly(cells, job.isAnswer)) return false;
      return (
        filled(job, cells).length > 0 ||
        (row.length !== last.length && !(/0/.test(shape(row)) && shape(row) === shape(last)))
      );
    };
    // A title among many rows passes for a few strays.
    const first = head.findIndex((row) => !row.every(isBlank) && !isTitle(row));
    if (first >= start && first <= MOST_TITLES) return { window, start: first };
  }
  const { windows } = windowsIn(job, bodyOf(head, 0), taken);
  if (!windows.length) return undefined;
  throw undecided(
    {
      message: `This file has no header that names the items, and it is not clear where its ${counted(printedLength(job), 'answer')} stand.`,
    },
    windows.map((window) => ({ description: `Take ${name(window)}`, clauses: { answers: name(window) } })),
  );
}

/** Who each row is, told from the cells beside the answers. */
export function bareRoles(job: Job, frame: Frame, answers: readonly number[]): Roles {
  const columns = columnsOf(job, frame, answers);
  const { sample } = columns;
  const given = rolesOf(job, columns);
  const free = freeColumns(columns).filter((column) => !sample(column).every(isBlank));
  const distinct = free.filter((column) => 2 * new Set(sample(column)).size > frame.body.length);
  const holding = (pattern: RegExp): number[] =>
    distinct.filter((column) => mostly(filled(job, sample(column)), (cell) => pattern.test(cell)));
  const id = job.link.id === undefined ? [...holding(/\d\d/), ...distinct, ...free][0] : undefined;
  // Nothing else would show that a column of lone letters or digits gives each student's version.
  const isVersion = (column: number): boolean =>
    [/^\s*[A-D]?\s*$/i, /^\s*[1-4]?\s*$/].some((pattern) => sample(column).every((cell) => pattern.test(cell ?? '')));
  return {
    ...given,
    ids: id === undefined ? given.ids : [[id]],
    name: given.name.length ? given.name : holding(/^\D*\p{L}{2}\D*$/u).filter((column) => column !== id),
    version: given.version ?? free.find((column) => column !== id && column < answers[0] && isVersion(column)),
  };
}

export function headerlessLayout(job: Job, table: Table, head: Head): Layout | undefined {
  const layoutOf = (frame: Frame, window: number[]): Layout => ({
    ...frame,
    kind: 'wide',
    table,
    roles: bareRoles(job, frame, window),
    questions: inOrder(window, frame.headers),
    pairs: [],
    notes: noNotes(),
  });
  const whole = bareFrame(head, 0);
  if (job.link.answers !== undefined) {
    const [first] = columnsNamed(whole.headers, job.link.answers);
    return first === undefined
      ? undefined
      : layoutOf(whole, range(first, Math.min(printedLength(job), whole.headers.length - first)));
  }
  const found = findWindow(job, head, columnsOf(job, whole).taken, ([start]) => String(start + 1));
  if (!found) return undefined;
  const { window, start } = found;
  const header = head.slice(0, start).findLastIndex((row) => mostly(window, (column) => !isBlank(row[column])));
  const frame = bareFrame(head, start);
  if (header < 0) return window.at(-1)! < frame.headers.length ? layoutOf(frame, window) : undefined;
  // A header that was not understood may put the questions in any order.
  const [line, column] = [header + 1, window[0] + 1];
  throw undecided(
    {
      line,
      column,
      message: `No header matches an item by id, stem or number, though the columns from ${shown(head[header][column - 1] ?? '')} on look like answers.`,
    },
    [{ description: "Take them in the test's order", clauses: { header: String(line), answers: String(column) } }],
  );
}
