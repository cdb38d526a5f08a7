import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { InputError, type Problem } from '../engine/errors.js';
import type { Progress } from '../engine/numeric/threads.js';
import { partialPath } from './output.js';

/** A line of the CLI's standard error, when a program runs it. */
export type Message = { progress: Progress } | { notice: string } | { problems: Problem[] };

export interface ChildOptions {
  /** Standard input. */
  input?: string;
  signal?: AbortSignal;
  progress?: (progress: Progress) => void;
  notice?: (text: string) => void;
}

/**
 * Runs the CLI in a process of its own, so that a run can be killed, or run out of memory, and take nothing with it.
 * Gives its standard output. Rejects with an InputError, or with the signal's reason once the process is gone.
 */
export async function runChild(cli: string, args: string[], options: ChildOptions = {}): Promise<Buffer> {
  const { input, signal, progress, notice } = options;
  signal?.throwIfAborted();
  const child = spawn(process.execPath, [cli, ...args], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', QMC_MESSAGES: 'json' },
    windowsHide: true,
  });
  const kill = (): boolean => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  // A child that ends before it reads says why on standard error.
  child.stdin.on('error', () => {}).end(input);

  const problems: Problem[] = [];
  let outOfMemory = false;
  createInterface(child.stderr).on('line', (line) => {
    outOfMemory ||= line.includes('out of memory');
    if (!line.startsWith('{"') || !line.endsWith('}')) return;
    const message = JSON.parse(line) as Message;
    if ('progress' in message) progress?.(message.progress);
    else if ('notice' in message) notice?.(message.notice);
    else problems.push(...message.problems);
  });

  const [output, [status, killedBy]] = await Promise.all([buffer(child.stdout), once(child, 'close')]);
  signal?.removeEventListener('abort', kill);
  if (status === 0) return output;
  const outputs = args.filter((_, index) => ['--out', '--truth', '--draws'].includes(args[index - 1]));
  await Promise.all(outputs.map((path) => rm(partialPath(path, child.pid ?? 0), { force: true })));
  signal?.throwIfAborted();
  if (problems.length) throw new InputError(problems);
  const cause = outOfMemory ? 'ran out of memory' : `was stopped from outside (${killedBy ?? `exit ${status}`})`;
  throw new InputError(`The run ${cause}. No file was changed.`);
}
