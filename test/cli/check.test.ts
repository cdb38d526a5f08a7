import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, qmc } from '../support.js';

const TEST = 'attribute subtract\nattribute borrow\n\nitem F1\n  A subtract\n  B -\n *C subtract borrow\n';

test('check gives levels and completeness, and fails on warnings only when strict', () => {
  const folder = folderWith({ 't.qmc': TEST });
  const { status, stdout } = qmc(folder, 'check', 't.qmc', '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([
    {
      path: 't.qmc',
      attributes: ['subtract', 'borrow'],
      items: [{ id: 'F1', levels: { A: 1, B: 0, C: 2 } }],
      completeness: { complete: false, profiles: 4, distinct: 3, confounded: [['00', '01']] },
    },
  ]);
  expect(qmc(folder, 'check', 't.qmc', '--strict')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('t.qmc:2:11: warning: '),
  });
});

test('check judges linked files, even while the key is uncoded, and goes on past a missing test', () => {
  const text = 'responses "none.csv"\nresponses "a.csv"\nitem F1\n *A -\n  B -\n';
  const { status, stdout } = qmc(
    folderWith({ 't.qmc': text, 'a.csv': 'id,F1\nx,A\ny,Z\n' }),
    'check',
    'no.qmc',
    't.qmc',
    '--json',
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { path: 'no.qmc', diagnostics: [{ code: 'unreadable', severity: 'error' }] },
    {
      diagnostics: [
        { code: 'responses-unreadable', line: 1 },
        { code: 'responses-mismatch', line: 2, message: expect.stringContaining('a.csv:3') },
        { code: 'uncoded-key', item: 'F1' },
      ],
    },
  ]);
});

test('--fix and format keep the byte order mark and the line ends, and never rewrite what is not UTF-8', () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const latin = Buffer.from('title   "Café"\n', 'latin1');
  const folder = folderWith({ 't.qmc': saved(TEST.replace('  A subtract', 'A   subtrct')), 'latin.qmc': latin });
  expect(qmc(folder, 'check', 't.qmc', '--fix')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('t.qmc:5: Fixed'),
  });
  expect(qmc(folder, 'format', 't.qmc', '--check').status).toBe(1);
  expect(qmc(folder, 'format', 'latin.qmc', 't.qmc')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('UTF-8'),
  });
  expect(readFileSync(join(folder, 't.qmc'), 'utf8')).toBe(saved(TEST));
  expect(readFileSync(join(folder, 'latin.qmc'))).toEqual(latin);
  expect(qmc(folder, 'format', 't.qmc', '--check').status).toBe(0);
});
