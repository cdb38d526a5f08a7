import type { Command } from 'commander';
import { checkAnalysis, fix, type CheckResult } from '../../../server/engine/analysis/check.js';
import { describeProblem, InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import type { Linked } from '../../../server/engine/language/rules/linked.js';
import type { Analysis } from '../../../server/engine/language/source.js';
import { inspectionsFor, standInFor } from '../../../server/engine/language/stand-in.js';
import { counted, figure } from '../../../server/engine/wording.js';
import { readTestText } from '../../../server/runner/test-file.js';
import { complain, notice, print, printable, printJson } from '../door.js';
import { rewrite } from '../rewrite.js';

interface Options {
  json?: boolean;
  strict?: boolean;
  fix?: boolean;
}

async function inspect(analysis: Analysis, path: string): Promise<Linked[1]> {
  if (!analysis.links.length) return [];
  const { inspectLinks } = await import('../../../server/runner/responses.js');
  const standIn = standInFor(analysis);
  return inspectionsFor(standIn, await inspectLinks(standIn.test, path));
}

async function checkFile(path: string, options: Options): Promise<CheckResult> {
  const read = readTestText(path);
  const { text, fixed } = options.fix ? fix(read) : { text: read, fixed: [] };
  if (fixed.length) await rewrite(path, text);
  for (const { line, code, title } of fixed) notice(`${path}:${line}: Fixed ${code}: ${title}.`);
  const analysis = analyse(text);
  return checkAnalysis(analysis, path, await inspect(analysis, path));
}

/** A file that cannot be opened still has its entry, so that entries and files stay in step. */
function unopened(path: string, { problems: [{ message }] }: InputError): CheckResult {
  const code = message.includes('limit') ? 'too-large' : 'unreadable';
  const place = { line: 1, column: 1, endLine: 1, endColumn: 1 };
  const diagnostics = [{ code, severity: 'error' as const, ...place, message }];
  return { path, attributes: [], diagnostics, items: [], completeness: null };
}

const count = ({ diagnostics }: CheckResult, severity: string): number =>
  diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;

function describe(result: CheckResult): string {
  const { path, attributes, items, completeness, diagnostics } = result;
  const lines = diagnostics.map(({ line, column, severity, message, code }) =>
    describeProblem({ path, line, column, message: `${severity}: ${message} [${code}]` }),
  );
  const faults = `${counted(count(result, 'error'), 'error')}, ${counted(count(result, 'warning'), 'warning')}.`;
  const told =
    completeness && items.length && !count(result, 'error')
      ? ` ${counted(items.length, 'item')} on ${counted(attributes.length, 'attribute')}, telling apart ${figure(completeness.distinct)} of ${figure(completeness.profiles)} profiles.`
      : '';
  return printable([...lines, `${path}: ${faults}${told}\n`].join('\n'));
}

export function define(command: Command): void {
  command
    .argument('<file...>', 'the .qmc tests')
    .option('--json', 'print diagnostics, levels and completeness as JSON')
    .option('--strict', 'exit with 1 on warnings too')
    .option('--fix', 'first apply the safe fixes, in place')
    .action(async (paths: string[], options: Options) => {
      const results: CheckResult[] = [];
      for (const path of paths)
        try {
          results.push(await checkFile(path, options));
          if (!options.json) await print(describe(results[results.length - 1]));
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          complain(error.problems);
          results.push(unopened(path, error));
        }
      if (options.json) await printJson(results);
      if (results.some((result) => count(result, 'error') || (options.strict && count(result, 'warning'))))
        process.exitCode = 1;
    });
}
