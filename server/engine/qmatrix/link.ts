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
  attempt?: 'first' | 'last';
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
  attempt: { takes: 'one', value: ['first', 'last'], help: 'Which finished attempt counts.' },
};
