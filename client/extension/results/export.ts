import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { env, Uri } from 'vscode';
import { InputError } from '../../../server/engine/errors.js';
import { guardOutput, writeWhole } from '../../../server/runner/output.js';
import type { ExportFormat } from '../../report/host.js';
import { runCli, withProgress } from '../cli.js';
import { announce, askToSave, beside, isLocal } from '../files.js';
import { inputsOf } from './freshness.js';
import type { Head } from './head.js';
import type { StoredResult } from './store.js';

async function write(
  result: StoredResult,
  head: Head,
  format: ExportFormat,
  title: string,
): Promise<string | undefined> {
  if (format === 'draws' && !existsSync(result.draws))
    throw new InputError('A saved result does not hold the draws. Fit the model again to export them.');
  const what = head.kind ?? head.method;
  const path = await askToSave(
    title,
    beside(head.inputs.test.path, format === 'draws' ? `-${what}-draws.csv` : `-${what}.${format}`),
  );
  if (!path) return undefined;
  guardOutput(
    path,
    inputsOf(head.inputs).map((input) => input.path),
  );
  if (format === 'draws') await writeWhole(path, await readFile(result.draws));
  else await withProgress('Exporting', (options) => runCli(['report', result.path, '--out', path], options));
  return path;
}

export async function exportResult(result: StoredResult, head: Head, format: ExportFormat): Promise<void> {
  const path = await result.hold(write(result, head, format, 'Export the result'));
  if (path) void announce([path]);
}

/** A webview cannot print, and a browser can. */
export async function printResult(result: StoredResult, head: Head): Promise<void> {
  const path = await result.hold(write(result, head, 'html', 'Save the report, to print it from your browser'));
  if (!path || (isLocal() && (await env.openExternal(Uri.file(path))))) return;
  void announce([path], 'Download it, then open it in a browser to print it.');
}
