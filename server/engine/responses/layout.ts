import type { Problem } from '../errors.js';
import type { Account } from './account.js';
import { columnsNamed, type Job, type Notes } from './job.js';
import type { Columns, Question } from './questions.js';
import { givenColumns, type Roles } from './roles.js';
import { isBlank, type Table } from './table.js';

/** Columns in which each row says which question it answers. */
export interface Pair {
  item: number;
  answer: number;
  key?: number;
}

/** Where things stand in a table. */
export interface Layout {
  kind: Account['layout'];
  table: Table;
  headers: string[];
  /** The header's row from 1, or 0. */
  headerLine: number;
  /** How many rows stand before the students. */
  start: number;
  roles: Roles;
  /** One of these two is empty. */
  questions: Question[];
  pairs: Pair[];
  notes: Notes;
  /** Turns a place in `table` into a place in the file, where they differ. */
  locate?: (problem: Problem) => Problem;
}

/** A header and the first rows under it. */
export interface Frame {
  headers: string[];
  headerLine: number;
  start: number;
  body: string[][];
}

export const bodyOf = (head: readonly string[][], start: number): string[][] =>
  head.slice(start).filter((row) => !row.every(isBlank));

/** Columns without a header go by their numbers. */
export function bareFrame(head: readonly string[][], start: number): Frame {
  const body = bodyOf(head, start);
  return { headers: Array.from(body[0] ?? [], (_, column) => String(column + 1)), headerLine: 0, start, body };
}

/** The columns as the link leaves them: those that it names or ignores are taken, and so are `others`. */
export function columnsOf(job: Job, { headers, headerLine, body }: Frame, others: readonly number[] = []): Columns {
  const given = Object.values(givenColumns(job, headers)).filter((column) => column !== undefined);
  const ignored = (job.link.ignore ?? []).flatMap((name) => columnsNamed(headers, name));
  return {
    headers,
    references: headers.map((header) => (headerLine ? job.refer(header) : undefined)),
    sample: (column) => body.map((row) => row[column]),
    taken: new Set([...given, ...ignored, ...others]),
    line: headerLine || undefined,
  };
}

/** The same table with each row cut anew. */
export const recut = (table: Table, cut: (row: string[], line: number) => string[]): Table => ({
  sheet: table.sheet,
  *batches() {
    let line = 0;
    for (const batch of table.batches()) yield batch.map((row) => cut(row, ++line));
  },
});
