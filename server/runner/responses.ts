import { dirname, resolve } from 'node:path';
import type { Progress } from '../engine/numeric/threads.js';
import type { Test } from '../engine/qmatrix/test.js';
import type { Responses } from '../engine/responses/coded.js';
import type { Inspection } from '../engine/responses/inspection.js';
import { readTables } from '../engine/responses/read.js';
import { withTables } from './tables.js';

export interface LoadOptions {
  paths?: readonly string[];
  within?: readonly string[];
  progress?: (progress: Progress) => void;
}

export async function loadResponses(test: Test, testPath: string, { paths }: LoadOptions = {}): Promise<Responses> {
  const link = { ...test.links[0], path: paths?.[0] ?? resolve(dirname(testPath), test.links[0].path) };
  const { value, hash } = await withTables(link.path, {}, (tables) => readTables(test, tables, link));
  value.accounts[0].hash = hash;
  return value;
}

export async function inspectLinks(test: Test, testPath: string, options: LoadOptions = {}): Promise<Inspection[]> {
  const { accounts } = await loadResponses(test, testPath, options).catch(() => ({ accounts: [] }));
  return test.links.map((link, i) => ({ link, headers: [], account: accounts[i], problems: [], choices: [] }));
}
