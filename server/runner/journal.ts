import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Journal } from '../engine/analysis/study.js';
import type { Plan } from '../engine/study/plan.js';
import type { Replication } from '../engine/study/replication.js';
import { VERSION } from '../engine/version.js';
import { hashOf } from './files.js';

/**
 * A line for each finished replication, in the user's cache folder, under the hash of all that decides the figures.
 * It only saves time, so a study goes on without it after calling `unkept` once.
 */
export function openJournal(plan: Plan, unkept: (reason: string) => void): Journal & { remove(): void } {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'qmc');
  const path = join(folder, `study-${hashOf(JSON.stringify([VERSION, plan]))}.jsonl`);
  let usable = true;
  function attempt<Result>(action: () => Result): Result | undefined {
    try {
      return usable ? action() : undefined;
    } catch (error) {
      usable = false;
      unkept((error as Error).message);
      return undefined;
    }
  }

  const text = attempt(() => {
    mkdirSync(folder, { recursive: true });
    return readFileSync(path, { encoding: 'utf8', flag: 'a+' });
  });
  // Each entry starts its own line and ends in a stop, so one that a kill cut short is known and harms no other.
  const whole = (text ?? '').split('\n').filter((line) => line.endsWith('}]}.'));
  return {
    finished: whole.map((line) => JSON.parse(line.slice(0, -1)) as Replication),
    keep: (replication) => attempt(() => appendFileSync(path, `\n${JSON.stringify(replication)}.`)),
    remove: () => attempt(() => rmSync(path, { force: true })),
  };
}
