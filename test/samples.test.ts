import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../server/engine/language/diagnose.js';
import { folderWith, qmc } from './support.js';

const read = (name) => readFileSync(`samples/${name}`, 'utf8');
const samples = readdirSync('samples').filter((name) => name.endsWith('.qmc'));
const codesIn = (folder, name) =>
  JSON.parse(qmc(folder, 'check', name, '--json').stdout)[0].diagnostics.map(({ code }) => code);
/** The arguments of the command that a sample's comments give. */
const call = (name, command) => new RegExp(`^#.*qmc (${command} .*)`, 'm').exec(read(name))?.[1].split(' ');

describe.each(samples)('%s', (name) => {
  const responses = name.replace('.qmc', '.csv');

  test('has the responses that its command simulates', () => {
    const folder = folderWith({ [name]: read(name) });
    expect(qmc(folder, ...call(name, 'simulate')).status).toBe(0);
    expect(readFileSync(`${folder}/${responses}`, 'utf8') === read(responses), 'Run that command with --force').toBe(
      true,
    );
  });

  test('classifies every student', () => {
    const { stdout, stderr } = qmc('samples', ...(call(name, 'fit') ?? ['fit', name]), '--json');
    expect(stderr).not.toContain('error');
    const { examinees, fit } = JSON.parse(stdout);
    expect(examinees.filter(({ profile }) => profile)).toHaveLength(read(responses).trim().split('\n').length - 1);
    expect(fit?.converged).not.toBe(false);
  });

  test.skipIf(name === 'flawed.qmc')('has no fault', () => expect(codesIn('samples', name)).toEqual([]));
});

test('flawed.qmc shows and explains every warning and information', () => {
  const text = read('flawed.qmc');
  const mended = text.replace(/^attribute order.*/m, '$& requires add multiply').replace(/^attribute estimate.*/m, '');
  const shown = codesIn('samples', 'flawed.qmc');
  const afterMending = codesIn(folderWith({ 't.qmc': mended }), 't.qmc');
  // bits-shifted comes of an edit, so no saved file shows it.
  const expected = RULES.filter(({ code, severity }) => severity !== 'error' && code !== 'bits-shifted').map(
    ({ code }) => code,
  );
  expect(new Set([...shown, 'keys-incomplete'])).toEqual(new Set(expected));
  expect(afterMending).toContain('keys-incomplete');
  expect(expected.filter((code) => !text.includes(`# ${code}: `))).toEqual([]);
});

test('each key of fractions.qmc is the right amount in lowest terms, and no other option is', () => {
  const amount = (written) =>
    written.split(' ').reduce(
      (sum, part) =>
        sum +
        part
          .split('/')
          .map(Number)
          .reduce((above, below) => above / below),
      0,
    );
  const divisor = (a, b) => (b ? divisor(b, a % b) : a);
  const isLowest = (written) => divisor(...(/(\d+)\/(\d+)/.exec(written)?.slice(1).map(Number) ?? [1, 1])) === 1;
  const items = read('fractions.qmc')
    .split(/^item \w+ /m)
    .slice(1);
  expect(items).toHaveLength(20);
  for (const item of items) {
    const [stem, ...options] = item.trim().split('\n');
    const [from, taken = 0] = stem.match(/(\d+ )?\d+\/\d+|\d+/g).map(amount);
    for (const option of options) {
      const written = /"(.*?)"/.exec(option)[1];
      expect(Math.abs(amount(written) - (from - taken)) < 1e-9 && isLowest(written), stem + option).toBe(
        option.startsWith(' *'),
      );
    }
  }
});
