import { unwatchFile, watchFile, type Stats } from 'node:fs';

const POLL_MS = 500;

/**
 * Calls back when a file changes, comes or goes, and returns how to stop. Polling is the one way that sees a file in a
 * folder yet to be made, on a network drive, or replaced by a spreadsheet. It starts within milliseconds, where an
 * editor's watcher loses what happens in its first seconds.
 */
export function watchPath(path: string, changed: () => void): () => void {
  const listener = (now: Stats, before: Stats): void => {
    // An absent file is reported once when watching begins.
    if (now.ctimeMs || before.ctimeMs) changed();
  };
  watchFile(path, { interval: POLL_MS }, listener);
  return () => unwatchFile(path, listener);
}
