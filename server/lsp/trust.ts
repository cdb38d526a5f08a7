import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isInside } from '../runner/files.js';

/** Whether a path may be looked at. Its spelling is judged first, since merely resolving a network path contacts its host. */
export const mayRead = (path: string, within: readonly string[] | undefined): boolean =>
  !within ||
  within.some(
    (folder) =>
      join(resolve(path), sep).startsWith(join(resolve(folder), sep)) && (!existsSync(path) || isInside(folder, path)),
  );
