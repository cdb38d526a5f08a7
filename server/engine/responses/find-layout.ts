import { InputError } from '../errors.js';
import { listed } from '../wording.js';
import { columnsNamed, type Job } from './job.js';
import { recut, type Layout } from './layout.js';
import { longLayout } from './long.js';
import { fixedWidthLayout, headerlessLayout, stringLayout } from './positional.js';
import { Mismatch } from './refusal.js';
import { shown } from './spelling.js';
import { isBlank, rowsOf, type Table } from './table.js';
import { questionsNamedBy, wideLayout } from './wide.js';

/** The layout is told from this many rows, of which the header is one of the first few. */
const HEAD = 200;
const HEADER_WITHIN = 50;

export const headOf = (table: Table): string[][] => rowsOf(table, HEAD);

/** A table in which nothing could be taken for the test's answers. */
export class Unrelated extends Mismatch {}

/** The row most like a header, for want of one that names items. */
export function likelyHeader(head: readonly string[][]): string[] {
  const size = (row: string[]): number => row.filter((cell) => !isBlank(cell)).length;
  const most = Math.max(...head.map(size));
  return (head.find((row) => size(row) > most / 2) ?? []).map((cell) => cell.trim());
}

/** The rows that could be the header: not titles, and with the columns that the link names. */
function headerRows({ link }: Job, head: readonly string[][]): number[] {
  if (link.header === 'none') return [];
  if (link.header !== undefined) {
    if (/^[1-9]\d*$/.test(link.header) && +link.header <= head.length) return [+link.header - 1];
    throw new Mismatch({
      message: `\`header\` takes \`none\` or the number of a row from 1 to ${head.length}, not ${shown(link.header)}.`,
    });
  }
  const names = [
    link.id,
    link.name,
    link.group,
    link.forms,
    link.items,
    link.answers,
    ...(link.column ?? []).map(([, name]) => name),
  ];
  const rows = [...head.slice(0, HEADER_WITHIN).keys()].filter((index) => !head[index].every(isBlank));
  const having = (index: number): boolean =>
    names.every(
      (name) =>
        name === undefined ||
        [head[index], head[index - 1] ?? [], head[index + 1] ?? []].some((row) => columnsNamed(row, name).length),
    );
  return rows.some(having) ? rows.filter(having) : rows;
}

function namedLayout(job: Job, table: Table, head: readonly string[][], mayTurn: boolean): Layout | undefined {
  const { link, test } = job;
  const rows = headerRows(job, head);
  const counts = new Map(rows.map((index) => [index, questionsNamedBy(job, head, index)]));
  const wide = rows
    .filter((index) => counts.get(index)! >= Math.min(2, test.items.length))
    .sort((a, b) => counts.get(b)! - counts.get(a)!);
  const full = (index: number): boolean =>
    2 * head[index].filter((cell) => !isBlank(cell)).length > likelyHeader(head).filter(Boolean).length;
  const [plain] = rows.filter(full);

  function long(index: number): Layout | undefined {
    const found = mayTurn ? longLayout(job, table, head, index) : undefined;
    if (!found || 'kind' in found) return found;
    const layout = namedLayout(job, found, headOf(found), false);
    layout?.notes.decisions.push('The file has a row for each item and a column for each student.');
    return layout && { ...layout, locate: (problem) => ({ ...problem, line: problem.column, column: problem.line }) };
  }
  const attempts = [
    ...rows
      .filter((index) => full(index) && (link.items !== undefined || index < (wide[0] ?? Infinity)))
      .slice(0, 4)
      .map((index) => () => long(index)),
    ...wide.slice(0, 3).map((index) => () => wideLayout(job, table, head, index)),
    () =>
      (link.header === undefined || link.header === 'none') && link.items === undefined && link.answers !== undefined
        ? undefined
        : long(-1),
    () => stringLayout(job, table, head),
    () => {
      const told =
        link.column !== undefined ||
        (link.answers !== undefined && (link.header !== undefined || !/^\d+(-\d+)?$/.test(link.answers)));
      const named = plain !== undefined && head[plain].some((cell) => /\D/.test(cell) && job.refer(cell)?.by);
      return plain !== undefined && head[plain].length > 1 && (told || named)
        ? wideLayout(job, table, head, plain)
        : undefined;
    },
  ];
  for (const attempt of attempts) {
    const layout = attempt();
    if (layout) return layout;
  }
  return undefined;
}

const SPACED_CELL = /"[^"]*"|\S+/g;

export function layoutOf(job: Job, table: Table, head: readonly string[][]): Layout {
  if (head.every((row) => row.every(isBlank))) throw new InputError(`This ${table.sheet ? 'sheet' : 'file'} is empty.`);
  if (head.some((row) => row.some((cell) => cell.includes('\0\0') || /\0.\0/.test(cell))))
    throw new InputError(
      'This is not a text file or an .xlsx workbook. If it is UTF-16 text, add `encoding utf-16` to the responses line.',
    );
  const { lines } = table;
  const several = head.filter((row) => row.length > 1).length > head.length / 3;
  const ranged = [job.link.id, job.link.answers].some((name) => /^\d+-\d+$/.test(name ?? ''));
  let layout = (several || !lines) && !ranged ? namedLayout(job, table, head, true) : undefined;
  if (several && !ranged) layout ??= headerlessLayout(job, table, head);
  if (!layout && lines) {
    const spaced = recut(
      lines,
      ([line]) => line.match(SPACED_CELL)?.map((cell) => cell.replace(/^"(.*)"$/, '$1')) ?? [''],
    );
    const cells = headOf(spaced);
    const [header] = headerRows(job, cells).filter(
      (index) => !several && !ranged && questionsNamedBy(job, cells, index) >= Math.min(2, job.test.items.length),
    );
    // Runs of spaces in a scanner's lines are blanks, so only a header makes them separators.
    if (header !== undefined) layout = wideLayout(job, spaced, cells, header);
    layout ??= several || ranged ? undefined : stringLayout(job, table, head);
    layout ??= head.some((row) => row.length > 2) && !ranged ? undefined : fixedWidthLayout(job, lines, headOf(lines));
  }
  if (layout) return layout;

  const headers = likelyHeader(head).filter(Boolean);
  const scores = headers.some((header) => job.refer(header)?.aspect === 'score');
  throw new Unrelated({
    message: scores
      ? 'This file has scores for the questions, but not the options that students chose. Export their responses instead.'
      : `Nothing in this file matches an item by id, stem or number. It has ${listed(headers.map(shown))}, and the test has ${listed(job.test.items.map(({ id }) => id))}. In the responses line, \`answers COLUMN\` says where the answers start, and \`column ITEM COLUMN\` names one item's column.`,
  });
}
