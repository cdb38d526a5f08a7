import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { qmc } from '../support.js';
import { CLASS, classify, exportAs, openQuiz, quiz, rowOf, showPart, storedResults } from './harness/classes.js';
import { test } from './harness/fixture.js';

test("Classify shows each student's row, and the share that chose each option", async ({ editor }) => {
  await openQuiz(editor, 'première classe');
  const report = await classify(editor);
  expect((await rowOf(report, 'Ben')).slice(0, 3)).toEqual(['mastered', 'not yet', '6']);
  expect((await rowOf(report, 'Çelik')).slice(0, 3)).toEqual(['not yet', 'mastered', '6']);
  await expect.poll(() => editor.line('*A')).toMatch(/A\s+50%/);

  await editor.command('View: Close All Editors');
  await expect.poll(() => storedResults(editor)).toEqual([]);
});

test('a report goes out of date with the unsaved text or the responses, and reruns on a click', async ({ editor }) => {
  await openQuiz(editor, 'fresh');
  const report = await classify(editor);
  const mark = report.locator('.out-of-date');
  await editor.goTo(2, 12);
  await editor.type('!');
  await mark.getByText('fresh.qmc').waitFor();
  await editor.press('Backspace');
  await mark.waitFor({ state: 'detached' });

  await editor.type('?');
  editor.write({ 'fresh.csv': `${CLASS}Eve,A,A,A,B,B,B\n` });
  await mark.getByText('fresh.csv').waitFor();
  await mark.getByRole('button').click();
  await report.locator('h1', { hasText: 'Sums?' }).waitFor();
  expect((await rowOf(report, 'Eve')).slice(0, 2)).toEqual(['mastered', 'mastered']);
  expect(await mark.count()).toBe(0);
  expect(await editor.tab('mc-npc').count()).toBe(1);
  await expect.poll(() => storedResults(editor)).toHaveLength(1);
});

test('an item in the report leads to its line, even after it has moved', async ({ editor }) => {
  await openQuiz(editor, 'moved');
  const report = await classify(editor);
  await editor.goTo(6);
  await editor.type('\n\n');
  await report.locator('.out-of-date').waitFor();
  await showPart(report, 'Items');
  await report.getByTitle('Go to Q2 in the test').click();
  await expect.poll(() => editor.statusBar.innerText()).toContain('Ln 14, Col 1');
});

test('exports equal those of the command line, and a saved result reopens', async ({ editor }) => {
  await openQuiz(editor, 'kept');
  await classify(editor);
  await exportAs(editor, 'CSV', 'students.csv');
  expect(qmc(editor.folder, 'fit', 'kept.qmc', '--out', 'by-cli.csv').status).toBe(0);
  expect(editor.read('students.csv')).toBe(editor.read('by-cli.csv'));
  await exportAs(editor, 'Excel', 'students.xlsx');
  expect(editor.read('students.xlsx')).toMatch(/^PK/);

  await editor.tidy();
  expect(qmc(editor.folder, 'fit', 'kept.qmc', '--out', 'kept.json').status).toBe(0);
  editor.write({ 'kept.csv': `${CLASS}Eve,A,A,A,B,B,B\n` });
  await editor.command('QMC: Open Saved Result…');
  await editor.answer('Open a saved result', editor.path('kept.json'));
  const report = editor.webview();
  expect((await rowOf(report, 'Dee')).slice(0, 2)).toEqual(['not yet', 'not yet']);
  await report.locator('.out-of-date', { hasText: 'kept.csv has changed' }).getByRole('button').click();
  await report.getByText('Eve', { exact: true }).waitFor();
});

test('Print saves the report as a page for a browser', async ({ editor }) => {
  await openQuiz(editor, 'printed');
  await (await classify(editor)).getByRole('button', { name: 'Print' }).click();
  await editor.answer('to print it', editor.path('printed.html'));
  await expect.poll(() => existsSync(editor.path('printed.html'))).toBe(true);
  expect(editor.read('printed.html')).toContain('Çelik');
});

test('a test with errors is not classified, and the cursor goes to the first', async ({ editor }) => {
  editor.write({ 'wrong.qmc': quiz('wrong.csv').replace('C carry', 'C cary'), 'wrong.csv': CLASS });
  await editor.open('wrong.qmc');
  await editor.command('QMC: Classify (MC-NPC)');
  await editor.notification('wrong.qmc has 1 error').waitFor();
  await expect.poll(() => editor.statusBar.innerText()).toContain('Ln 25, Col 5');
  expect(await editor.tab('mc-npc').count()).toBe(0);
});

test('a value that is no option is named with its place, as text', async ({ editor }) => {
  await openQuiz(editor, 'stray', CLASS.replace('Ben,A', 'Ben,[x](command:y)'));
  await editor.command('QMC: Classify (MC-NPC)');
  const message = editor.notification('stray.csv:3');
  await message.getByRole('button', { name: 'Link Responses' }).waitFor();
  expect(await message.locator('.notification-list-item-message a').count()).toBe(0);
  await message.getByRole('button', { name: 'Open File' }).click();
  await editor.tab('stray.csv').waitFor();
  await expect.poll(() => editor.statusBar.innerText()).toContain('Ln 3,');
});
