import { readFile } from 'node:fs/promises';
import { QuickPickItemKind, Uri, window, workspace, type QuickPickItem, type TextDocument } from 'vscode';
import { nameOf, reveal, testAtHand, uriOf, type Target } from '../active-test.js';
import { copyOfSample, samplesIn } from '../authoring/samples.js';
import { askToOpen } from '../files.js';
import { soundTest } from './readiness.js';

type Row = QuickPickItem & { file?: () => Promise<Uri | undefined> };

const isStudy = (text: string): boolean => /^\uFEFF?study\s*:/m.test(text);

async function ownStudies(): Promise<Row[]> {
  const files = await workspace.findFiles('**/*.{yaml,yml}', '**/node_modules/**', 200);
  const texts = await Promise.all(files.map((uri) => readFile(uri.fsPath, 'utf8').catch(() => '')));
  return files
    .filter((_, i) => isStudy(texts[i]))
    .map((uri) => ({ label: nameOf(uri), description: workspace.asRelativePath(uri), file: async () => uri }))
    .toSorted((a, b) => a.description.localeCompare(b.description));
}

async function askForStudy(): Promise<Uri | undefined> {
  const active = window.activeTextEditor?.document;
  if (active && active.languageId !== 'qmc' && isStudy(active.getText())) return active.uri;
  const test = (await testAtHand())?.uri;
  const heading = (label: string): Row => ({ label, kind: QuickPickItemKind.Separator });
  const detail = 'Simulates classes of several sizes on this test, and classifies them by each usual method.';
  const rows: Row[] = [
    ...(test ? [{ label: `How many students does ${nameOf(test)} need?`, detail, file: async () => test }] : []),
    heading('In this workspace'),
    ...(await ownStudies()),
    heading('Samples, run on a copy'),
    ...samplesIn('studies', '.yaml').map((row) => ({ ...row, file: () => copyOfSample(row.sample) })),
    heading(''),
    {
      label: 'Browse…',
      async file() {
        const path = await askToOpen('Open a study file', { Study: ['yaml', 'yml', 'qmc'] });
        return path ? Uri.file(path) : undefined;
      },
    },
  ];
  return (await window.showQuickPick(rows, { title: 'Which study?', matchOnDescription: true }))?.file?.();
}

/** A study file, or a test to make a study of. */
export async function chooseStudy(target: Target): Promise<TextDocument | undefined> {
  const uri = uriOf(target) ?? (await askForStudy());
  const document = uri && (await reveal(uri)).document;
  return document?.languageId === 'qmc' && !(await soundTest(document)) ? undefined : document;
}
