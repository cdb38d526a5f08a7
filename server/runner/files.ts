import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { InputError } from '../engine/errors.js';
import { figure } from '../engine/wording.js';

const REASONS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'Permission is denied.',
  EPERM: 'Permission is denied.',
  EBUSY: 'Another program holds this file open. Close it there and try again.',
  ENOSPC: 'The disk is full, so nothing was written.',
  EROFS: 'The disk is read-only, so nothing was written.',
};

/** A failure of the file system as a user's error. Anything else comes back as it is. */
export function fileError(error: unknown, path: string): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  return syscall && code ? new InputError({ path, message: REASONS[code] ?? message }) : error;
}

export function readBytes(path: string, limit = 2 ** 31 - 1): Buffer {
  try {
    if (statSync(path).size > limit)
      throw new InputError({ path, message: `This file is past the limit of ${figure(limit)} bytes.` });
    return readFileSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}

export const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** Links are followed, so both must exist. */
export function isInside(folder: string, path: string): boolean {
  try {
    const steps = relative(realpathSync(folder), realpathSync(path));
    return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
  } catch (error) {
    throw fileError(error, path);
  }
}
