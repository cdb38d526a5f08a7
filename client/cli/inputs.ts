import { extname } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { DISTRIBUTIONS, ESTIMATORS } from '../../server/engine/analysis/settings.js';
import { MOST_CHAINS } from '../../server/engine/estimation/mcmc/settings.js';
import { UsageError } from '../../server/engine/errors.js';
import type { Context, Progress } from '../../server/engine/numeric/threads.js';
import type { Responses } from '../../server/engine/responses/coded.js';
import { listed } from '../../server/engine/wording.js';
import { linkedPath, loadResponses } from '../../server/runner/responses.js';
import { guardOutput } from '../../server/runner/output.js';
import type { Test } from '../../server/engine/qmatrix/test.js';
import { collect, contextOf, readsTest, threadsOption, wholeNumber, type TestOptions } from './door.js';

export interface DataOptions extends TestOptions {
  responses?: string[];
  threads?: number;
  json?: boolean;
  out?: string;
}

/** For the commands that analyse a test's responses. */
export const readsResponses = (command: Command): Command =>
  readsTest(command)
    .option('--responses <path>', 'a response file in place of the linked ones (repeatable)', collect)
    .addOption(threadsOption())
    .option('--json', 'print the result as JSON');

export const seedOption = (): Option =>
  new Option('--seed <n>', 'seed of the random numbers (default: 1)').argParser(wholeNumber(0));

export const fitsModels = (command: Command): Command =>
  command
    .addOption(new Option('--estimator <estimator>', 'how a model is fitted (default: map)').choices(ESTIMATORS))
    .addOption(
      new Option('--profiles <distribution>', 'the distribution over profiles (default: free)').choices(DISTRIBUTIONS),
    )
    .addOption(new Option('--core <core>', 'nrdm, ordm, mordm: keep only the highest interaction').choices(['dina']))
    .addOption(new Option('--priors <priors>', "mcmc: the paper's priors").choices(['published']))
    .addOption(seedOption())
    .option('--max-iterations <n>', 'map, ml: stop there, as not converged', wholeNumber(1))
    .option('--chains <n>', 'mcmc: the number of chains', wholeNumber(1, MOST_CHAINS))
    .option(
      '--iterations <n>',
      'mcmc: iterations of each chain, burn-in included (default: until converged)',
      wholeNumber(1),
    )
    .option('--burn-in <n>', 'mcmc: iterations to discard', wholeNumber(0));

export function decimal(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return +text;
  throw new InvalidArgumentError('It must be a number, such as 0.8.');
}

export const commaList = (text: string): string[] =>
  text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);

/** The test and every response file that it or the call names: no output may replace one. */
export const inputPaths = (file: string, test: Test, responses: string[] = []): string[] => [
  file,
  ...test.links.map((link) => linkedPath(file, link)),
  ...responses,
];

/** Responses that take this many milliseconds to read will need threads, which start meanwhile. */
const LONG_READ = 250;

/** Checks where the result will go, and only then reads the responses. */
export async function prepare(
  file: string,
  test: Test,
  { responses: paths, within, threads, out }: DataOptions,
  formats: readonly string[],
): Promise<{ responses: Responses; context: Context }> {
  if (out !== undefined) {
    formatOf(out, formats);
    guardOutput(out, inputPaths(file, test, paths));
  }
  const context = contextOf(threads);
  const start = performance.now();
  function progress(step: Progress): void {
    if (performance.now() - start > LONG_READ) context.threads.wake?.();
    context.progress(step);
  }
  return { responses: await loadResponses(test, file, { paths, within, progress }), context };
}

export function formatOf<Format extends string>(path: string, formats: readonly Format[], flag = '--out'): Format {
  const format = formats.find((known) => `.${known}` === extname(path).toLowerCase());
  if (format) return format;
  const endings = formats.map((known) => `.${known}`);
  throw new UsageError(`${flag} must end in ${listed(endings, 'or')}, and ${path} does not.`);
}
