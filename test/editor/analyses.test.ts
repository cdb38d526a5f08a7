import { expect } from 'vitest';
import { qmc } from '../support.js';
import { openQuiz, quiz, rowOf, showPart, simulate, exportAs } from './harness/classes.js';
import { test } from './harness/fixture.js';

async function openSimulated(editor, name: string, students: number) {
  await openQuiz(editor, name);
  simulate(editor, name, students);
}

test('Fit Model offers what suits the test, and its saved result classifies another class', async ({ editor }) => {
  await openSimulated(editor, 'fitted', 300);
  await editor.command('QMC: Fit Model…');
  await editor.picker('Which method?');
  await editor.choices.filter({ hasText: 'mc-dina' }).first().waitFor();
  expect(await editor.choices.filter({ hasText: /ordm|mc-cdt/ }).count()).toBe(0);
  await editor.choose('mc-dina');
  await editor.choose('ml');
  await editor.webview().locator('header', { hasText: 'mc-dina (ml)' }).waitFor();
  await exportAs(editor, 'JSON', 'calibration.json');
  const byCli = JSON.parse(
    qmc(editor.folder, 'fit', 'fitted.qmc', '--method', 'mc-dina', '--estimator', 'ml', '--json').stdout,
  );
  expect(JSON.parse(editor.read('calibration.json'))).toMatchObject({ fit: byCli.fit, examinees: byCli.examinees });

  await editor.tidy();
  await openQuiz(editor, 'next year');
  await editor.command('QMC: Classify with a Saved Calibration…');
  await editor.answer('The saved fit', editor.path('calibration.json'));
  expect((await rowOf(editor.webview(), 'Ben')).slice(0, 2).join()).toMatch(/^mastered.*,not yet/);
});

test('Compare Models ranks the usual ones, or those chosen', async ({ editor }) => {
  await openSimulated(editor, 'compared', 300);
  await editor.command('QMC: Compare Models');
  const ranked = editor.webview().getByRole('table', { name: /^Models of/ });
  await ranked.getByText('mc-s-dina1').waitFor();

  await editor.command('QMC: Compare Chosen Models…');
  await editor.choose('dina');
  await editor.choose('dino');
  await editor.press('Enter');
  await editor.choose('map');
  await expect.poll(() => editor.tab('Comparison').count()).toBe(2);
  await expect.poll(() => ranked.locator('tbody tr').count()).toBe(2);
  await ranked.getByText('dino').waitFor();
});

test('a Bayesian fit shows its verdict and plots, and exports its draws', async ({ editor }) => {
  await openSimulated(editor, 'sampled', 300);
  await editor.command('QMC: Fit Model…');
  await editor.choose('mc-s-dina1');
  await editor.choose('mcmc');
  const report = editor.webview();
  await showPart(report, 'Convergence');
  await report
    .getByRole('img', { name: /^Trace of/ })
    .first()
    .waitFor();
  expect(await report.locator('main').innerText()).toMatch(/converged|settled/i);
  await exportAs(editor, 'draws', 'draws.csv');
  expect(editor.read('draws.csv').split('\n')[0]).toContain('.chain');
});

test('review hints mend one fault at a time, go with any other edit, and come back with Undo', async ({ editor }) => {
  const sound = quiz('reviewed.csv', 6);
  editor.write({ 'reviewed.qmc': sound });
  simulate(editor, 'reviewed', 2000);
  const miskey = (text: string) => text.replace(' *A add "one"\n  B - "two"', '  A - "one"\n *B add "two"');
  editor.write({ 'reviewed.qmc': miskey(miskey(sound)) });
  await editor.open('reviewed.qmc');
  await editor.command('QMC: Review Q-matrix Against Responses');
  const hints = editor.page.locator('.squiggly-hint');
  await expect.poll(() => hints.count()).toBe(2);
  await expect.poll(() => editor.line('"one"')).toContain('key?');

  await editor.goTo(6);
  await editor.type('#');
  await expect.poll(() => hints.count()).toBe(0);
  await editor.press('ControlOrMeta+z');
  await expect.poll(() => hints.count()).toBe(2);

  await editor.goTo(8, 3);
  await editor.quickFix(/key/);
  await expect.poll(() => hints.count()).toBe(1);
  await editor
    .webview()
    .getByRole('button', { name: /Apply all/ })
    .click();
  await expect.poll(() => hints.count()).toBe(0);
  await editor.command('File: Save');
  await expect.poll(() => editor.read('reviewed.qmc').replaceAll(/ +/g, ' ')).toBe(sound.replaceAll(/ +/g, ' '));
});

test('a study states its size and shows its cells; an error in its file is shown with its place', async ({
  editor,
}) => {
  const study = 'study: 1\ntest: studied.qmc\nexaminees: [20, 40]\nmethods: [mc-npc, npc]\nreplications: 5\n';
  editor.write({ 'studied.qmc': quiz(), 'small.yaml': study, 'wrong.yaml': study.replace('npc]', 'nonsense]') });
  await editor.command('QMC: Run Simulation Study…');
  await editor.picker('Which study?');
  await editor.input.fill('small.yaml');
  await editor.choose('small.yaml');
  await editor.notification('replications').waitFor();
  await editor.webview().getByRole('table').getByText('mc-npc').first().waitFor();

  await editor.open('wrong.yaml');
  await editor.command('QMC: Run Simulation Study…');
  expect(await editor.notification('wrong.yaml:4').innerText()).toContain('A method must be');
});
