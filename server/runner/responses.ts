import { dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../engine/errors.js';
import type { Progress } from '../engine/numeric/threads.js';
import type { Link } from '../engine/qmatrix/link.js';
import type { Test } from '../engine/qmatrix/test.js';
import type { Responses } from '../engine/responses/coded.js';
import { noteRefusal, type Inspection } from '../engine/responses/inspection.js';
import { pool, PoolMismatch, type Part } from '../engine/responses/pool.js';
import { readFile } from '../engine/responses/read.js';
import { refuseOutside } from './files.js';
import { withTables } from './tables.js';

export interface LoadOptions {
  /** Files in place of the linked ones, relative to the working directory. */
  paths?: readonly string[];
  /** No file outside these folders is read. */
  within?: readonly string[];
  progress?: (progress: Progress) => void;
}

/** A link, and where its file is from the working directory. */
interface Target {
  link: Link;
  path: string;
}

/** A link typed on Windows opens elsewhere too. */
export function linkedPath(testPath: string, { path }: Link): string {
  return isAbsolute(path) ? path : join(dirname(testPath), path.replaceAll('\\', '/'));
}

function targetsOf(test: Test, testPath: string, paths: readonly string[] = []): Target[] {
  const linked = test.links.map((link) => ({ link, path: linkedPath(testPath, link) }));
  if (!paths.length) return linked;
  const missing = [...new Set(test.links.flatMap((link) => link.missing ?? []))];
  return paths.flatMap((path) => {
    // A file that is linked anyway keeps its clauses: without its form it would be misread.
    const same = linked.filter((target) => resolve(target.path) === resolve(path));
    return same.length ? same : [{ link: missing.length ? { path, missing } : { path }, path }];
  });
}

async function load(
  test: Test,
  { link, path }: Target,
  options: LoadOptions,
  headers?: (names: string[]) => void,
): Promise<Part> {
  refuseOutside(path, options.within);
  const progress = (fraction?: number): void => options.progress?.({ message: 'Reading responses', fraction });
  progress();
  const { value: part, hash } = await withTables(path, { encoding: link.encoding, progress }, (tables) =>
    readFile(test, { ...link, path }, tables, headers),
  );
  part.account.hash = hash;
  return part;
}

export async function loadResponses(test: Test, testPath: string, options: LoadOptions = {}): Promise<Responses> {
  const targets = targetsOf(test, testPath, options.paths);
  if (!targets.length)
    throw new InputError({
      path: testPath,
      message: 'The test links no responses. Add a line such as `responses "class.csv"`, or give --responses.',
    });
  const parts: Part[] = [];
  for (const target of targets) parts.push(await load(test, target, options));
  return pool(test, parts);
}

/** Reads each link as a fit would, and reports instead of refusing. */
export async function inspectLinks(test: Test, testPath: string, options: LoadOptions = {}): Promise<Inspection[]> {
  const inspections: Inspection[] = [];
  const parts: Part[] = [];
  for (const target of targetsOf(test, testPath, options.paths)) {
    const inspection: Inspection = { link: target.link, headers: [], problems: [], choices: [] };
    inspections.push(inspection);
    try {
      const part = await load(test, target, options, (headers) => (inspection.headers = headers));
      inspection.account = part.account;
      parts.push(part);
    } catch (error) {
      noteRefusal(inspection, error);
    }
  }
  try {
    // What the files lack between them can be told only once each has been read.
    if (parts.length && parts.length === inspections.length) pool(test, parts);
  } catch (error) {
    noteRefusal(inspections.at(error instanceof PoolMismatch ? parts.indexOf(error.part) : -1)!, error);
  }
  return inspections;
}
