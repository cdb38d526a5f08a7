import { accessSync, constants, createWriteStream, openSync, rmSync, statSync, type BigIntStats } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../engine/errors.js';
import { fileError } from './files.js';

export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

export const chunksOf = (content: Content): Iterable<string | Uint8Array> =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

/** Where a process writes until the file is whole. Whoever kills the process can remove it. */
export const partialPath = (path: string, pid: number): string => join(dirname(path), `.${basename(path)}.${pid}.part`);

/**
 * Refuses an output that would replace one of the inputs, under any name, or (unless `replace`) any file at all.
 * Also one that cannot be written, so that no long run ends with nowhere to go.
 */
export function guardOutput(path: string, inputs: readonly string[], replace = true): void {
  function refuse(message: string): never {
    throw new InputError({ path, message });
  }
  if (!statsOf(dirname(path))?.isDirectory()) refuse('Its folder does not exist.');
  const target = statsOf(path);
  if (target) {
    if (inputs.map(statsOf).some((input) => input?.dev === target.dev && input.ino === target.ino))
      refuse('This is one of the inputs, and will not be overwritten. Choose another name.');
    if (!target.isFile()) refuse(`This is ${target.isDirectory() ? 'a folder, ' : ''}not a file.`);
    if (!replace) refuse('This file exists. Choose another name, or add --force to replace it.');
  }
  try {
    accessSync(dirname(path), constants.W_OK);
    // Renaming would replace even a file that its owner made read-only.
    if (target) accessSync(path, constants.W_OK);
  } catch (error) {
    throw fileError(error, path);
  }
}

function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** The event loop turns after each piece, so that the disk takes one while the next is made. */
async function* paced(content: Content): AsyncGenerator<string | Uint8Array> {
  for (const chunk of chunksOf(content)) yield await setImmediate(chunk);
}

const STOPS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The file appears whole or not at all, even when the process is told to stop. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  const partial = partialPath(path, process.pid);
  // Heard only while writing: a fit never returns to the event loop, so a listener would make it deaf.
  function stop(signal: NodeJS.Signals): void {
    rmSync(partial, { force: true });
    if (!process.listenerCount(signal)) process.kill(process.pid, signal);
  }
  for (const signal of STOPS) process.once(signal, stop);
  let fd: number | undefined;
  try {
    fd = openSync(partial, 'w', statSync(path, { throwIfNoEntry: false })?.mode);
    await pipeline(paced(content), createWriteStream(partial, { fd, highWaterMark: 1 << 22 }));
    await rename(partial, path);
  } catch (error) {
    if (fd !== undefined) await rm(partial, { force: true });
    throw fileError(error, path);
  } finally {
    for (const signal of STOPS) process.off(signal, stop);
  }
}
