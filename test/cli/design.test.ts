import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, qmc } from '../support.js';

const TEST = `\uFEFFresponses "class.csv"
attribute subtract
attribute borrow
attribute simplify
item Q1 # keep me
 *A subtract borrow "25"
  B -               "35"
  C -               "79"
item Q2
 *A subtract
  B -
  C -
`.replaceAll('\n', '\r\n');
const files = { 't.qmc': TEST, 'class.csv': 'id,Q1,Q2\n1,A,B\n' };

test('forecast prints the same JSON on any number of threads, and a table for people', () => {
  const folder = folderWith(files);
  const [one, two] = ['1', '2'].map((threads) => qmc(folder, 'forecast', 't.qmc', '--json', '--threads', threads));
  expect(two.stdout).toBe(one.stdout);
  const { accuracy, attributes } = JSON.parse(one.stdout);
  expect(Object.keys(accuracy)).toEqual(['mc-npc', 'npc', 'best']);
  expect(attributes[2]).toMatchObject({ name: 'simplify', accuracy: expect.closeTo(0.5, 1) });
  const { stdout, stderr } = qmc(folder, 'forecast', 't.qmc');
  expect(stdout).toMatch(new RegExp(`Whole profile +${(100 * accuracy['mc-npc']).toFixed(1)}%`));
  expect(stderr).toContain('only 3 of its 8 profiles');
});

test.each([
  [['t.qmc', '--hit-rate', '82'], 2, 'such as 0.82'],
  [['t.qmc', '--hit-rate', 'high'], 2, '--hit-rate'],
  [['empty.qmc'], 1, 'nothing to forecast'],
  [['broken.qmc'], 1, 'broken.qmc:3:'],
  [['wide.qmc'], 1, 'the limit'],
])('forecast %j is refused', (args, code, words) => {
  const wide = `${Array.from({ length: 20 }, (_, k) => `attribute a${k}\n`).join('')}item Q\n *A a0\n  B -\n`;
  const broken = 'attribute a\nitem Q\n *A b\n  B -\n';
  const folder = folderWith({ ...files, 'empty.qmc': 'attribute a\n', 'broken.qmc': broken, 'wide.qmc': wide });
  expect(qmc(folder, 'forecast', ...args)).toEqual({
    status: code,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('repair changes the file only with --write, which leaves it complete and without a warning', () => {
  const folder = folderWith(files);
  const read = () => readFileSync(join(folder, 't.qmc'), 'utf8');
  expect(JSON.parse(qmc(folder, 'repair', 't.qmc', '--json').stdout)).toMatchObject({
    profiles: 8,
    distinct: 3,
    steps: [
      { kind: 'code', item: 'Q1', option: 'B' },
      { kind: 'add', item: 'Q3', distinct: 8 },
    ],
  });
  expect(read()).toBe(TEST);
  expect(qmc(folder, 'repair', 't.qmc', '--write').stderr).toContain('turns their lines into comments');
  expect(read()).toContain(`\uFEFF# Given before the repair: ${TEST.slice(1, TEST.indexOf('  B -'))}`);
  expect(read()).not.toMatch(/[^\r]\n/);
  expect(qmc(folder, 'check', 't.qmc', '--strict').status).toBe(0);
  const repaired = read();
  expect(qmc(folder, 'repair', 't.qmc', '--write').stdout).toContain('The test is complete');
  expect(read()).toBe(repaired);
});

test('repair does not rewrite a file whose letters it could not read', () => {
  const folder = folderWith();
  const bytes = Buffer.from('attribute a "caf\xe9"\n', 'latin1');
  writeFileSync(join(folder, 't.qmc'), bytes);
  expect(qmc(folder, 'repair', 't.qmc', '--write').status).toBe(1);
  expect(readFileSync(join(folder, 't.qmc'))).toEqual(bytes);
});
