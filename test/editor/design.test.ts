import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { test } from './harness/fixture.js';

const TEST = `title "Take away"
text markdown
attribute subtract
attribute borrow requires subtract
attribute simplify

item Q1 "What is $\\frac{1}{2} - \\frac{1}{4}$? ![a bar](bar.svg)"
 *A subtract simplify "1/4"  # keep me
  B -                 "2/8"
  C -                 "0"
  D -                 "1"

item Q2 "Is <b>this</b> bold?"
  A subtract "35"
 *B borrow   "25"
  C -        "79"
`;
const BAR = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="10"><rect width="40" height="10"/></svg>';
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

async function showDesign(editor, name, text = TEST) {
  editor.write({ [name]: text, 'bar.svg': BAR });
  await editor.open(name);
  await editor.command('QMC: Show Design');
  const view = editor.webview();
  await view.getByRole('grid').waitFor();
  const cell = (label, checked?) => view.getByRole('checkbox', { name: label, exact: true, checked });
  const tab = (title) => view.getByRole('tab', { name: title });
  async function saved() {
    await editor.command('File: Save All');
    await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });
    return editor.read(name);
  }
  return { view, cell, tab, saved };
}

test('a click or a key in the grid changes one vector, and Undo takes it back', async ({ editor }) => {
  const { view, cell, tab, saved } = await showDesign(editor, 'grid.qmc');
  await tab('Gaps').getByText('5 of 6 profiles').waitFor();
  await cell('Q1 B has simplify').click();
  await cell('Q1 B has simplify', true).waitFor();
  await tab('Gaps').getByText('none').waitFor();
  await view.getByText('Picking B on Q1 points to a student who has simplify but not subtract.').waitFor();

  for (const key of ['ArrowDown', 'ArrowLeft', 'Space']) await editor.press(key);
  await cell('Q1 C has borrow', true).waitFor();
  await cell('Q1 C has subtract', true).waitFor();
  await view.locator('.mark').first().waitFor();
  await editor.press('ControlOrMeta+z');
  await cell('Q1 C has borrow', false).waitFor();
  await view.locator('.mark').waitFor({ state: 'detached' });
  await cell('Q1 C has borrow').and(view.locator(':focus')).waitFor();
  await editor.press('Space');
  await cell('Q1 C has borrow', true).waitFor();
  await editor.press('ControlOrMeta+z');
  await cell('Q1 C has borrow', false).waitFor();
  expect(await saved()).toBe(TEST.replace('B -                 "2/8"', 'B simplify          "2/8"'));

  await view.getByRole('button', { name: 'Q1', exact: true }).click();
  await editor.statusBar.getByText('Ln 7, Col 6').waitFor();
  await editor.press('ControlOrMeta+z');
  await cell('Q1 B has simplify', false).waitFor();
  expect(await saved()).toBe(TEST);
});

test('the grid follows the cursor, and stays through a half-typed line', async ({ editor }) => {
  const { view, cell, tab } = await showDesign(editor, 'typing.qmc');
  await editor.goTo(14);
  await expect.poll(() => view.locator('tr[aria-current]').innerText()).toContain('35');
  await editor.goTo(16, 99);
  await editor.press('Enter');
  await editor.type('D simplx');
  await view.getByRole('button', { name: /^Line 17: / }).waitFor();
  await cell('Q1 B has simplify').click();
  await cell('Q1 B has simplify', true).waitFor();
  await tab('Forecast').click();
  await view.getByText('This leaves out Q2, which has an error.').waitFor();
  await view.getByText('Students whose whole profile will be right').waitFor();
});

test('a long test opens at the item under the cursor', async ({ editor }) => {
  const items = Array.from({ length: 500 }, (_, j) => `item L${j + 1}\n *A add\n  B -\n`);
  const { view, cell } = await showDesign(editor, 'long.qmc', `attribute add\n${items.join('')}`);
  await editor.goTo(1 + 3 * 321);
  await cell('L321 B has add').waitFor();
  expect(await view.locator('tr[aria-current]').getByRole('checkbox').last().getAttribute('aria-label')).toBe(
    'L321 B has add',
  );
});

test('stems show their maths and figures, and markup stays text', async ({ editor }) => {
  const { view } = await showDesign(editor, 'stems.qmc');
  await view.getByText('Is <b>this</b> bold?').waitFor();
  expect(await view.locator('mfrac').count()).toBe(2);
  await expect.poll(() => view.getByAltText('a bar').evaluate((image) => image.naturalWidth)).toBe(40);
});

test('Repair shows what each step gains, and is one edit', async ({ editor }) => {
  const flawed = TEST.replace('A subtract "35"', 'A -        "35"');
  const { tab, saved } = await showDesign(editor, 'repair.qmc', flawed);
  await editor.command('QMC: Repair Incomplete Test…');
  await editor.choices.filter({ hasText: 'someone who has simplify but not subtract' }).waitFor();
  expect(await editor.choices.allInnerTexts()).toEqual([expect.stringContaining('+1'), expect.stringContaining('+1')]);
  await editor.input.press('Enter');
  await tab('Gaps').getByText('none').waitFor();
  expect((await saved()).match(/# TODO Rewrite as a wrong answer/g)).toHaveLength(2);
  await editor.open('repair.qmc');
  await editor.press('ControlOrMeta+z');
  await tab('Gaps').getByText('4 of 6 profiles').waitFor();
  expect(await saved()).toBe(flawed);
});

test('the view repairs the test and adds the next item', async ({ editor }) => {
  const { view, tab, saved } = await showDesign(editor, 'buttons.qmc');
  await tab('Gaps').click();
  await view.getByText('simplify shows only in students who also have subtract.').waitFor();
  await view.getByRole('button', { name: 'Apply to the Test' }).click();
  await view.getByText('No gaps').waitFor();
  await tab('Forecast').click();
  await view.getByRole('button', { name: /^Add/ }).first().click();
  await tab('Items').getByText('3 items').waitFor();
  expect(await saved()).toMatch(/# TODO Write a question that needs .*\n(#.*\n)*item Q3\n/);
});

test('the view comes back after a reload, on its tab', async ({ editor }) => {
  const { view, tab, cell } = await showDesign(editor, 'reload.qmc');
  await tab('Coverage').click();
  await view.getByText('after subtract').waitFor();
  await editor.reload();
  await view.getByText('after subtract').waitFor();
  await tab('Items').click();
  await cell('Q2 C has simplify').click();
  await cell('Q2 C has simplify', true).waitFor();
  expect(await editor.tab('Design: reload.qmc').count()).toBe(1);
});

test('every tab passes axe-core in light, dark and high contrast', async ({ editor }) => {
  const { view, tab } = await showDesign(
    editor,
    'axe.qmc',
    TEST.replace('C -        "79"', 'C simplify "79"\n  D - "1"').replace('A subtract "35"', 'A - "35"'),
  );
  await tab('Forecast').getByText('% right').waitFor();
  await view.locator('.mark').first().waitFor();
  const body = view.locator('body');
  await body.evaluate(AXE);
  for (const theme of ['contrast', 'dark', 'light']) {
    await editor.theme(theme);
    for (const title of ['Items', 'Coverage', 'Gaps', 'Forecast']) {
      await tab(title).click();
      const { violations } = await body.evaluate(() => globalThis.axe.run(document));
      expect(violations.map(({ id, nodes }) => `${theme}, ${title}: ${id} at ${nodes[0].html}`)).toEqual([]);
    }
  }
});
