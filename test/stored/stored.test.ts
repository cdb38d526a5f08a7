// What users stored with a release must open in every later one. The files beside this are never regenerated.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { check, fit, parseSaved, study } from '../../server/engine/index.js';
import { folderWith, qmc } from '../support.js';

const folder = resolve('test/stored/format-1');
const read = (name) => readFileSync(join(folder, name), 'utf8');
const outcomes = ({ examinees }) => examinees.map(({ id, answers, profile, tied }) => [id, answers, profile, tied]);

it('a stored test has no errors, and classifies as it did', () => {
  expect(check(read('test.qmc')).diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const result = fit(read('test.qmc'), read('class.csv'), { method: 'mc-npc' });
  expect(outcomes(result)).toEqual(outcomes(JSON.parse(read('mc-npc.json'))));
});

it('a stored calibration classifies as its fit did', () => {
  const calibration = parseSaved(read('mc-cdt.json'));
  expect(outcomes(fit(read('test.qmc'), read('class.csv'), { calibration }))).toEqual(outcomes(calibration));
});

it('a stored study file runs', () => {
  expect(study(read('study.yaml'), { 'test.qmc': read('test.qmc') }).cells).toHaveLength(4);
});

it.each(readdirSync(folder).filter((name) => name.endsWith('.json')))('%s opens whole', (name) => {
  const scratch = folderWith();
  expect(qmc(scratch, 'report', join(folder, name), '--out', 'again.json').status).toBe(0);
  expect(JSON.parse(readFileSync(join(scratch, 'again.json'), 'utf8'))).toMatchObject(JSON.parse(read(name)));
});
