import { describe, expect, it } from 'vitest';
import { scoreCalibrated } from '../../../../server/engine/estimation/fit-em.js';
import { InputError } from '../../../../server/engine/errors.js';
import { fit as fitText, simulate } from '../../../../server/engine/index.js';
import { parseTest } from '../../../../server/engine/language/parse-test.js';
import { quietly } from '../../../../server/engine/numeric/threads.js';
import { BLANK } from '../../../../server/engine/responses/coded.js';
import { drawn, fitted, mixed, mixedText, MODELS } from './plain.js';

const test = mixed(2);
const data = drawn(test, 'mc-dina', 150, { blanks: 0.1, hitRate: (j) => 0.6 + 0.02 * j });
const stored = (fit) => JSON.parse(JSON.stringify(fit.calibration));
const score = (on, evidence, calibration) => scoreCalibrated(on, evidence, calibration, quietly);
const edited = (from, to) => parseTest(mixedText(2).replace(from, to));

it.each([
  ...MODELS.map((method) => [method, {}]),
  ['ordm', { core: 'dina', profiles: 'independent' }],
  ['mc-dina', { estimator: 'ml', profiles: 'uniform' }],
])('%s %j scores its own class as the fit did, with the items reworded and in another order', (method, more) => {
  const fit = fitted(test, data, method, more);
  const reversed = { ...test, items: test.items.map((item) => ({ ...item, text: 'New' })).reverse() };
  const codes = data.codes.map((_, at) => data.codes[at + data.items - 1 - 2 * (at % data.items)]);
  const scored = score(reversed, { ...data, codes }, stored(fit));
  expect(scored.deviance).toBeCloseTo(fit.deviance, 4);
  expect(scored.classification.profiles).toEqual(fit.classification.profiles);
});

it('names the same profile as the fit did where two are equally probable but for rounding', () => {
  const text = `attribute add
attribute sub
attribute mul requires add
testlet P
scale pts 0 1 2
item Q1\n*A add\nB -\nC -
item Q2\nA -\n*B sub\nC -\nD -
item Q3 in P\nA add\nB -\n*C mul
item Q4 in P\n*A add sub\nB add\nC sub\nD -
item Q5 in P\n*A mul sub\nB mul\nC sub\nD -
item Q6 on pts needs sub
item Q7 on pts needs mul
scale rw 0 1
item Q8 on rw needs add
item Q9 on pts needs sub
item Q10 on pts needs add sub`;
  const { responses } = simulate(text, { examinees: 60, method: 'mc-dina', blanks: 0.6, seed: 7 });
  const first = fitText(text, responses, { method: 'mc-s-dina1', estimator: 'ml', profiles: 'uniform' });
  const again = fitText(text, responses, { calibration: JSON.parse(JSON.stringify(first)) });
  expect(again.examinees.map(({ profile }) => profile)).toEqual(first.examinees.map(({ profile }) => profile));
});

describe('a calibration', () => {
  const fit = fitted(test, data, 'mc-cdt');
  const saved = stored(fit);

  it('gives one student the result that they had in the class', () => {
    const { classification } = score(test, { ...data, examinees: 1 }, saved);
    classification.mastery.forEach((share, k) => expect(share).toBeCloseTo(fit.classification.mastery[k], 5));
  });

  it('survives attributes declared in another order', () => {
    const moved = edited('attribute a\nattribute b requires a', 'attribute b requires a\nattribute a');
    expect(score(moved, data, saved).deviance).toBeCloseTo(fit.deviance, 4);
  });

  it('treats an item that has since been omitted as a blank, and says so', () => {
    const scored = score(
      edited('item W1', 'item W1 omit'),
      { ...data, items: 15, codes: data.codes.filter((_, at) => at % 16 < 15) },
      saved,
    );
    const blanked = score(test, { ...data, codes: data.codes.map((code, at) => (at % 16 < 15 ? code : BLANK)) }, saved);
    expect(scored.deviance).toBeCloseTo(blanked.deviance, 6);
    expect(scored.warnings).toEqual([expect.stringContaining('W1')]);
  });

  it.each([
    ['a vector', 'A -\nB c\nC a', 'A b\nB c\nC a', /coding of R0 has changed/],
    ['a key', '*A a\nB -', 'A -\n*B a', /coding of P0 has changed/],
    ['a scale', 'marks 0 1 2 3', 'marks 3 2 1 0', /coding of T0, W0, T1 and W1 has changed/],
    ['a testlet', 'item Q1 in story', 'item Q1', /coding of Q1 has changed/],
    ['an id', 'item U0', 'item New', /New was not calibrated/],
    ['a prerequisite', ' requires a', '', /prerequisites differ in b; the coding of Q0/],
  ])('is refused after a change to %s', (_, from, to, message) => {
    expect(() => score(edited(from, to), data, saved)).toThrow(message);
  });

  it('is refused when it is from a later release, or missing', () => {
    expect(() => score(test, data, { ...saved, format: 2 })).toThrow(/format 2.*Update/);
    expect(() => score(test, data, undefined)).toThrow(/holds no calibration/);
  });

  it('is refused, never misread, when any part of it is damaged', () => {
    const damaged = [
      ...['format', 'method', 'profiles', 'attributes', 'items', 'parameters', 'shares'].flatMap((field) =>
        [undefined, null, 'x', [], [null], [{}]].map((value) => ({ ...saved, [field]: value })),
      ),
      { ...saved, shares: saved.shares.map((share) => 2 * share) },
      { ...saved, parameters: saved.parameters.slice(1) },
      { ...saved, parameters: saved.parameters.map((parameter) => ({ ...parameter, estimate: -1 })) },
    ];
    for (const calibration of damaged) expect(() => score(test, data, calibration)).toThrow(InputError);
  });

  it('of format 1 opens forever', () => {
    const options = [
      { label: 'A', key: true, has: ['a'], level: 1 },
      { label: 'B', key: false, has: [], level: 0 },
    ];
    const calibration = {
      format: 1,
      method: 'dina',
      profiles: 'free',
      attributes: [{ name: 'a', requires: [] }],
      items: [{ id: 'I', options }],
      parameters: [
        { name: 'guess', item: 'I', estimate: 0.2 },
        { name: 'slip', item: 'I', estimate: 0.1 },
      ],
      shares: [0.75, 0.25],
    };
    const right = { examinees: 1, items: 1, codes: Uint8Array.of(1) };
    const { classification } = score(parseTest('attribute a\nitem I\nB -\n*A a'), right, calibration);
    expect(classification.mastery[0]).toBeCloseTo((0.25 * 0.9) / (0.25 * 0.9 + 0.75 * 0.2), 6);
  });
});
