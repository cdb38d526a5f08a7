import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Uri, window, type TextDocument } from 'vscode';
import { companionPath, EXPORT_FORMATS, type ExportFormat } from '../../../server/engine/exchange/formats.js';
import type { KeyQuestion } from '../../../server/engine/exchange/matrix/keys.js';
import { listed } from '../../../server/engine/wording.js';
import { reveal, uriOf, type Target } from '../active-test.js';
import { pathOf, plainText, runCli, runOnTest, withProgress } from '../cli.js';
import { announce, askToOpen, askToSave, beside, confirmReplacing } from '../files.js';
import { RESPONSES } from './links.js';

const SOURCES = { 'Q-matrix or question bank': ['csv', 'tsv', 'xlsx', 'txt', 'gift', 'xml', 'zip'], 'Any file': ['*'] };

/** The CLI's notices, less the one that names the files written. */
const remarksIn = (notices: string[]): string => notices.filter((text) => !text.startsWith('Wrote ')).join(' ');

const survey = (args: string[]): Promise<{ kind: 'q-matrix' | 'bank'; keys: KeyQuestion[] }> =>
  withProgress('Reading', async (options) => JSON.parse(await runCli(['import', ...args, '--ask'], options)));

async function askForResponses(source: string): Promise<string[] | undefined> {
  const rows = [
    { label: 'Choose a response file…', detail: 'It is linked, and completes the options and scales.' },
    { label: 'Go on without responses' },
  ];
  const chosen = await window.showQuickPick(rows, { title: 'Are there responses to this Q-matrix?' });
  if (chosen !== rows[0]) return chosen && [];
  const path = await askToOpen('The responses to this Q-matrix', RESPONSES, dirname(source));
  return path ? ['--responses', path] : undefined;
}

async function askForKeys(questions: KeyQuestion[]): Promise<string[] | undefined> {
  const keys: string[] = [];
  for (const { item, options } of questions) {
    const rows = options.map(({ label, attributes }) => ({ label, description: listed(attributes) || 'uncoded' }));
    const title = `Which option of ${item} is right? (${keys.length + 1} of ${questions.length})`;
    const key = await window.showQuickPick(rows, { title, ignoreFocusOut: true });
    if (!key) return undefined;
    keys.push(`--key=${item}=${key.label}`);
  }
  return keys;
}

export async function importTest(target: Target): Promise<void> {
  const source = uriOf(target)?.fsPath ?? (await askToOpen('Import a Q-matrix or a question bank', SOURCES));
  if (!source) return;
  const first = await survey([source]);
  const responses = first.kind === 'q-matrix' ? await askForResponses(source) : [];
  const keys = responses && (await askForKeys((responses.length ? await survey([source, ...responses]) : first).keys));
  const out = keys && (await askToSave('Save the test', beside(source, '.qmc')));
  if (!out) return;

  const notices: string[] = [];
  // Only a file that the dialog asked about is replaced.
  const args = ['import', source, ...responses, ...keys, '--out', out, ...(existsSync(out) ? ['--force'] : [])];
  await withProgress('Importing', (options) => runCli(args, { ...options, notice: (text) => notices.push(text) }));
  await reveal(Uri.file(out));
  const remarks = remarksIn(notices);
  if (remarks) void window.showInformationMessage(plainText(remarks));
}

export async function exportTest(test: TextDocument): Promise<void> {
  const rows = Object.entries(EXPORT_FORMATS).map(([name, format]) => ({ ...format, name: name as ExportFormat }));
  const format = await window.showQuickPick(rows, { title: 'Export as what?' });
  const out = format && (await askToSave('Export', beside(pathOf(test), `-${format.name}.${format.extension}`)));
  if (!out) return;
  const companion = companionPath(out, format.name);
  if (companion && !(await confirmReplacing(companion, `It goes with ${basename(out)}.`))) return;

  const notices: string[] = [];
  await withProgress('Exporting', (options) =>
    runOnTest('export', test, ['--to', format.name, '--out', out, '--force'], {
      ...options,
      notice: (text) => notices.push(text),
    }),
  );
  const second = companion && notices.some((text) => text.endsWith(companion)) ? [companion] : [];
  void announce([out, ...second], remarksIn(notices));
}
