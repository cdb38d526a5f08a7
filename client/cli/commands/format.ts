import type { Command } from 'commander';
import { InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits/text.js';
import { formatEdits } from '../../../server/engine/language/format.js';
import { readTestText } from '../../../server/runner/test-file.js';
import { complain, notice, print, printable } from '../door.js';
import { rewrite } from '../rewrite.js';

async function formatFile(path: string, onlyCheck: boolean): Promise<void> {
  const analysis = analyse(readTestText(path));
  if (!analysis.lines.length) throw new InputError({ path, message: analysis.faults[0].message });
  const edits = formatEdits(analysis);
  if (edits.length && onlyCheck) process.exitCode = 1;
  else if (edits.length) await rewrite(path, applyEdits(analysis.text, edits));
  if (edits.length) await print(printable(onlyCheck ? `${path} is not formatted.\n` : `Formatted ${path}.\n`));
  const unread = analysis.statements.find(({ slip }) => slip);
  if (!unread) return;
  const { line } = analysis.locate(unread.line.start);
  notice(`${path}:${line}: Lines that cannot be read stay as they are. Run qmc check to see them.`);
}

export function define(command: Command): void {
  command
    .argument('<file...>', 'the .qmc tests, which are changed in place')
    .option('--check', 'change nothing, and exit with 1 if a file is not formatted')
    .action(async (paths: string[], { check = false }: { check?: boolean }) => {
      for (const path of paths)
        await formatFile(path, check).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          complain(error.problems);
          process.exitCode = 1;
        });
    });
}
