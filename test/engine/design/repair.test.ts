import { describe, expect, test } from 'vitest';
import { check } from '../../../server/engine/analysis/check.js';
import { repairEdits } from '../../../server/engine/design/edits.js';
import { repair } from '../../../server/engine/design/repair.js';
import { workableTest } from '../../../server/engine/design/workable.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printTest } from '../../../server/engine/language/print.js';
import { exhaustiveRepair, randomDesign, textOf } from './plain.mjs';

const stepsOf = (text) => repair(parseTest(text)).steps;
const applied = (text, steps) => applyEdits(text, repairEdits(analyse(text), steps));
const warningsOf = (text) =>
  check(text)
    .diagnostics.filter(({ severity }) => severity !== 'information')
    .map(({ code, item }) => `${code} ${item}`);

describe('on random tests', () => {
  const kinds = [
    {},
    { prerequisites: 0.5 },
    { loose: 0.5, coded: 0.8 },
    { options: (random) => 2 + Math.floor(5 * random()) },
  ];
  const designs = (count, K, J) =>
    Array.from({ length: count }, (_, seed) => ({
      ...randomDesign(seed, { K: K(seed), J: 1 + (seed % J), size: 5, ...kinds[seed % 4] }),
      nesting: ['key', 'chain', 'free'][seed % 3],
    }));

  test('the edited text is complete and has no new warning, and each step gains what it says', () => {
    for (const text of designs(300, (seed) => 2 + (seed % 7), 11).map(textOf)) {
      const { steps, repaired, profiles, distinct } = repair(parseTest(text));
      const after = applied(text, steps);
      expect(printTest(parseTest(after))).toBe(printTest(repaired));
      expect(check(after).completeness).toMatchObject({ complete: true, profiles });
      const before = warningsOf(text);
      for (const warning of warningsOf(after))
        expect(before.splice(before.indexOf(warning), 1), text).toEqual([warning]);
      steps.forEach((step, n) => {
        expect(check(applied(text, steps.slice(0, n + 1))).completeness.distinct).toBe(step.distinct);
        expect(step.gain).toBe(step.distinct - (steps[n - 1]?.distinct ?? distinct));
      });
    }
  });

  test('it needs no more changes than exhaustive search', () => {
    for (const design of designs(120, (seed) => 3 + (seed % 2), 5))
      expect(stepsOf(textOf(design))).toHaveLength(exhaustiveRepair(design).changes);
  });
});

const HEAD = 'attribute subtract\nattribute borrow\n';

test('it codes a distractor rather than add an item, and says what to write', () => {
  const text = `${HEAD}item Q1\n *A borrow\n  B -\nitem Q2\n *A subtract borrow\n  B -\n  C -\n`;
  expect(stepsOf(text)).toEqual([
    {
      kind: 'code',
      item: 'Q2',
      option: 'B',
      vector: '10',
      write: 'a wrong answer that someone who has subtract but not borrow would give',
      distinct: 4,
      gain: 1,
      settles: ['subtract'],
    },
  ]);
});

test('it spares written distractors, misconceptions, omitted items and the last uncoded option', () => {
  const text = `${HEAD}misconception flip
item Q1\n *A borrow\n  B -
item Q2 omit\n *A subtract borrow\n  B -\n  C -
item Q3\n *A subtract borrow\n  B -
item Q4\n *A subtract borrow\n  B - shows flip\n  C - "12"\n  D -\n`;
  expect(stepsOf(text)).toMatchObject([{ item: 'Q4', option: 'D' }]);
  expect(repair(parseTest(text)).warnings).toEqual([]);
  const last = repair(parseTest(text.slice(0, text.indexOf('item Q4'))));
  expect(last.steps).toMatchObject([{ item: 'Q3', option: 'B' }]);
  expect(last.warnings).toEqual([expect.stringContaining('Give Q3 one more plain wrong answer')]);
});

test('one change mends two attributes whose options hide each other', () => {
  const attributes = 'attribute a\nattribute b\nattribute c\nattribute d\n';
  const text = `${attributes}item Q1\n *A a b c d\n  B a\n  C b\n  D b c\nitem Q2\n *A c\n  B -\nitem Q3\n *A d\n  B -\n`;
  expect(stepsOf(text)).toMatchObject([{ kind: 'add', vector: '1100', settles: ['a', 'b'] }]);
});

test('new items are like the others, and take no id that is in use', () => {
  const scored = `${HEAD}scale often never seldom usually\nitem S09 omit on often needs borrow\nitem S08 on often needs subtract borrow\n`;
  expect(applied(scored, stepsOf(scored))).toMatch(
    /item S10 on often needs subtract\n[^]*item S11 on often needs borrow\n$/,
  );
  const bare = 'attribute a\nattribute b requires a\n';
  expect(stepsOf(bare)).toMatchObject([
    { kind: 'add', item: 'Q1', vector: '11' },
    { kind: 'code', item: 'Q1', vector: '10' },
  ]);
  expect(applied(bare, stepsOf(bare).slice(1))).toBe(bare);
});

test('a file with errors elsewhere is repaired around them, and keeps its comments and line ends', () => {
  const text = `${HEAD}item Q2\n *A subtract borro # typo\n  B -\nitem Q1\n *A subtract # mine\n  B -\n`.replaceAll(
    '\n',
    '\r\n',
  );
  const { test: workable, leftOut } = workableTest(analyse(text));
  expect(leftOut).toEqual(['Q2']);
  const after = applied(text, stepsOf(printTest(workable)));
  expect(after.startsWith(text)).toBe(true);
  expect(after.slice(text.length)).toMatch(/^\r\n# TODO [^\n]*\r\nitem Q3\r\n \*A borrow\r\n/);
});
