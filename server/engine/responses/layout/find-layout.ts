// Tries the layouts in turn, those that rest on names before those that rest on positions.
import { InputError } from '../../errors.js';
import { figure, listed } from '../../wording.js';
import { headerlessLayout } from './bare.js';
import { fixedWidthLayout } from './fixed-width.js';
import { likelyHeader, questionsNamedBy, sizeOfRow } from './header.js';
import { columnsNamed, printedLength, type Job } from '../job.js';
import { bodyOf, headOf, recut, type Head, type Layout } from './layout.js';
import { longLayout, namesOneAnswer, turnedTable } from './long.js';
import { Mismatch, undecided } from '../refusal.js';
import { numberOf, shown } from '../spelling.js';
import { gatheredTable } from './spread.js';
import { stringLayout } from './strings.js';
import { isBlank, type Table } from '../table.js';
import { isIdHeader, ITEM_HEADER, squashed } from '../vocabulary.js';
import { wideLayout } from './wide.js';
import { worded } from './wording.js';

const HEADER_WITHIN = 50;
const MOST_COLUMNS = 100_000;
const SPACED_CELL = /"[^"]*"|\S+/g;

/** A table in which nothing could be taken for answers to the test. */
export class Unrelated extends Mismatch {}

function firstOf<Thing>(things: readonly Thing[], attempt: (thing: Thing) => Layout | undefined): Layout | undefined {
  for (const thing of things) {
    const layout = attempt(thing);
    if (layout) return layout;
  }
  return undefined;
}

/** Whether the rows have the columns that the link names. */
function hasNamed({ link }: Job, rows: Head): boolean {
  const names = [link.id, link.name, link.group, link.forms, link.items, link.answers, link.column?.[0]?.[1]];
  return names.every((name) => name === undefined || rows.some((row) => columnsNamed(row, name).length));
}

/** The rows that could be the header: those with the columns that the link names, if any has them. */
function headerRows(job: Job, head: Head): number[] {
  const { header } = job.link;
  if (header === 'none') return [];
  if (header !== undefined) {
    if (/^[1-9]\d*$/.test(header) && +header <= head.length) return [+header - 1];
    throw new Mismatch({
      message: `\`header\` takes \`none\` or the number of a row from 1 to ${head.length}, not ${shown(header)}.`,
    });
  }
  const rows = [...head.slice(0, HEADER_WITHIN).keys()].filter((index) => !head[index].every(isBlank));
  const having = rows.filter((index) => hasNamed(job, head.slice(Math.max(0, index - 1), index + 2)));
  return having.length ? having : rows;
}

/** Those that name several questions, the best first. */
function wideHeaders(job: Job, head: Head, rows: readonly number[]): number[] {
  const counts = new Map<number, number>();
  for (const index of rows)
    if (counts.set(index, questionsNamedBy(job, head, index)).get(index) === job.test.items.length) break;
  return rows
    .filter((index) => (counts.get(index) ?? 0) >= Math.min(2, job.test.items.length))
    .sort((a, b) => counts.get(b)! - counts.get(a)!)
    .slice(0, 3);
}

function turnedLayout(job: Job, table: Table, head: Head, index: number): Layout | undefined {
  const { turned, others = [], wordings = [] } = turnedTable(job, table, head, index) ?? {};
  if (!turned) return undefined;
  const across = headOf(turned);
  const layout = firstOf(wideHeaders(job, across, headerRows(job, across)), (row) =>
    wideLayout(job, turned, across, row),
  );
  layout?.notes.decisions.push('The file has a row for each item and a column for each student.');
  if (others.length)
    layout?.notes.notices.push(`The columns ${listed(others.map(shown))} are no students' answers, and were left out.`);
  return (
    layout && {
      ...layout,
      questions: worded(job, layout.questions, [wordings]),
      locate: (problem) => ({ ...problem, line: problem.column, column: problem.line }),
    }
  );
}

function spreadLayout(job: Job, table: Table, head: Head, index: number): Layout | undefined {
  const gathered = gatheredTable(job, table, head, index);
  const layout = gathered && wideLayout(job, gathered, headOf(gathered), index);
  layout?.notes.decisions.push("The file has a column for each option. A question's answers are those marked in them.");
  return layout;
}

/** Numbers across the top may be the students', if the items run down the side. */
function isTurned(job: Job, head: Head, index: number): boolean {
  const { test, link, refer, numbers } = job;
  const [corner, ...top] = head[index];
  if (link.id !== undefined || top.some((cell) => refer(cell)?.by && numberOf(cell) === undefined)) return false;
  const side = bodyOf(head, index + 1).map(([cell]) => cell);
  if (side.slice(0, 2).every((cell) => numberOf(cell) === undefined && refer(cell)?.by)) return true;
  const numbered = side.length === test.items.length && side.every((cell) => numbers.has(numberOf(cell)));
  if (
    !numbered ||
    !ITEM_HEADER.test(squashed(corner)) ||
    top.some((cell) => /^\D+\d+$/.test(cell) && refer(cell)?.aspect !== 'unknown')
  )
    return false;
  if (top.length !== side.length || top.some((cell) => numberOf(cell) === undefined)) return true;
  throw undecided({ line: index + 1, message: 'Both the rows and the columns are numbered as the items are.' }, [
    { description: 'A row is an item', clauses: { items: corner } },
    { description: 'A row is a student', clauses: { id: corner } },
  ]);
}

/** "Answer 1" and "Answer 2" list the options, where there is a "Question" and an "Answer" too. */
const listsOptions = (header: readonly string[]): boolean =>
  namesOneAnswer(header) && header.some((cell) => ITEM_HEADER.test(squashed(cell)));

function delimitedLayout(job: Job, table: Table, head: Head): Layout | undefined {
  const { header, items, answers, column } = job.link;
  const rows = headerRows(job, head);
  const wide = items === undefined ? wideHeaders(job, head, rows) : [];
  const width = sizeOfRow(likelyHeader(head));
  const fullOf = (some: number[]): number[] => some.filter((index) => 2 * sizeOfRow(head[index]) > width).slice(0, 4);
  // Where rows name the questions, `column` names one of those and no header.
  const sideways = { ...job, link: { ...job.link, column: undefined } };
  const full = fullOf(column ? headerRows(sideways, head) : rows);
  const named = full.filter((index) => hasNamed(sideways, [head[index]]));
  const earlier = (named.length ? named : full).filter((index) => index < (wide[0] ?? Infinity));
  // A header that names one item or none will do, if the link says where the answers are.
  const told = column !== undefined || (answers !== undefined && (header !== undefined || !/^\d+$/.test(answers)));
  const lone = fullOf(rows)
    .slice(0, 1)
    .filter((index) => told || head[index].some((cell) => /\D/.test(cell) && job.refer(cell)?.by));
  const underWide = (index: number): Layout | undefined =>
    (isTurned(job, head, index) ? turnedLayout(job, table, head, index) : undefined) ??
    (listsOptions(head[index]) ? longLayout(job, table, head, index) : undefined) ??
    wideLayout(job, table, head, index);
  return (
    firstOf(items === undefined ? [...new Set([...wide, ...earlier])] : [], (index) =>
      spreadLayout(job, table, head, index),
    ) ??
    firstOf(earlier, (index) => turnedLayout(job, table, head, index) ?? longLayout(job, table, head, index)) ??
    firstOf(wide, underWide) ??
    (answers === undefined || items !== undefined ? longLayout(job, table, head, -1) : undefined) ??
    stringLayout(job, table, head) ??
    firstOf(lone, (index) => wideLayout(job, table, head, index)) ??
    headerlessLayout(job, table, head)
  );
}

/** Runs of spaces in a scanner's lines are blanks, so only a header makes them separators. */
function spacedLayout(job: Job, lines: Table): Layout | undefined {
  const table = recut(
    lines,
    ([line]) => line.match(SPACED_CELL)?.map((cell) => cell.replace(/^"(.*)"$/, '$1')) ?? [''],
  );
  const head = headOf(table);
  return firstOf(wideHeaders(job, head, headerRows(job, head)), (index) => wideLayout(job, table, head, index));
}

/** An id of any length, a space, and a string of answers. */
function unalignedLayout(job: Job, lines: Table): Layout | undefined {
  const table = recut(lines, ([line]) => /^(.*\S)\s+(\S+)$/.exec(line.trim())?.slice(1) ?? [line]);
  const head = headOf(table);
  const rows = bodyOf(head, 0).filter((row, index) => index > 0 || row[1]?.length === printedLength(job));
  const lengths = new Set(
    bodyOf(headOf(lines), 0)
      .slice(-rows.length)
      .map(([line]) => line.trimEnd().length),
  );
  return lengths.size > 1 && rows.every((row) => row[1]?.length === printedLength(job))
    ? stringLayout(job, table, head)
    : undefined;
}

function anyLayout(job: Job, table: Table, head: Head): Layout | undefined {
  const { lines } = table;
  if (!lines) return delimitedLayout(job, table, head);
  if ([job.link.id, job.link.answers].some((name) => /^\d+-\d+$/.test(name ?? ''))) return fixedWidthLayout(job, lines);
  if (3 * head.filter((row) => row.length > 1).length <= head.length)
    return (
      spacedLayout(job, lines) ??
      stringLayout(job, table, head) ??
      unalignedLayout(job, lines) ??
      fixedWidthLayout(job, lines)
    );
  // One comma in a line may be that of "Lind, Ada".
  return (
    delimitedLayout(job, table, head) ??
    (head.every((row) => row.length < 3) ? fixedWidthLayout(job, lines) : undefined)
  );
}

export function layoutOf(job: Job, table: Table, head: Head): Layout {
  if (head.every((row) => row.every(isBlank))) throw new InputError(`This ${table.sheet ? 'sheet' : 'file'} is empty.`);
  if (head.some(({ length }) => length > MOST_COLUMNS))
    throw new InputError(`This file is past the limit of ${figure(MOST_COLUMNS)} columns.`);
  const layout = anyLayout(job, table, head);
  if (layout) return layout;
  const headers = likelyHeader(head).filter(Boolean);
  if (headers.some((header) => header.includes('\0')))
    throw new InputError('This is neither UTF-8 text nor an .xlsx workbook. Save it as one of those.');
  if (bodyOf(head, 0).length === 1 && headers.some(isIdHeader))
    throw new Unrelated({ message: 'This file has a header, but no students.' });
  const ids = job.test.items.map(({ id }) => id);
  throw new Unrelated({
    message:
      headers.filter((header) => job.refer(header)?.aspect === 'score').length >= Math.min(2, ids.length)
        ? 'This file has scores for the questions, but not the options that students chose. Export their responses instead.'
        : `Nothing in this file matches an item by id, stem or number. It has ${listed(headers.map(shown))}, and the test has ${listed(ids)}. In the responses line, \`answers COLUMN\` says where the answers start, and \`column ITEM COLUMN\` names one item's column.`,
  });
}
