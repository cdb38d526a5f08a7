/** A `responses` statement: one file and how to read it. */
export interface Link {
  path: string;
  sheet?: string;
  id?: string;
  name?: string;
  group?: string;
  missing?: string[];
  form?: string;
  forms?: string;
  /** The occasion. */
  as?: string;
  attempt?: 'first' | 'last' | 'all';
  dates?: 'day-first' | 'month-first';
  overlap?: 'join' | 'keep';
  /** A row's number, or `none`. */
  header?: string;
  items?: string;
  answers?: string;
  /** An item's id, and its column. */
  column?: [string, string][];
  ignore?: string[];
  match?: 'ids' | 'numbers';
  cells?: 'labels' | 'texts';
  codes?: string[];
  encoding?: string;
}

export interface Clause {
  /** `one` value, `many` values up to the next clause, or a `pair` (the clause may then repeat, and pairs collect). */
  takes: 'one' | 'many' | 'pair';
  /** What the (first) value is, for completion, rename and checks: a list gives the only keywords allowed. */
  value: 'column' | 'form' | 'item' | 'text' | readonly string[];
  help: string;
}

/** The parser, completion and hover are driven by this table. A clause's keyword is its field in `Link`. */
export const CLAUSES: Record<Exclude<keyof Link, 'path'>, Clause> = {
  sheet: { takes: 'one', value: 'text', help: 'The sheet of a workbook that holds the responses.' },
  id: { takes: 'one', value: 'column', help: 'The column that identifies each student.' },
  name: { takes: 'one', value: 'column', help: "The column with each student's name." },
  group: { takes: 'one', value: 'column', help: "The column with each student's class or group." },
  missing: { takes: 'many', value: 'text', help: 'Codes that stand for no answer.' },
  form: { takes: 'one', value: 'form', help: 'The version of the test that everybody sat.' },
  forms: { takes: 'one', value: 'column', help: "The column with each student's version of the test." },
  as: { takes: 'one', value: 'text', help: 'Names an occasion, such as "before".' },
  attempt: { takes: 'one', value: ['first', 'last', 'all'], help: 'Which finished attempt counts.' },
  dates: { takes: 'one', value: ['day-first', 'month-first'], help: 'How to read the dates that order attempts.' },
  overlap: {
    takes: 'one',
    value: ['join', 'keep'],
    help: 'An id that an earlier file has too is the same student (join), or another (keep).',
  },
  header: { takes: 'one', value: 'text', help: 'The number of the row that names the columns, or none.' },
  items: {
    takes: 'one',
    value: 'column',
    help: 'In a file with a row for each answer, the column that names the item.',
  },
  answers: { takes: 'one', value: 'column', help: 'The column that holds the answers, or the first of them.' },
  column: { takes: 'pair', value: 'item', help: 'An item, then the column that holds its answers.' },
  ignore: { takes: 'many', value: 'column', help: 'Columns to leave out.' },
  match: {
    takes: 'one',
    value: ['ids', 'numbers'],
    help: "Whether a header such as Q3 gives an item's id, or its number as printed.",
  },
  cells: { takes: 'one', value: ['labels', 'texts'], help: "Whether cells hold the options' labels or their texts." },
  codes: { takes: 'many', value: 'text', help: 'What the file writes for the first option, the second, and so on.' },
  encoding: {
    takes: 'one',
    value: 'text',
    help: 'The encoding of a text file that is not UTF-8, such as windows-1252.',
  },
};
