import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { qmc } from '../../support.js';

const adding = (n: number) => `item Q${n} "Add ${n}"\n *A add "one"\n  B - "two"\n  C - "three"\n`;
const carrying = (n: number) =>
  `item Q${n} "Carry ${n}"\n  A add "one"\n *B add carry "two"\n  C carry "three"\n  D - "four"\n`;

/** A complete test, with `each` items of either kind. Its `responses` line is line 3, and item Q1 is on line 7. */
export const quiz = (responses?: string, each = 3) => `qmc 1
title "Sums"
${responses ? `responses "${responses}"` : ''}
attribute add
attribute carry

${Array.from({ length: 2 * each }, (_, j) => (j < each ? adding : carrying)(j + 1)).join('\n')}`;

/** Ana has both attributes, Ben adds, Çelik carries, and Dee has neither. */
export const CLASS = `id,Q1,Q2,Q3,Q4,Q5,Q6
Ana,A,A,A,B,B,B
Ben,A,A,A,A,A,A
Çelik,B,C,B,C,C,C
Dee,C,B,B,D,D,D
`;

/** Opens NAME.qmc, which links NAME.csv. */
export async function openQuiz(editor, name: string, responses = CLASS) {
  editor.write({ [`${name}.qmc`]: quiz(`${name}.csv`), [`${name}.csv`]: responses });
  await editor.open(`${name}.qmc`);
}

export function simulate(editor, name: string, students: number) {
  const run = qmc(
    editor.folder,
    'simulate',
    `${name}.qmc`,
    '--examinees',
    `${students}`,
    '--out',
    `${name}.csv`,
    '--force',
  );
  expect(run.status, run.stderr).toBe(0);
}

export async function classify(editor) {
  await editor.command('QMC: Classify (MC-NPC)');
  await editor.webview().locator('h1').waitFor();
  return editor.webview();
}

export async function exportAs(editor, choice: string, name: string) {
  await editor.webview().locator('summary', { hasText: 'Export' }).click();
  await editor.webview().getByRole('button', { name: choice }).click();
  await editor.answer('Export the result', editor.path(name));
  await editor.notification(`Wrote ${name}`).waitFor();
}

export const showPart = (report, name: string) => report.locator('nav').getByText(name, { exact: true }).click();

/** The cells of a student's row in the report. */
export async function rowOf(report, student: string) {
  await showPart(report, 'Students');
  const row = report.locator('tbody tr', { hasText: student });
  await row.waitFor();
  return (await row.locator('td').allInnerTexts()).map((cell) =>
    cell
      .replace(/[^\p{L}\d ]/gu, '')
      .trim()
      .toLowerCase(),
  );
}

/** The results that the extension holds in its storage, whole or not. */
export const storedResults = (editor) =>
  readdirSync(join(editor.profile, 'data', 'User'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    /qmc\.qmc[/\\]results[/\\][^/\\]+$/.test(path),
  );
