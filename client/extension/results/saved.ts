import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Uri } from 'vscode';
import { flagOf } from '../../../server/engine/analysis/methods.js';
import type { FitResult, Source } from '../../../server/engine/analysis/result.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { readTestText } from '../../../server/runner/test-file.js';
import { uriOf, type Target } from '../active-test.js';
import { mayRead, runCli, withProgress } from '../cli.js';
import { askToOpen } from '../files.js';
import { headOf, type Head } from './head.js';
import type { Request } from './request.js';
import type { Results } from './results.js';

export const SAVED = { 'Saved result': ['json'] };

/** A saved path may be relative to wherever the command was run, and the files may since have moved together. */
function locate({ path, hash }: Source, folder: string): Source {
  const beside = join(folder, basename(path.replaceAll('\\', '/')));
  const candidates = [resolve(folder, path)];
  for (let at = folder; at !== dirname(at); at = dirname(at)) candidates.push(resolve(dirname(at), path));
  const found = [...candidates, beside].find((candidate) => mayRead(candidate) && existsSync(candidate));
  return found ? { path: found, hash } : { path: beside };
}

function settingsOf(head: Head, calibration?: Source): string[] {
  if (head.kind === 'comparison')
    return ['--methods', head.fits.map(({ method }) => method).join(','), '--estimator', head.estimator];
  if (head.kind) return [];
  if (calibration) return ['--calibration', calibration.path];
  return Object.entries(head.settings).flatMap(([name, value]) => [flagOf(name), `${value}`]);
}

/** A result for other files than just those that the test links is run again on its own files. */
function responsesOf({ test, responses }: FitResult['inputs']): string[] {
  const links = test.hash ? analyse(readTestText(test.path)).test.links : [];
  const linked = links.map(({ path }) => resolve(dirname(test.path), path));
  const read = responses.map(({ path }) => path);
  const same = read.every((path) => linked.includes(path)) && linked.every((path) => read.includes(path));
  return same ? [] : read.flatMap((path) => ['--responses', path]);
}

function requestOf(head: Head, saved: string): Request {
  const { test, responses, calibration }: FitResult['inputs'] = head.inputs;
  const find = (source: Source): Source => locate(source, dirname(saved));
  const inputs = { test: find(test), responses: responses.map(find), calibration: calibration && find(calibration) };
  return {
    command: head.kind === 'comparison' ? 'compare' : (head.kind ?? 'fit'),
    source: Uri.file(inputs.test.path).toString(),
    args: head.kind === 'study' ? [] : [...settingsOf(head, inputs.calibration), ...responsesOf(inputs)],
    label: basename(saved),
    inputs,
  };
}

export async function openResult(results: Results, target: Target): Promise<void> {
  const saved = uriOf(target)?.fsPath ?? (await askToOpen('Open a saved result', SAVED));
  if (!saved) return;
  const result = await withProgress(`Opening ${basename(saved)}`, (options) =>
    results.store.create(async (files) => {
      await runCli(['report', saved, '--out', files.path], options);
      return requestOf(headOf(await files.read()), saved);
    }),
  );
  await results.show(result);
}
