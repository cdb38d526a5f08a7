import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Uri, window, type TextDocument } from 'vscode';
import { InputError } from '../../../server/engine/errors.js';
import { companionPath, EXPORT_FORMATS, type ExportFormat } from '../../../server/engine/exchange/formats.js';
import type { KeyQuestion } from '../../../server/engine/exchange/matrix/keys.js';
import { listed } from '../../../server/engine/wording.js';
import { reveal, uriOf, type Target } from '../active-test.js';
import { pathOf, plainText, runCli, runOnTest, withProgress } from '../cli.js';
import { announce, askToOpen, askToSave, beside, confirmReplacing } from '../files.js';
import { argumentsOf, askForSetting, flagsIn, type ImportSettings } from './import-settings.js';
import { RESPONSES } from './links.js';

const SOURCES = { 'Q-matrix or question bank': ['csv', 'tsv', 'xlsx', 'txt', 'gift', 'xml', 'zip'], 'Any file': ['*'] };

/** The CLI's notices, less the one that names the files written. */
const remarksIn = (notices: string[]): string => notices.filter((text) => !text.startsWith('Wrote ')).join(' ');

interface Survey {
  kind: 'q-matrix' | 'bank';
  keys: KeyQuestion[];
  settings: ImportSettings;
}

/** Reads the files, and asks for a setting each time that a refusal names one. */
async function survey(files: string[], settings: ImportSettings): Promise<Survey | undefined> {
  const args = ['import', ...files, ...argumentsOf(settings), '--ask'];
  try {
    return { ...JSON.parse(await withProgress('Reading', (options) => runCli(args, options))), settings };
  } catch (error) {
    const problem = error instanceof InputError && error.problems.find(({ message }) => flagsIn(message).length);
    if (!problem) throw error;
    const changed = await askForSetting(`${basename(problem.path ?? files[0])} cannot be read yet`, problem, settings);
    return changed && survey(files, changed);
  }
}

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

/** Writes the test, and offers to do so again where a notice says that a setting would correct a guess. */
async function writeTest(files: string[], { keys: questions, settings }: Survey, suggested: string): Promise<void> {
  const keys = await askForKeys(questions);
  const out = keys && (await askToSave('Save the test', suggested));
  if (!out) return;

  const notices: string[] = [];
  // Only a file that the dialog asked about is replaced.
  const force = existsSync(out) ? ['--force'] : [];
  const args = ['import', ...files, ...argumentsOf(settings), ...keys, '--out', out, ...force];
  await withProgress('Importing', (options) => runCli(args, { ...options, notice: (text) => notices.push(text) }));
  await reveal(Uri.file(out));
  const remarks = remarksIn(notices);
  const message = notices.filter((text) => flagsIn(text).length).join(' ');
  if (!message) return void (remarks && window.showInformationMessage(plainText(remarks)));
  if (!(await window.showInformationMessage(plainText(remarks), 'Import Again…'))) return;
  const changed = await askForSetting(`Import ${basename(files[0])} again`, { message }, settings);
  const again = changed && (await survey(files, changed));
  if (again) await writeTest(files, again, out);
}

export async function importTest(target: Target): Promise<void> {
  const source = uriOf(target)?.fsPath ?? (await askToOpen('Import a Q-matrix or a question bank', SOURCES));
  const first = source && (await survey([source], {}));
  const responses = first && (first.kind === 'q-matrix' ? await askForResponses(source) : []);
  if (!responses) return;
  const files = [source, ...responses];
  const whole = responses.length ? await survey(files, first.settings) : first;
  if (whole) await writeTest(files, whole, beside(source, '.qmc'));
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
