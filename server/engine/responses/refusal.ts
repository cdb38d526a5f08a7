import { InputError, type Problem } from '../errors.js';
import { printLink } from '../language/print.js';
import type { Link } from '../qmatrix/link.js';

/** The clauses of a `responses` statement. */
export type Clauses = Omit<Link, 'path'>;

/** One way to read a file, and the clauses that ask for it. */
export interface Way {
  description: string;
  clauses: Clauses;
}

export type Place = Pick<Problem, 'line' | 'column'>;

/** A problem that naming one of a workbook's sheets settles. */
export interface SheetProblem extends Problem {
  sheets: string[];
}

/** A file that cannot be used as it is linked, and the ways in which it might be. */
export class Refusal extends InputError {
  constructor(
    problems: Problem | Problem[],
    readonly ways: Way[] = [],
  ) {
    super(problems);
  }
}

/** A file that was read, and does not fit the test, or fits it in several ways. */
export class Mismatch extends Refusal {}

/** Names the file in an error's problems. */
export function inFile(error: unknown, path: string): unknown {
  if (!(error instanceof InputError)) return error;
  const problems = error.problems.map((problem) => ({ path, ...problem }));
  return new (error instanceof Mismatch ? Mismatch : Refusal)(problems, error instanceof Refusal ? error.ways : []);
}

/** Clauses as they are typed. */
const spelled = (clauses: Clauses): string => printLink({ ...clauses, path: '' }).replace('responses "" ', '');

const SETTLE = ' Settle it in the responses line.';

/** A message without its ways, for where they are offered otherwise. */
export const withoutAdvice = (message: string): string => message.split(SETTLE)[0];

/** The ways in words, for the end of a message. */
export const advice = (ways: readonly Way[]): string =>
  ways.length
    ? `${SETTLE} ${ways
        .slice(0, 6)
        .map(({ description, clauses }) => `${description}: \`${spelled(clauses)}\`.`)
        .join(' ')}`
    : '';

export const undecided = (problem: Problem, ways: Way[]): Mismatch =>
  new Mismatch({ ...problem, message: problem.message + advice(ways) }, ways);
