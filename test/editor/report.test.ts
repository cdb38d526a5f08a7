// The exported report in a browser. The webview runs the same page.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { FILES } from '../report/school.js';
import { folderWith, qmc } from '../support.js';
import { startChromium } from './harness/chromium.mjs';
import { showPart } from './harness/classes.js';

let browser;
beforeAll(async () => void (browser = await startChromium()));
afterAll(() => browser.close());

const sample = (name: string) => resolve('samples', name);

/** Runs a command, and opens its report. Any request, dialog or error in the page fails the test. */
async function report(args: string[], folder = folderWith(FILES)) {
  expect(qmc(folder, ...args, '--out', 'report.html')).toMatchObject({ status: 0 });
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const troubles: string[] = [];
  const address = pathToFileURL(join(folder, 'report.html')).href;
  page.on('request', (request) => request.isNavigationRequest() || troubles.push(request.url()));
  page.on('dialog', (dialog) => troubles.push(dialog.message()));
  page.on('pageerror', (error) => troubles.push(String(error)));
  page.on('console', (message) => troubles.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(address);
  return page;
}

const rows = (page) => page.locator('tbody tr[aria-rowindex] th bdi').allInnerTexts();
const openRow = (page, position = 0) => page.locator('.scroller tbody th button').nth(position).click();

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  await page.evaluate(() =>
    document.querySelectorAll<HTMLDetailsElement>('main details').forEach((fold) => (fold.open = true)),
  );
  for (const [colorScheme, width] of [
    ['dark', 480],
    ['light', 1200],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate('axe.run({ preload: false, resultTypes: ["violations"] })');
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
    expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  }
  expect(await page.locator('body > div').first().innerText()).not.toMatch(/NaN|undefined|\[object|cannot be shown/);
}

test.each([
  ['a class with awkward names', ['test.qmc']],
  ['maths and groups', [sample('geometry.qmc'), '--method', 'mc-dina']],
  ['scales', [sample('questionnaire.qmc')]],
  [
    'a sampled testlet model',
    [sample('reading.qmc'), '--method', 'mc-cdt', '--estimator', 'mcmc', '--iterations', '60'],
  ],
])('every page of a fit passes axe, light and dark, wide and narrow: %s', async (_, args) => {
  const page = await report(['fit', ...args]);
  for (const part of await page.locator('nav button').allInnerTexts()) {
    await showPart(page, part);
    await expectAccessible(page);
    if (part !== 'Students' && part !== 'Items') continue;
    await openRow(page, 1);
    await expectAccessible(page);
  }
});

test('the comparison names its choice, and ranks different data apart', async () => {
  const page = await report(['compare', sample('reading.qmc'), '--methods', 'mc-npc,mc-s-dina1,dina']);
  expect(await page.locator('.note').first().innerText()).toContain('Use mc-s-dina1');
  expect(await page.getByRole('table', { name: 'right and wrong' }).locator('tbody th').allInnerTexts()).toEqual([
    'dina',
  ]);
  await expectAccessible(page);
});

test('the review shows a wrong key with its evidence', async () => {
  const miskeyed = readFileSync(sample('fractions.qmc'), 'utf8')
    .replace('A - "7/7"', '*A subtract "7/7"')
    .replace('*B subtract "3/7"', 'B - "3/7"');
  const folder = folderWith({ 'test.qmc': miskeyed });
  qmc(folder, 'simulate', sample('fractions.qmc'), '--examinees', '500', '--out', 'fractions.csv');
  const page = await report(['review', 'test.qmc'], folder);
  expect(await page.locator('.suggestion h3').allInnerTexts()).toContain('F1 · Key: A → B');
  await expectAccessible(page);
});

test('a study has a plot and a table for each measure', async () => {
  const study = `study: 1\ntest: test.qmc\nexaminees: [20, 50]\nhit-rate: [0.7, 0.9]\nreplications: 3\nmethods: [mc-npc, mc-dina]\n`;
  const page = await report(['study', 'study.yaml'], folderWith({ ...FILES, 'study.yaml': study }));
  expect(await page.locator('svg.chart').count()).toBe(2);
  const before = await page.locator('tbody tr').allInnerTexts();
  expect(before).toHaveLength(4);
  await expectAccessible(page);
  await page.getByLabel('Measure').selectOption('Attribute accuracy');
  await expect.poll(() => page.locator('tbody tr').allInnerTexts()).not.toEqual(before);
});

test('a teacher gets from the advice to a student, and to the evidence', async () => {
  const page = await report(['fit', 'test.qmc']);
  expect(await page.locator('h1').innerText()).toBe('Take <b>away</b> </script><!--');
  await page.locator('.steps li', { hasText: 'Takes the smaller' }).getByRole('button').click();
  await expect.poll(() => rows(page)).toEqual(['محمد']);
  await openRow(page);
  const text = await page.locator('article').innerText();
  expect(text).toContain('Ready to learn next: Borrow from the whole; simplify');
  expect(text).toMatch(/not yet\s+1 of 5 right\s+Chose 2 3\/12 on B1 .* as those do who lack this skill/);
  expect(text).toContain('4 of 5 chances');
  expect(text).toContain('Borrow first.');
  await page.goBack();
  await expect.poll(() => rows(page)).toEqual(['محمد']);
});

test('an incomplete test says which skill cannot be trusted, and for whom', async () => {
  const items = 'item A\n*1 add\n2 -\nitem B\n*1 add carry\n2 -\n';
  const files = {
    't.qmc': `responses "c.csv"\nattribute add\nattribute carry\n${items}`,
    'c.csv': 'id,A,B\nAda,1,1\nBen,2,2\n',
  };
  const page = await report(['fit', 't.qmc'], folderWith(files));
  expect(await page.locator('.note.warn li').innerText()).toMatch(/^carry, for 1 student:\s+Ben$/);
  await page.locator('.note.warn').getByText('Ben').click();
  await page.getByText('This test cannot tell, either way: carry').waitFor();
});

test('occasions stand side by side, and a small group gets no comparison', async () => {
  const file = (answer: string) =>
    `id,class,A,B\n${Array.from({ length: 23 }, (_, i) => `s${i},${['X', 'Y', 'Z'][Math.floor(i / 10)]},${answer},${answer}`).join('\n')}`;
  const links = 'responses "1.csv" group class as "before"\nresponses "2.csv" group class as "after"\n';
  const files = {
    't.qmc': `${links}attribute add\nitem A\n*a add\nb -\nitem B\n*a add\nb -`,
    '1.csv': file('b'),
    '2.csv': file('a'),
  };
  const page = await report(['fit', 't.qmc'], folderWith(files));
  const section = page.locator('section', { hasText: 'side by side' });
  expect(await section.locator('td strong').allInnerTexts()).toEqual(['0%', '100%', '0%', '100%', '0%', '100%']);
  expect(await section.innerText()).toContain('Too few students for a fair comparison: Z, before (3)');
  expect(await page.locator('.steps').count()).toBe(0);
  await page.getByLabel('Group or occasion').selectOption('Z, before');
  await page.locator('.steps').getByText('3 students').waitFor();
});

test('a long list is sorted, searched and walked by keyboard, with few rows drawn', async () => {
  const folder = folderWith(FILES);
  qmc(folder, 'simulate', 'test.qmc', '--examinees', '5000', '--out', 'many.csv');
  const page = await report(['fit', 'test.qmc', '--responses', 'many.csv'], folder);
  await showPart(page, 'Students');
  await page.getByRole('searchbox').focus();
  const focused = () => page.locator(':focus bdi').innerText();
  for (const [key, student] of [
    ['ArrowDown', 's0001'],
    ['End', 's5000'],
    ['ArrowUp', 's4999'],
  ]) {
    await page.keyboard.press(key);
    await expect.poll(focused).toBe(student);
  }
  expect((await rows(page)).length).toBeLessThan(100);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 's4999' }).waitFor();
  await page.getByText('All students').click();
  await expect.poll(focused).toBe('s4999');

  for (let click = 0; click < 2; click++) await page.getByRole('button', { name: 'Student', exact: true }).click();
  await page.getByRole('searchbox').fill('S123');
  await expect.poll(async () => (await rows(page)).join(' ')).toMatch(/^s1239 s1238 .* s1230$/);
});

test('printing gives each student one sheet, with nothing of a classmate on it', async () => {
  const page = await report(['fit', sample('fractions.qmc')]);
  await showPart(page, 'Students');
  const pdf = (await page.pdf({ format: 'Letter' })).toString('latin1');
  expect(pdf.match(/\/Type \/Page\b/g)).toHaveLength(30);

  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  const sheets = await page.locator('#paper > *').allTextContents();
  expect(sheets.map((sheet) => sheet.match(/s\d\d/g))).toEqual(
    Array.from({ length: 30 }, (_, i) => [`s${String(i + 1).padStart(2, '0')}`]),
  );
});
