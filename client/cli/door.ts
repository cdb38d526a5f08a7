import { readFileSync, writeSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { describeProblem, type Problem } from '../../server/engine/errors.js';
import type { Context, Progress } from '../../server/engine/numeric/threads.js';
import type { Message } from '../../server/runner/child.js';
import { fileError } from '../../server/runner/files.js';
import { chunksOf, type Content } from '../../server/runner/output.js';
import { workerThreads } from '../../server/runner/threads.js';

/** The options that `readsTest` adds. */
export interface TestOptions {
  stdin?: boolean;
  within?: string[];
}

export const collect = (value: string, values: string[] = []): string[] => [...values, value];

export function wholeNumber(least: number, most = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && +text >= least && +text <= most) return +text;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export const threadsOption = (): Option =>
  new Option('--threads <n>', 'threads to use (default: every core); never changes a result').argParser(
    wholeNumber(1, 256),
  );

export const readsTest = (command: Command, file = 'the .qmc test'): Command =>
  command
    .argument('<file>', file)
    .option('--stdin', 'take the text of <file> from standard input, as editors do for unsaved changes')
    .option('--within <folder>', 'read no linked file outside this folder (repeatable)', collect);

/** The text that `--stdin` stands for. */
export const pipedText = ({ stdin }: TestOptions): string | undefined => (stdin ? readFileSync(0, 'utf8') : undefined);

/** Set by a parent program: standard error then carries a `Message` a line. */
const forProgram = process.env.QMC_MESSAGES === 'json';
const CLEAR_LINE = process.stderr.isTTY ? '\r\x1b[K' : '';

/** Users' text must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

// Synchronous, because a fit never returns to the event loop. A parent that has gone ends the run.
function tell(message: Message, text: string): void {
  const bytes = Buffer.from(forProgram ? `${JSON.stringify(message)}\n` : CLEAR_LINE + printable(text));
  for (let sent = 0; sent < bytes.length;)
    try {
      sent += writeSync(2, bytes, sent);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') process.exit(1);
    }
}

export const notice = (text: string): void => tell({ notice: text }, `note: ${text}\n`);

export const complain = (problems: Problem[]): void =>
  tell({ problems }, problems.map((problem) => `error: ${describeProblem(problem)}\n`).join(''));

export function contextOf(threads?: number): Context {
  let last = forProgram ? -Infinity : performance.now() + 300;
  function progress(step: Progress): void {
    if (!(forProgram || CLEAR_LINE) || performance.now() < last + 100) return;
    last = performance.now();
    tell(
      { progress: step },
      step.fraction === undefined ? step.message : `${step.message} ${Math.floor(100 * step.fraction)}%`,
    );
  }
  return { threads: workerThreads(threads), progress };
}

/** Writes to standard output. A reader that stops early, such as `head`, is no error. */
export async function print(content: Content): Promise<void> {
  if (CLEAR_LINE) writeSync(2, CLEAR_LINE);
  await pipeline(chunksOf(content), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw fileError(error, 'standard output');
  });
}

export const printJson = (value: unknown): Promise<void> => print(`${JSON.stringify(value, null, 2)}\n`);

/** Columns lined up for people: the first to the left, the others to the right. */
export function aligned(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const pad = (cell: string, column: number): string =>
    column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]);
  return printable(rows.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join(''));
}
