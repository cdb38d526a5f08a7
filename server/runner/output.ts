import { createWriteStream, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../engine/errors.js';
import { fileError } from './files.js';

export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

export const chunksOf = (content: Content): Iterable<string | Uint8Array> =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

/** Where a process writes until the file is whole. Whoever kills the process can remove it. */
export const partialPath = (path: string, pid: number): string => join(dirname(path), `.${basename(path)}.${pid}.part`);

/** Refuses an output that would replace one of the inputs, under any name, or (unless `replace`) any file at all. */
export function guardOutput(path: string, inputs: readonly string[], replace = true): void {
  const identity = (file: string): string | undefined => {
    try {
      const { dev, ino } = statSync(file, { bigint: true });
      return `${dev}:${ino}`;
    } catch {
      return undefined;
    }
  };
  const target = identity(path);
  if (!identity(dirname(path))) throw new InputError({ path, message: 'Its folder does not exist.' });
  if (!target) return;
  if (inputs.some((input) => identity(input) === target))
    throw new InputError({
      path,
      message: 'This is one of the inputs, and will not be overwritten. Choose another name.',
    });
  if (!replace)
    throw new InputError({ path, message: 'This file exists. Choose another name, or add --force to replace it.' });
}

/** The file appears whole or not at all. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  const partial = partialPath(path, process.pid);
  try {
    await pipeline(
      chunksOf(content),
      createWriteStream(partial, { mode: statSync(path, { throwIfNoEntry: false })?.mode }),
    );
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw fileError(error, path);
  }
}
