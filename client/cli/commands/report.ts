import type { Command } from 'commander';
import { guardOutput } from '../../../server/runner/output.js';
import { deliver, loadSaved } from '../results.js';

export function define(command: Command): void {
  command
    .argument('<saved.json>', 'a result saved by fit, compare, review or study')
    .requiredOption('--out <file>', "write it as .html or .json; a fit's also as .csv or .xlsx")
    .action(async (file: string, { out }: { out: string }) => {
      const { saved } = loadSaved(file);
      const sources = 'inputs' in saved ? [saved.inputs.test, ...saved.inputs.responses] : [];
      guardOutput(out, [file, ...sources.map(({ path }) => path)]);
      await deliver(saved, { out }, () => '');
    });
}
