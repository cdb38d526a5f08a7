import type { Command } from 'commander';
import { comparedRequests, compareResponses, type CompareSettings } from '../../../server/engine/analysis/compare.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { pipedText } from '../door.js';
import { commaList, fitsModels, prepare, readsResponses, type DataOptions } from '../inputs.js';
import { deliver, PAGE_FORMATS } from '../results.js';
import { compareText } from '../texts/compare.js';

export function define(command: Command): void {
  fitsModels(readsResponses(command))
    .option('--methods <m,m,…>', 'default: the methods made for this kind of test', commaList)
    .option('--out <file>', 'write the comparison as .json or .html')
    .action(async (file: string, options: DataOptions & CompareSettings) => {
      const { responses: _paths, within: _within, stdin, threads: _threads, json, out, ...settings } = options;
      const { test, source } = loadTest(file, pipedText({ stdin }));
      comparedRequests(test, settings);
      const { responses, context } = await prepare(file, test, options, PAGE_FORMATS);
      const comparison = compareResponses(test, responses, settings, { test: source }, context);
      await deliver(comparison, { out, json }, () => compareText(comparison));
    });
}
