import { appendFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { nestedTest, seeded } from '../bench/designs.mjs';
import { CLASS, classify, openQuiz, quiz, rowOf, simulate, storedResults } from './harness/classes.js';
import { test } from './harness/fixture.js';
import { startEditor } from './harness/launch.mjs';
import { processesOf } from './harness/processes.mjs';

const runs = (editor) => processesOf(editor, 'fit');

/** Opens a test whose Bayesian fit takes minutes. */
async function openLarge(editor, name: string) {
  editor.write({ [`${name}.qmc`]: `responses "${name}.csv"\n${nestedTest(10, 60, seeded(1))}` });
  simulate(editor, name, 20_000);
  await editor.open(`${name}.qmc`);
}

async function startSampling(editor, name: string) {
  await editor.command('QMC: Fit Model…');
  await editor.choose('mc-dina');
  await editor.choose('mcmc');
  return editor.notification(`mc-dina mcmc: ${name}.qmc`);
}

async function startLongRun(editor, name: string) {
  await openLarge(editor, name);
  const progress = await startSampling(editor, name);
  await expect.poll(() => runs(editor)).toHaveLength(1);
  return progress;
}

async function expectNothingLeft(editor) {
  await expect.poll(() => runs(editor)).toEqual([]);
  await expect.poll(() => storedResults(editor)).toEqual([]);
}

test('a long run shows its progress, and Cancel ends it without a word', async ({ editor }) => {
  const progress = await startLongRun(editor, 'cancelled');
  const said = new Set();
  await expect.poll(async () => said.add(await progress.innerText()).size).toBeGreaterThan(2);
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await expectNothingLeft(editor);
  await expect.poll(() => editor.notification('').count()).toBe(0);
  expect(await editor.tab('mc-dina').count()).toBe(0);
});

test('a run that is killed says so, and the next one works', async ({ editor }) => {
  await startLongRun(editor, 'killed');
  process.kill(runs(editor)[0], 'SIGKILL');
  await editor.notification('The run was stopped from outside').waitFor();
  await expectNothingLeft(editor);
  await openQuiz(editor, 'after');
  expect((await rowOf(await classify(editor), 'Ana'))[0]).toBe('mastered');
});

test('two runs go side by side, and a repeated one joins the first', async ({ editor }) => {
  const progress = await startLongRun(editor, 'twice');
  const first = runs(editor);
  await startSampling(editor, 'twice');
  await openQuiz(editor, 'meanwhile');
  expect((await rowOf(await classify(editor), 'Ana'))[0]).toBe('mastered');
  expect(runs(editor)).toEqual(first);
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(() => runs(editor)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'files that change during a run leave its result whole, and marked',
  async ({ editor }) => {
    await openLarge(editor, 'changing');
    await editor.command('QMC: Fit Model…');
    await editor.choose('mc-dina');
    await editor.choose('map');
    await editor.notification('Iteration').waitFor();
    // Held still, the run cannot end before the files have changed.
    const [run] = runs(editor);
    process.kill(run, 'SIGSTOP');
    rmSync(editor.path('changing.csv'));
    appendFileSync(editor.path('changing.qmc'), '# Rewritten\n');
    process.kill(run, 'SIGCONT');

    const report = editor.webview();
    await report.locator('header', { hasText: '20,000 students' }).waitFor();
    await report.locator('.out-of-date', { hasText: 'changing.qmc and changing.csv' }).getByRole('button').click();
    await editor.notification('changing.csv').getByRole('button', { name: 'Link Responses' }).waitFor();
    expect(await report.locator('header').innerText()).toContain('20,000 students');
  },
);

test('closing a report ends its rerun', async ({ editor }) => {
  await openQuiz(editor, 'closed');
  await startSampling(editor, 'closed');
  await editor.webview().locator('h1').waitFor();
  await openLarge(editor, 'closed');
  await editor.line('attribute A1');
  await editor.webview().locator('.out-of-date').getByRole('button').click();
  await expect.poll(() => runs(editor)).toHaveLength(1);
  await editor.tab('mc-dina mcmc').click({ button: 'middle' });
  await expectNothingLeft(editor);
});

test('a reload ends the runs, and brings back the report where it was', async ({ editor }) => {
  await openQuiz(editor, 'reloaded');
  await rowOf(await classify(editor), 'Ana');
  await startLongRun(editor, 'interrupted');
  await editor.reload();
  await expect.poll(() => runs(editor)).toEqual([]);
  await editor.tab('mc-npc: reloaded.qmc').click();
  await editor.webview().locator('tbody tr', { hasText: 'Ana' }).waitFor();
  editor.write({ 'reloaded.csv': `${CLASS}Eve,A,A,A,B,B,B\n` });
  await editor.webview().locator('.out-of-date').getByRole('button').click();
  await editor.webview().locator('tbody tr', { hasText: 'Eve' }).waitFor();
  await expect.poll(() => storedResults(editor)).toHaveLength(1);
});

test('an untrusted workspace is classified, but no file outside it is read', async () => {
  const editor = await startEditor({ trusted: false });
  onTestFinished(editor.close);
  await editor.statusBar.getByText('Restricted Mode').waitFor();
  editor.write({ '../outside.csv': CLASS, 'reaching.qmc': quiz('../outside.csv') });
  await editor.open('reaching.qmc');
  await editor.command('QMC: Classify (MC-NPC)');
  await editor.notification('outside.csv').getByRole('button', { name: 'Manage Trust' }).waitFor();
  await openQuiz(editor, 'inside');
  expect((await rowOf(await classify(editor), 'Ana'))[0]).toBe('mastered');
});
