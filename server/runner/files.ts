import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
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
  EDQUOT: 'Your share of the disk is used up, so nothing was written.',
  EFBIG: 'The file would be larger than this disk or account allows, so nothing was written.',
  ENAMETOOLONG: 'This name is too long.',
  EROFS: 'The disk is read-only, so nothing was written.',
};

/** A failure of the file system as a user's error. Anything else comes back as it is. */
export function fileError(error: unknown, path: string): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  return syscall && code ? new InputError({ path, message: REASONS[code] ?? message }) : error;
}

export function readBytes(path: string, limit = 2 ** 31 - 1): Buffer {
  try {
    const stats = statSync(path);
    // A device such as /dev/zero has no size and no end.
    if (stats.isCharacterDevice() || stats.isBlockDevice())
      throw new InputError({ path, message: 'This is not a file.' });
    if (stats.size > limit)
      throw new InputError({ path, message: `This file is past the limit of ${figure(limit)} bytes.` });
    return readFileSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}

export const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** Whether a path lies in one of the trusted folders, with links followed. Without `within`, every path does. */
export function mayRead(path: string, within: readonly string[] | undefined): boolean {
  const holds = (folder: string, file: string, steps = relative(folder, file)): boolean =>
    steps.split(sep)[0] !== '..' && !isAbsolute(steps);
  function isTrusted(folder: string): boolean {
    const asSpelled = holds(resolve(folder), resolve(path));
    // Merely resolving a network path would contact its host.
    if (!asSpelled && /^[/\\]{2}/.test(path)) return false;
    try {
      return holds(realpathSync(folder), realpathSync(path));
    } catch {
      // What is not there cannot be read either, and reading says so better.
      return asSpelled;
    }
  }
  return !within || within.some(isTrusted);
}

export function refuseOutside(path: string, within: readonly string[] | undefined): void {
  if (!mayRead(path, within))
    throw new InputError({
      path,
      message: 'This file is outside the workspace, so it is not read until the workspace is trusted.',
    });
}
