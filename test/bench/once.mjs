import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';

/** Peers take minutes, so each of their measurements is made once on a machine, and kept here. */
export const cache = resolve('out', 'peers');

/** What `measure` returns for this program and request. A string is the reason why the peer cannot run, and is not kept. */
export function once(program, request, measure) {
  const key = createHash('sha256').update(JSON.stringify([cpus()[0].model, readFileSync(program, 'utf8'), request]));
  const path = join(cache, `${key.digest('hex').slice(0, 16)}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
  mkdirSync(cache, { recursive: true });
  const measured = measure();
  if (typeof measured !== 'string') writeFileSync(path, JSON.stringify(measured));
  return measured;
}
