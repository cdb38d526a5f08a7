import type { Command } from 'commander';
import { requireWorkable } from '../../../server/engine/analysis/estimate.js';
import { reviewResponses } from '../../../server/engine/analysis/review.js';
import type { Review } from '../../../server/engine/review/result.js';
import { counted } from '../../../server/engine/wording.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { pipedText, printable } from '../door.js';
import { prepare, readsResponses, type DataOptions } from '../inputs.js';
import { deliver, PAGE_FORMATS } from '../results.js';

export function define(command: Command): void {
  readsResponses(command)
    .option('--out <file>', 'write the review as .json or .html')
    .action(async (file: string, options: DataOptions) => {
      const { test, source } = loadTest(file, pipedText(options));
      requireWorkable(test, {});
      const { responses, context } = await prepare(file, test, options, PAGE_FORMATS);
      const review = reviewResponses(test, responses, { test: source }, context);
      await deliver(review, options, () => reviewText(review));
    });
}

function reviewText({ suggestions, verdict, inputs }: Review): string {
  const entries = suggestions.map(
    ({ line, message, evidence, reclassified }) =>
      `${inputs.test.path}:${line}: ${message}\n  ${evidence.summary}\n  Correcting this item would reclassify ${counted(reclassified, 'student')}.\n\n`,
  );
  return printable(`${entries.join('')}${verdict}\n`);
}
