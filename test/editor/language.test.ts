import { expect } from 'vitest';
import { CLASS, openQuiz, quiz } from './harness/classes.js';
import { test } from './harness/fixture.js';
import { processesOf } from './harness/processes.mjs';

const squiggles = (editor, severity: string) => () => editor.text.locator(`.squiggly-${severity}`).count();
const complete = (editor) => editor.statusBar.getByText('4 of 4 profiles').waitFor();

test('a squiggle comes with a fault, and goes with it', async ({ editor }) => {
  await openQuiz(editor, 'typed');
  await complete(editor);
  expect(await squiggles(editor, 'error')()).toBe(0);
  await editor.goTo(8, 8);
  await editor.type('x');
  await expect.poll(squiggles(editor, 'error')).toBe(1);
  await editor.press('Backspace');
  await expect.poll(squiggles(editor, 'error')).toBe(0);
});

test('the status bar counts the profiles that the test tells apart', async ({ editor }) => {
  editor.write({ 'gap.qmc': quiz().replaceAll('C carry', 'C -') });
  await editor.open('gap.qmc');
  await editor.statusBar.getByText('3 of 4 profiles').waitFor();
  await openQuiz(editor, 'whole');
  await complete(editor);
});

test('a linked file is watched', async ({ editor }) => {
  editor.write({ 'watched.qmc': quiz('watched.csv') });
  await editor.open('watched.qmc');
  await expect.poll(squiggles(editor, 'warning')).toBe(1);
  editor.write({ 'watched.csv': CLASS });
  await expect.poll(squiggles(editor, 'warning')).toBe(0);
});

test('completion offers the attributes', async ({ editor }) => {
  await openQuiz(editor, 'completed');
  await complete(editor);
  await editor.goTo(8, 8);
  await editor.type(' ca');
  await editor.page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'carry' }).waitFor();
  await editor.press('Tab');
  await expect.poll(() => editor.line('*A')).toMatch(/add carry .*"one"/);
});

test('a quick fix mends a misspelt name, and its code leads to the reference', async ({ editor }) => {
  editor.write({ 'misspelt.qmc': quiz().replace('*A add', '*A addd') });
  await editor.open('misspelt.qmc');
  await expect.poll(squiggles(editor, 'error')).toBe(1);
  await editor.goTo(8, 6);
  await editor.quickFix(/\badd\b/);
  await expect.poll(squiggles(editor, 'error')).toBe(0);

  await editor.press('ControlOrMeta+z');
  await expect.poll(squiggles(editor, 'error')).toBe(1);
  await editor.command('Show or Focus Hover');
  await editor.page.locator('.monaco-hover a', { hasText: 'unknown-name' }).click();
  await editor.webview().getByRole('heading', { name: 'unknown-name' }).waitFor();
});

test('renaming an attribute changes every use', async ({ editor }) => {
  await openQuiz(editor, 'renamed');
  await complete(editor);
  await editor.goTo(5, 12);
  await editor.press('F2');
  await editor.page.locator('.rename-box input').fill('regroup');
  await editor.press('Enter');
  await editor.line('attribute regroup');
  await editor.command('File: Save');
  await expect.poll(() => editor.read('renamed.qmc')).toBe(quiz('renamed.csv').replaceAll('carry', 'regroup'));
});

test('a code lens runs its command', async ({ editor }) => {
  await openQuiz(editor, 'lens');
  await editor.text.locator('.codelens-decoration a', { hasText: 'Classify' }).click();
  await editor.webview().locator('h1', { hasText: 'Sums' }).waitFor();
});

test('a language server that is killed comes back', async ({ editor }) => {
  await openQuiz(editor, 'revived');
  await complete(editor);
  const killed = processesOf(editor, 'lsp');
  for (const server of killed) process.kill(server, 'SIGKILL');
  await expect.poll(() => processesOf(editor, 'lsp').filter((server) => !killed.includes(server))).toHaveLength(1);
  await editor.goTo(8, 8);
  await editor.type('x');
  await expect.poll(squiggles(editor, 'error')).toBe(1);
});
