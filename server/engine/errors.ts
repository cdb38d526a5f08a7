/** One fault, with its place where it has one. Lines (rows, in a table) and columns start at 1. */
export interface Problem {
  message: string;
  path?: string;
  line?: number;
  column?: number;
}

export function describeProblem({ message, path, line, column }: Problem): string {
  const place = [path, line, line === undefined ? undefined : column].filter((part) => part !== undefined).join(':');
  return place ? `${place}: ${message}` : message;
}

/** The test or the responses cannot be used as they are. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: Problem[];

  constructor(problem: string | Problem | Problem[]) {
    const problems = typeof problem === 'string' ? [{ message: problem }] : [problem].flat();
    super(problems.map(describeProblem).join('\n'));
    this.problems = problems;
  }
}

/** The request itself is wrong: a setting is out of range, or two do not go together. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
