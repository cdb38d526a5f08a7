// A scanner's lines: no separators, and a character for each answer.
import { range } from '../../lists.js';
import { counted } from '../../wording.js';
import { bareRoles, findWindow, inOrder } from './bare.js';
import { noNotes, printedLength, type Job, type Notes } from '../job.js';
import { bodyOf, headOf, recut, type Head, type Layout } from './layout.js';
import { Mismatch } from '../refusal.js';
import type { Table } from '../table.js';

/** Characters from `start` up to `end`, counted from 0. Its name, such as `1-5`, serves as its header. */
interface Field {
  start: number;
  end: number;
}

const nameOfField = ({ start, end }: Field): string => (end > start + 1 ? `${start + 1}-${end}` : String(end));
const spanOf = (window: readonly number[]): Field => ({ start: window[0], end: window.at(-1)! + 1 });

function fieldOf(name: string | undefined): Field | undefined {
  const [, first, last = first] = /^([1-9]\d{0,4})(?:-([1-9]\d{0,4}))?$/.exec(name ?? '') ?? [];
  return +last >= +first ? { start: +first - 1, end: +last } : undefined;
}

/**
 * Over the kinds of the characters' columns (0 digits, a no digits, x both): a name of several words,
 * a number with a name or a lone letter against it, or whatever stands between spaces.
 */
const FIELD = /a{2,}(?: ?a{2,})*a(?![a0x]*x)(?<=a{4})|0{3,}(?=a(?![a0x]*[0x])|a{4})|[a0x]+/g;

function fieldsIn(lines: readonly string[], taken: ReadonlySet<number>): Field[] {
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const kinds = range(0, width).map((at) => {
    const characters = lines
      .map((line) => line[at] ?? '')
      .join('')
      .trim();
    if (taken.has(at) || !characters) return taken.has(at) ? '|' : ' ';
    return /^[\d ]+$/.test(characters) ? '0' : /\d/.test(characters) ? 'x' : 'a';
  });
  return [...kinds.join('').matchAll(FIELD)].map(({ index, 0: { length } }) => ({ start: index, end: index + length }));
}

/** A line of another length may have lost or gained a character anywhere, unless only its last spaces were trimmed. */
function lengthCheck(
  lines: readonly string[],
  answers: Field,
  fields: readonly Field[],
  notes: Notes,
): (line: string, number: number) => void {
  const last = fields.at(-1)!.end === answers.end;
  // A short last line alone is the sign of a file cut short.
  const cutShort = lines.findIndex((line) => line.length < answers.end) === lines.length - 1;
  const trimmed = last && !cutShort && !lines.some((line) => line.endsWith(' '));
  let noticed = false;
  return (line, number) => {
    if (line.length >= answers.end && !(last && line.trimEnd().length > answers.end)) return;
    if (!trimmed || line.length > answers.end || line.length < answers.start - 1)
      throw new Mismatch({
        line: number,
        message: `This line has ${counted(line.length, 'character')}, and the answers end at ${answers.end}. The file may be cut short or shifted here. Write - for each blank.`,
      });
    if (!noticed)
      notes.notices.push(
        `Line ${number} ends before its last answer. Answers past the end of a line were read as blanks.`,
      );
    noticed = true;
  };
}

/** Digits that end every line and are as many as the answers, though some are no options: those are then named. */
function lastWord(job: Job, head: Head): { window: number[]; start: number } | undefined {
  const length = printedLength(job);
  const starts = new Set(bodyOf(head, 0).map(([line]) => line.search(new RegExp(`(?<=\\s)\\d{${length}}$`))));
  const [first] = starts;
  return starts.size === 1 && first > 0 ? { window: range(first, length), start: 0 } : undefined;
}

export function fixedWidthLayout(job: Job, table: Table): Layout | undefined {
  const { link } = job;
  const head = headOf(table);
  const named = [...new Set([link.id, link.name, link.group, link.forms, ...(link.ignore ?? [])])].flatMap(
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
    : (findWindow(
        job,
        head.map(([line]) => line.split('')),
        taken,
        (window) => nameOfField(spanOf(window)),
      ) ?? lastWord(job, head));
  if (!found) return undefined;

  const { window, start } = found;
  const lines = bodyOf(head, start).map(([line]) => line);
  // Where the answers end most lines, what a few have after them is a slip and no field.
  const { end } = spanOf(window);
  const ending = 2 * lines.filter((line) => line.trimEnd().length <= end).length > lines.length;
  const beside = [
    ...named,
    ...fieldsIn(ending && !given ? lines.map((line) => line.slice(0, end)) : lines, new Set([...taken, ...window])),
  ];
  const fields = [...beside, ...window.map((at) => spanOf([at]))].sort((a, b) => a.start - b.start);
  const cut = (line: string): string[] => fields.map((field) => line.slice(field.start, field.end));
  const frame = { headers: fields.map(nameOfField), headerLine: 0, start, body: lines.map(cut) };
  const answers = [...fields.keys()].filter((column) => !beside.includes(fields[column]));
  const notes = {
    ...noNotes(),
    decisions: [`The answers are characters ${nameOfField(spanOf(window))} of each line.`],
  };
  const check = lengthCheck(lines, spanOf(window), fields, notes);
  return {
    ...frame,
    kind: 'fixed-width',
    table: recut(table, ([line], number) => {
      if (number <= start || !line.trim()) return [line];
      check(line, number);
      return cut(line);
    }),
    roles: bareRoles(job, frame, answers),
    questions: inOrder(answers, frame.headers),
    pairs: [],
    notes,
    locate: (problem) =>
      problem.column ? { ...problem, column: (fields[problem.column - 1]?.start ?? 0) + 1 } : problem,
  };
}
