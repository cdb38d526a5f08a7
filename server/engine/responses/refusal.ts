import { InputError, type Problem } from '../errors.js';
import type { Link } from '../qmatrix/link.js';

/** The clauses of a `responses` statement. */
export type Clauses = Omit<Link, 'path'>;

/** One way to read a file, and the clauses that ask for it. */
export interface Way {
  description: string;
  clauses: Clauses;
}

export type Place = Pick<Problem, 'line' | 'column'>;

/** A file that was read, and does not fit the test, or fits it in several ways. */
export class Mismatch extends InputError {
  constructor(
    problems: Problem | Problem[],
    readonly ways: Way[] = [],
  ) {
    super(problems);
  }
}

/** Names the file in an error's problems. */
export function inFile(error: unknown, path: string): unknown {
  if (!(error instanceof InputError)) return error;
  const problems = error.problems.map((problem) => ({ path, ...problem }));
  return error instanceof Mismatch ? new Mismatch(problems, error.ways) : new InputError(problems);
}
