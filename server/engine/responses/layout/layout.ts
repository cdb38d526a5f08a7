import type { Problem } from '../../errors.js';
import type { Item } from '../../qmatrix/test.js';
import type { Account } from '../account.js';
import { columnsNamed, givenColumns, type Job, type Notes } from '../job.js';
import type { Reference } from './references.js';
import { isBlank, rowsOf, type Skimmer, type Table } from '../table.js';

/** The first rows of a table, from which its layout is told. */
export type Head = readonly string[][];

export const headOf = (table: Table): Head => rowsOf(table, 200);

/** A column of answers, or of the file's own keys. It has an item, a printed number, or both. */
export interface Question {
  column: number;
  header: string;
  key: boolean;
  item?: Item;
  by: 'id' | 'stem' | 'number' | 'position' | 'link';
  number?: number;
  /** The question's text, where the file gives one. */
  wording?: string;
}

export interface Roles {
  /** Ways to identify a student, best first: a later one serves where a row lacks the earlier. Each joins columns. */
  ids: number[][];
  /** The id is only the first column, so a repeated value need not be the same student. */
  guessed: boolean;
  name: number[];
  /** Only where the id is a name, which two students may share. */
  address?: number;
  group?: number;
  version?: number;
  order?: number;
  /** Columns that say whether an attempt was finished. */
  states: { column: number; unfinished: RegExp }[];
}

/** Columns in which each row says which question it answers. */
export interface Pair {
  item: number;
  answer: number;
  key?: number;
  /** Where each option has a row, this says whether it was chosen. */
  tick?: number;
  /** The question's text, where `item` only numbers it. */
  text?: number;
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
  /** The columns that hold strings of answers or keys, which `table` spreads over columns after the file's own. */
  strings?: number[];
  notes: Notes;
  /** Turns a place in `table` into a place in the file, where they differ. */
  locate?: (problem: Problem) => Problem;
}

/** A header and the first rows under it. */
export interface Frame {
  headers: string[];
  headerLine: number;
  start: number;
  body: Head;
}

export const bodyOf = (head: Head, start: number): string[][] => head.slice(start).filter((row) => !row.every(isBlank));

export const plainFrame = (head: Head, index: number): Frame => ({
  headers: head[index].map((cell) => cell.trim()),
  headerLine: index + 1,
  start: index + 1,
  body: bodyOf(head, index + 1),
});

/** Columns without a header go by their numbers. */
export function bareFrame(head: Head, start: number): Frame {
  const body = bodyOf(head, start);
  return { headers: Array.from(body[0] ?? [], (_, column) => String(column + 1)), headerLine: 0, start, body };
}

export interface Columns {
  headers: readonly string[];
  references: readonly (Reference | undefined)[];
  /** Some of a column's values. */
  sample: (column: number) => (string | undefined)[];
  /** Columns that hold something else. */
  taken: ReadonlySet<number>;
  /** The header's row. */
  line?: number;
}

export const freeColumns = ({ headers, taken }: Columns): number[] =>
  [...headers.keys()].filter((column) => !taken.has(column));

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

/** The same table with each row cut anew. Only a skimmer that knows the cut may be let through. */
export const recut = (table: Table, cut: (row: string[], line: number) => string[], skimmable = false): Table => ({
  sheet: table.sheet,
  *batches(skim) {
    let line = 0;
    const counting: Skimmer = (text, delimiter) => {
      const skimmed = skim!(text, delimiter);
      line += skimmed.rows;
      return skimmed;
    };
    for (const batch of table.batches(skim && skimmable ? counting : undefined))
      yield batch.map((row) => cut(row, ++line));
  },
});
