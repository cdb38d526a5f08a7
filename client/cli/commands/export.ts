import { Option, type Command } from 'commander';
import { InputError, UsageError } from '../../../server/engine/errors.js';
import { exportTest, type ExportedFile } from '../../../server/engine/exchange/export.js';
import { companionPath, EXPORT_FORMATS, type ExportFormat } from '../../../server/engine/exchange/formats.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { errorsIn } from '../../../server/engine/language/diagnose.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import { guardOutput, writeWhole, type Content } from '../../../server/runner/output.js';
import { readTestText } from '../../../server/runner/test-file.js';
import { collect, contextOf, notice, pipedText, print, readsTest, type TestOptions } from '../door.js';
import { inputPaths } from '../inputs.js';
import { csvFile } from '../outputs/csv.js';

interface Options extends TestOptions {
  to: ExportFormat;
  responses?: string[];
  out?: string;
  force?: boolean;
}

export function define(command: Command): void {
  readsTest(command)
    .addOption(
      new Option('--to <format>', 'the format to write').choices(Object.keys(EXPORT_FORMATS)).makeOptionMandatory(),
    )
    .option('--responses <path>', 'a response file in place of the linked ones (repeatable)', collect)
    .option('--out <path>', 'write there, not to standard output; html adds its key, and gdina and cdm the responses')
    .option('--force', 'replace files that exist')
    .action(run);
}

/** Questions can be printed and handed on before they are coded. */
function parseUncoded(text: string, path: string): Test {
  const analysis = analyse(text);
  const errors = errorsIn(analysis).filter(({ code }) => code !== 'uncoded-key');
  if (!errors.length) return analysis.test;
  throw new InputError(errors.map(({ message, start }) => ({ message, path, ...analysis.locate(start) })));
}

async function markdownOf(test: Test, file: string, within?: string[]): Promise<(text: string) => string> {
  const [{ embedImages }, { textToHtml }] = await Promise.all([
    import('../../../server/runner/images.js'),
    import('../../report/markup.js'),
  ]);
  const { images, warnings } = embedImages(test, file, within);
  warnings.forEach(notice);
  return (text) => textToHtml(text, { text: 'markdown', images });
}

// R would read a byte order mark as a part of the first header.
const contentOf = (file: ExportedFile): Content =>
  typeof file === 'object' && 'rows' in file ? csvFile(file.rows, { bom: false }) : file;

async function run(file: string, options: Options): Promise<void> {
  const { to, responses: paths, out, force = false, within } = options;
  const forR = to === 'gdina' || to === 'cdm';
  if (paths && to !== 'responses' && !forR) throw new UsageError(`--responses does not go with --to ${to}.`);
  if (to === 'qti' && out === undefined) throw new UsageError('A QTI package is a zip file. Name it with --out.');
  const text = pipedText(options) ?? readTestText(file);
  const test = forR ? parseTest(text, file) : parseUncoded(text, file);

  const withResponses = to === 'responses' || (forR && out !== undefined && (paths ?? test.links).length > 0);
  const beside = out !== undefined && (withResponses || !forR) ? companionPath(out, to) : undefined;
  for (const path of [out, beside]) if (path !== undefined) guardOutput(path, inputPaths(file, test, paths), force);
  const responses = withResponses
    ? await (
        await import('../../../server/runner/responses.js')
      ).loadResponses(test, file, { paths, within, progress: contextOf(1).progress })
    : undefined;
  responses?.accounts.flatMap((account) => account.notices).forEach(notice);
  const toHtml =
    test.text === 'markdown' && !forR && to !== 'responses' ? await markdownOf(test, file, within) : undefined;

  const exported = exportTest(test, to, { responses, toHtml });
  exported.notices.forEach(notice);
  if (out === undefined) {
    if (to === 'html') notice('The key is written only with --out, to a file of its own.');
    if (forR && (paths ?? test.links).length)
      notice('With --out, the responses are written too, numbered as R needs them.');
    return print(contentOf(exported.file));
  }
  if (beside && exported.companion) await writeWhole(beside, contentOf(exported.companion));
  await writeWhole(out, contentOf(exported.file));
  notice(`Wrote ${out}${beside ? ` and ${beside}` : ''}`);
}
