import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { METHODS } from '../../../server/engine/analysis/settings.js';
import { simulateTest, type SimulationSettings } from '../../../server/engine/analysis/simulate.js';
import { UsageError } from '../../../server/engine/errors.js';
import { guardOutput, writeWhole } from '../../../server/runner/output.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { notice, pipedText, print, readsTest, wholeNumber, type TestOptions } from '../door.js';
import { commaList, decimal, formatOf, inputPaths, seedOption } from '../inputs.js';
import { csvFile } from '../outputs/csv.js';

interface Options extends TestOptions, SimulationSettings {
  out?: string;
  truth?: string;
  force?: boolean;
}

export function define(command: Command): void {
  readsTest(command)
    .requiredOption('--examinees <n>', 'how many students', wholeNumber(1))
    .addOption(new Option('--method <method>', 'the model that the students follow').choices(METHODS))
    .option(
      '--hit-rate <p>',
      'how often a student picks the option that their profile points to (default: 0.82)',
      decimal,
    )
    .option('--testlet-variance <v>', "mc-cdt: the variance of each testlet's effect", decimal)
    .option('--correlation <r>', 'between attributes (default: every permitted profile is as likely)', decimal)
    .option('--blanks <share>', 'the share of answers left blank', decimal)
    .option('--groups <a,b,…>', 'deal the students into these groups', commaList)
    .addOption(seedOption())
    .option('--out <file.csv>', 'write the responses there, not to standard output')
    .option('--truth <file.csv>', "write each student's true profile there")
    .option('--force', 'replace files that exist, even a linked one')
    .action(run);
}

async function run(file: string, options: Options): Promise<void> {
  const { out, truth, force, stdin, within: _, ...settings } = options;
  const { test } = loadTest(file, pipedText({ stdin }));
  if (out && truth && resolve(out) === resolve(truth)) throw new UsageError('--out and --truth name the same file.');
  for (const [flag, path] of Object.entries({ '--out': out, '--truth': truth })) {
    if (path === undefined) continue;
    formatOf(path, ['csv'], flag);
    // Any CSV that is there may be a real class's answers.
    guardOutput(path, flag === '--out' ? [file] : inputPaths(file, test), force ?? false);
  }
  const simulation = simulateTest(test, settings);
  if (truth) await writeWhole(truth, csvFile(simulation.truth, { bom: false }));
  const responses = csvFile(simulation.responses, { bom: false });
  await (out ? writeWhole(out, responses) : print(responses));
  if (out) notice(`Wrote ${out}`);
}
