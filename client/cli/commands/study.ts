import { basename, extname } from 'node:path';
import type { Command } from 'commander';
import { requireWorkable } from '../../../server/engine/analysis/estimate.js';
import { runStudy, sizeOfStudy, studyOfTest } from '../../../server/engine/analysis/study.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import { planStudy } from '../../../server/engine/study/plan.js';
import { counted } from '../../../server/engine/wording.js';
import { refuseOutside } from '../../../server/runner/files.js';
import { openJournal } from '../../../server/runner/journal.js';
import { guardOutput } from '../../../server/runner/output.js';
import { linkedPath } from '../../../server/runner/responses.js';
import { hashOfText, loadTest, readTestText } from '../../../server/runner/test-file.js';
import { contextOf, notice, pipedText, readsTest, threadsOption } from '../door.js';
import { formatOf, inputPaths, type DataOptions } from '../inputs.js';
import { deliver, STUDY_FORMATS } from '../results.js';
import { studyText } from '../texts/study.js';

export function define(command: Command): void {
  readsTest(command, 'a study file; or a .qmc test, to learn how many students it needs')
    .addOption(threadsOption())
    .option('--json', 'print the result as JSON')
    .option('--out <file>', 'write the result as .json, .html or .csv')
    .action(run);
}

async function run(file: string, options: DataOptions): Promise<void> {
  const { within, threads, out } = options;
  if (out !== undefined) formatOf(out, STUDY_FORMATS);
  const text = pipedText(options) ?? readTestText(file);
  const own = extname(file).toLowerCase() === '.qmc' ? loadTest(file, text).test : undefined;
  if (own) requireWorkable(own, {});
  const inputs = [file];

  function load(written: string): Test {
    const path = linkedPath(file, { path: written });
    if (!own) refuseOutside(path, within);
    const test = own ?? loadTest(path).test;
    inputs.push(...inputPaths(path, test));
    return test;
  }
  const plan = planStudy(own ? studyOfTest(own, basename(file)) : text, load, file);
  if (out !== undefined) guardOutput(out, inputs);

  notice(sizeOfStudy(plan));
  const journal = openJournal(plan, (reason) => notice(`If it stops, this study cannot be resumed: ${reason}`));
  if (journal.finished.length) notice(`Resuming after ${counted(journal.finished.length, 'finished replication')}.`);
  const study = runStudy(plan, { path: file, hash: hashOfText(text) }, contextOf(threads), journal);
  await deliver(study, options, () => studyText(study));
  journal.remove();
}
