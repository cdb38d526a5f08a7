import { mkdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { InputError, UsageError } from '../../../server/engine/errors.js';
import { BANK_BYTES, isBank } from '../../../server/engine/exchange/banks/read.js';
import { decoded } from '../../../server/engine/exchange/banks/tree.js';
import { withoutExtension } from '../../../server/engine/exchange/formats.js';
import { importBank, importQMatrix, type Imported } from '../../../server/engine/exchange/import.js';
import type { MatrixSettings } from '../../../server/engine/exchange/matrix/build.js';
import { KeysNeeded, type KeyQuestion } from '../../../server/engine/exchange/matrix/keys.js';
import { LIMITS } from '../../../server/engine/limits.js';
import { textTable } from '../../../server/engine/responses/delimited.js';
import { Refusal, withoutAdvice, type Clauses } from '../../../server/engine/responses/refusal.js';
import { shown } from '../../../server/engine/responses/spelling.js';
import { tableOf, type Table } from '../../../server/engine/responses/table.js';
import { isZip } from '../../../server/engine/responses/zip.js';
import { counted, listed } from '../../../server/engine/wording.js';
import { fileError, readBytes } from '../../../server/runner/files.js';
import { guardOutput, writeWhole } from '../../../server/runner/output.js';
import { loadResponses } from '../../../server/runner/responses.js';
import { readRows, withTables } from '../../../server/runner/tables.js';
import { collect, notice, print, printJson, wholeNumber } from '../door.js';
import { commaList, formatOf } from '../inputs.js';

interface Options extends MatrixSettings {
  responses?: string;
  sheet?: string;
  encoding?: string;
  responsesSheet?: string;
  responsesEncoding?: string;
  out?: string;
  force?: boolean;
  ask?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<source>', 'a Q-matrix (CSV, TSV, XLSX) or a question bank (Aiken, GIFT, Moodle XML, QTI)')
    .option('--responses <path>', 'responses to link; they complete the options and scales of a Q-matrix')
    .option('--key <keys>', 'Q-matrix: ITEM=LABEL (repeatable), every key in order (2,4,1), or "first"', collect)
    .option('--options <n>', 'Q-matrix: the number of options or scores of an item', wholeNumber(2, LIMITS.options))
    .option('--missing <codes>', 'Q-matrix: values in the responses that stand for no answer (8,9)', commaList)
    .option('--sheet <name>', 'Q-matrix: the sheet of the workbook that holds it')
    .option('--encoding <name>', 'of a source that is not UTF-8 text, such as windows-1252 or utf-16')
    .option('--responses-sheet <name>', 'the sheet of the workbook that holds the responses')
    .option('--responses-encoding <name>', 'of responses that are not UTF-8 text')
    .option('--out <file.qmc>', 'write the test there, not to standard output')
    .option('--force', 'replace files that exist')
    .option('--ask', 'write nothing, and list as JSON the keys that must be given')
    .action(run);
}

const clausesOf = ({ responsesSheet, responsesEncoding }: Options): Clauses => ({
  sheet: responsesSheet,
  encoding: responsesEncoding,
});

function sheetNamed(tables: Table[], name?: string): Table[] {
  const named = tables.filter(({ sheet }) => name === undefined || sheet?.toLowerCase() === name.toLowerCase());
  if (named.length) return named;
  throw new InputError(`This file has no sheet ${shown(name!)}. Correct --responses-sheet, or leave it out.`);
}

/** There is no responses line yet in which to name an encoding. */
function withFlag(error: unknown): never {
  if (!(error instanceof Refusal) || !error.ways[0]?.clauses.encoding) throw error;
  const flags = listed(
    error.ways.map(({ clauses }) => `--responses-encoding ${clauses.encoding}`),
    'or',
  );
  const [problem] = error.problems;
  throw new InputError({ ...problem, message: `${withoutAdvice(problem.message)} Write ${flags}.` });
}

async function fromMatrix(bytes: Uint8Array, path: string, options: Options, link?: string): Promise<Imported> {
  const sheets =
    isZip(bytes) || /\.xls[xm]?$/i.test(path)
      ? (await readRows(path)).map(({ rows, sheet }) => tableOf(rows, sheet))
      : [textTable(decoded(bytes, path))];
  const { responses, ...settings } = { ...options, path, link, clauses: clausesOf(options) };
  if (responses === undefined) return importQMatrix(sheets, settings);
  // Caught here, since an error that passes through the reading of a file is put down to that file.
  const { value } = await withTables(responses, settings.clauses, (all) => {
    const tables = sheetNamed(all, options.responsesSheet);
    try {
      return importQMatrix(sheets, { ...settings, responses: { path: responses, tables } });
    } catch (error) {
      if (error instanceof KeysNeeded) return error;
      throw error;
    }
  }).catch(withFlag);
  if (value instanceof KeysNeeded) throw value;
  return value;
}

function fromBank(bytes: Uint8Array, path: string, options: Options, link?: string): Imported {
  const stray = (['key', 'options', 'missing', 'sheet'] as const).find((flag) => options[flag] !== undefined);
  if (stray) throw new UsageError(`--${stray} goes with a Q-matrix, and ${path} is a question bank.`);
  const name = withoutExtension(basename(options.out ?? path)).replace(/[^\p{L}\p{M}\p{N}-]+/gu, '-');
  return importBank(bytes, { path, link, clauses: clausesOf(options), figures: `${name}-figures` });
}

async function keysNeeded(read: () => Promise<Imported>): Promise<KeyQuestion[]> {
  try {
    await read();
    return [];
  } catch (error) {
    if (error instanceof KeysNeeded) return error.questions;
    throw error;
  }
}

async function save({ text, figures }: Imported, out: string, inputs: string[], force: boolean): Promise<void> {
  const files = Object.entries(figures).map(([path, bytes]) => ({ path: join(dirname(out), path), bytes }));
  try {
    if (files.length) mkdirSync(dirname(files[0].path), { recursive: true });
  } catch (error) {
    throw fileError(error, dirname(files[0].path));
  }
  for (const { path } of files) guardOutput(path, inputs, force);
  for (const { path, bytes } of files) await writeWhole(path, bytes);
  await writeWhole(out, text);
  notice(`Wrote ${out}${files.length ? ` and ${counted(files.length, 'figure')}` : ''}`);
}

async function run(source: string, options: Options): Promise<void> {
  const { responses, encoding, out, force = false } = options;
  if (responses === undefined && (options.responsesSheet ?? options.responsesEncoding) !== undefined)
    throw new UsageError('--responses-sheet and --responses-encoding go with --responses.');
  const inputs = responses === undefined ? [source] : [source, responses];
  if (out !== undefined) {
    formatOf(out, ['qmc']);
    guardOutput(out, inputs, force);
  }
  const testPath = out ?? 'test.qmc';
  const link =
    responses &&
    relative(dirname(resolve(testPath)), resolve(responses))
      .split(sep)
      .join('/');
  const stored = readBytes(source, BANK_BYTES);
  const bytes =
    encoding === undefined || isZip(stored)
      ? stored
      : Buffer.from(decoded(stored, source, encoding).replace(/^<\?xml.*?>/, ''));
  const kind = isBank(bytes, source) ? 'bank' : 'q-matrix';
  const read = async (): Promise<Imported> =>
    kind === 'bank' ? fromBank(bytes, source, options, link) : fromMatrix(bytes, source, options, link);
  if (options.ask) return printJson({ kind, keys: await keysNeeded(read) });

  const imported = await read();
  if (responses !== undefined)
    await loadResponses(imported.test, testPath).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      imported.notices.push(`The responses are linked, but cannot be read yet. ${error.message}`);
    });
  imported.notices.forEach(notice);
  if (out !== undefined) return save(imported, out, inputs, force);
  if (Object.keys(imported.figures).length) notice('The figures are saved only with --out.');
  await print(imported.text);
}
