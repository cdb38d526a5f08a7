import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { nextItemEdits } from '../../../server/engine/design/edits.js';
import { forecast } from '../../../server/engine/design/forecast.js';
import { classifyNearest } from '../../../server/engine/estimation/nearest.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { hitRateModel } from '../../../server/engine/simulation/hit-rate.js';
import { randomDesign, textOf } from './plain.mjs';

/** Accuracy without simulation: every response pattern, weighed by its probability. */
function exactly(text, hitRate = 0.82) {
  const parsed = parseTest(text);
  const { items, profiles } = hitRateModel(parsed, hitRate);
  const rows = items.reduce((all, { outcomes }) => all.flatMap((row) => outcomes.map((m) => [...row, m])), [[]]);
  const matrix = { examinees: rows.length, items: items.length, codes: Uint8Array.from(rows.flat()) };
  const chance = (row, profile) =>
    items.reduce((p, item, j) => p * item.probabilities[item.groupOf(profile) * item.outcomes.length + row[j]], 1);
  const total = (each) => rows.reduce((sum, row, i) => sum + each(row, i), 0) / profiles.length;
  const nearest = (method) => {
    const named = classifyNearest(parsed, matrix, method).profiles;
    return total((row, i) => chance(row, named[i]));
  };
  const holding = (row, has) =>
    [...profiles].filter((profile) => (profile & 1) === has).reduce((sum, profile) => sum + chance(row, profile), 0);
  return {
    'mc-npc': nearest('mc-npc'),
    npc: nearest('npc'),
    best: total((row) => Math.max(...Array.from(profiles, (profile) => chance(row, profile)))),
    firstAtBest: total((row) => Math.max(holding(row, 0), holding(row, 1))),
  };
}

const expectNear = (simulated, exact, se) => expect(Math.abs(simulated - exact)).toBeLessThanOrEqual(4 * se + 1e-4);

test("de la Torre's test is forecast as published", () => {
  const { accuracy, se } = forecast(parseTest(readFileSync('samples/studies/de-la-torre.qmc', 'utf8')));
  for (const [classifier, share] of Object.entries({ 'mc-npc': 0.878, npc: 0.721, best: 0.908 }))
    expect(Math.abs(accuracy[classifier] - share)).toBeLessThan(0.01);
  expect(se).toBeLessThan(0.003);
});

const MIXED = `attribute a
attribute b requires a
attribute c
scale often never seldom usually
item Q1\n *A b c\n  B b\n  C a\n  D -
item Q2\n *A a c\n  B c\n  C c\n  D -
item Q3 omit\n *A b\n  B -
item Q4\n *A a\n *B a\n  C a c\n  D -
item Q5\n *A b\n  B a
item S1 on often needs c
`;

describe.each([
  ['prerequisites, shared vectors, two keys, a scale and an omitted item', MIXED],
  ['an incomplete test', textOf(randomDesign(3, { K: 4, J: 4 }))],
  ['distractors outside their keys', textOf(randomDesign(5, { K: 3, J: 5, loose: 0.5, coded: 0.7 }))],
])('against exact enumeration, with %s', (_, text) => {
  const result = forecast(parseTest(text));
  const exact = exactly(text);

  test('the shares agree', () => {
    for (const classifier of ['mc-npc', 'npc', 'best'])
      expectNear(result.accuracy[classifier], exact[classifier], result.se);
    expectNear(result.attributes[0].best, exact.firstAtBest, result.se);
  });

  test('a contribution is what the test loses without the item or the coding', () => {
    for (const { id, gain, se, distractors } of result.items) {
      expectNear(gain, exact['mc-npc'] - exactly(text.replace(`item ${id}`, '$& omit'))['mc-npc'], se);
      for (const distractor of distractors) {
        const uncoded = text.replace(new RegExp(`(item ${id}\\n[^]*?  ${distractor.label}) .*`), '$1 -');
        expectNear(distractor.gain, exact['mc-npc'] - exactly(uncoded)['mc-npc'], distractor.se);
        expect(distractor.se).toBeLessThan(0.003);
      }
    }
  });

  test('a suggested item gains what it says', () => {
    expect(result.next.length).toBeGreaterThan(0);
    for (const next of result.next) {
      const longer = applyEdits(text, nextItemEdits(analyse(text), next));
      expectNear(next.gain, exactly(longer)['mc-npc'] - exact['mc-npc'], next.se);
    }
  });
});

test('distractors that add nothing are pointed out, with the reason', () => {
  const { items } = forecast(parseTest(MIXED));
  const reasons = items.flatMap(({ id, distractors }) => distractors.map((one) => [id + one.label, one.addsNothing]));
  expect(Object.fromEntries(reasons)).toMatchObject({
    Q1C: undefined,
    Q2C: 'Option B draws the same students.',
    Q4C: 'Whoever has its attributes can answer correctly.',
  });
  expect(items.map(({ id }) => id)).not.toContain('Q3');
});

test('confusions are exact, and an attribute that nothing measures is a toss-up and the next thing to test', () => {
  const text = 'attribute a\nattribute b\nscale s 0 1\nitem 1 on s needs a\nitem 2 on s needs a\nitem 3 on s needs a';
  const { confusions, next, warnings } = forecast(parseTest(text), { hitRate: 0.9 });
  expect(confusions).toMatchObject([
    { attribute: 'b', profiles: ['00', '01'], rate: 0.5, items: 0, alike: 1 },
    { attribute: 'a', profiles: ['00', '10'], rate: expect.closeTo(0.1 ** 3 + 3 * 0.9 * 0.1 ** 2, 10), items: 3 },
  ]);
  expect(next[0].vector).toBe('01');
  expect(warnings).toEqual([expect.stringContaining('only 2 of its 4 profiles')]);
});

test('a hit rate of 1 is no trouble, and a seed fixes the result', () => {
  const perfect = forecast(parseTest('attribute a\nscale s 0 1\nitem 1 on s needs a'), { hitRate: 1 });
  expect(perfect).toMatchObject({ accuracy: { 'mc-npc': 1, npc: 1, best: 1 }, next: [], confusions: [] });
  const [first, again, other] = [1, 1, 2].map((seed) => forecast(parseTest(MIXED), { hitRate: 1, seed }));
  expect(again).toEqual(first);
  expect(other.accuracy).not.toEqual(first.accuracy);
  expect(JSON.stringify(first)).not.toContain('null');
});

test('where hardly any profile is right, no item is said to add nothing', () => {
  const { accuracy, items } = forecast(parseTest(textOf(randomDesign(1, { K: 8, J: 2, coded: 0 }))), { hitRate: 0.3 });
  expect(accuracy['mc-npc']).toBeLessThan(0.01);
  expect(items.map((item) => item.addsNothing)).toEqual([undefined, undefined]);
});
