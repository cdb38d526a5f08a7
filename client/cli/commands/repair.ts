import { Option, type Command } from 'commander';
import { repairEdits } from '../../../server/engine/design/edits.js';
import { repair, type Repair } from '../../../server/engine/design/repair.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits.js';
import { counted, figure, listed } from '../../../server/engine/wording.js';
import { loadTest } from '../../../server/runner/test-file.js';
import { notice, pipedText, print, printable, printJson, readsTest, type TestOptions } from '../door.js';
import { rewrite } from '../rewrite.js';

interface Options extends TestOptions {
  json?: boolean;
  write?: boolean;
}

export function define(command: Command): void {
  readsTest(command)
    .option('--json', 'print the steps as JSON')
    .addOption(
      new Option('--write', 'make the changes in the file, with a TODO comment for each text to write').conflicts(
        'stdin',
      ),
    )
    .action(run);
}

async function run(file: string, options: Options): Promise<void> {
  const { test, text } = loadTest(file, pipedText(options));
  const { repaired: _, ...result } = repair(test);
  const { steps, warnings } = result;
  if (options.write && steps.length) await rewrite(file, applyEdits(text, repairEdits(analyse(text), steps)));
  await (options.json ? printJson(result) : print(printable(described(result))));
  if (!options.json) warnings.forEach(notice);
  if (steps.length && options.write) notice(`Changed ${file}. Its TODO comments say what is left to write.`);
  else if (steps.length && !options.json) notice('Nothing was changed. Add --write to make these changes.');
}

function described({ profiles, distinct, steps }: Omit<Repair, 'repaired'>): string {
  if (!steps.length) return `The test is complete: it tells apart all its ${counted(profiles, 'profile')}.\n`;
  const lines = steps.map(({ kind, item, option, write, distinct: after, gain, settles }, n) => {
    const number = `${n + 1}.`.padEnd(4);
    const settled = settles.length ? `; settles ${listed(settles)}` : '';
    return (
      `${number}${kind === 'add' ? `New item ${item}` : `Item ${item}, option ${option}`}: write ${write}.\n` +
      `    Then ${figure(after)} of ${figure(profiles)} (+${figure(gain)})${settled}.\n`
    );
  });
  return (
    `The test tells ${figure(distinct)} of its ${figure(profiles)} profiles apart. ` +
    `${counted(steps.length, 'change')} would complete it.\n\n${lines.join('')}`
  );
}
