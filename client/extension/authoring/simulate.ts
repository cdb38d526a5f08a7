import { basename, dirname, resolve } from 'node:path';
import { window, type TextDocument } from 'vscode';
import { analyse } from '../../../server/engine/language/analyse.js';
import { counted } from '../../../server/engine/wording.js';
import { runOnTest, seedArguments, withProgress } from '../cli.js';
import { announce, askToSave, beside, confirmReplacing, placed } from '../files.js';
import { soundTest } from '../results/readiness.js';
import { linkPath, offerToClassify, writeLink } from './links.js';

const digitsOf = (text: string): string => text.replaceAll(/[\s_']|[,.](?=\d{3}\b)/g, '');

export async function simulateResponses(document: TextDocument): Promise<void> {
  const test = (await soundTest(document)) && (await placed(document));
  if (!test) return;
  const students = await window.showInputBox({
    title: 'How many students?',
    value: '30',
    prompt: 'Every permitted profile is as likely, and students mostly pick the option that their profile points to.',
    validateInput: (text) => (/^[1-9]\d*$/.test(digitsOf(text)) ? undefined : 'Give a whole number, from 1.'),
  });
  const path = students && (await askToSave('Save the simulated responses', beside(test.fileName, '-simulated.csv')));
  if (!path) return;
  const { links } = analyse(test.getText()).test;
  const linked = links.some((link) => resolve(dirname(test.fileName), link.path) === path);
  const risk = "The test links this file. If it holds real students' answers, they will be lost.";
  if (linked && !(await confirmReplacing(path, risk))) return;

  const args = ['--examinees', digitsOf(students), ...seedArguments(test), '--out', path, '--force'];
  await withProgress('Simulating', (options) => runOnTest('simulate', test, args, options));
  // Simulated students are never pooled with a class unasked.
  if (links.length && !linked) return void announce([path], 'It is not linked, since the test has responses already.');
  if (!linked) await writeLink(test, { path: linkPath(test, path) });
  void offerToClassify(
    test,
    `${basename(path)} holds ${counted(+digitsOf(students), 'simulated student')}, and is linked.`,
  );
}
