import { expect, test } from 'vitest';
import { coverageOf } from '../../../server/engine/design/coverage.js';
import { workableTest } from '../../../server/engine/design/workable.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printTest } from '../../../server/engine/language/print.js';
import { completenessOf } from '../../../server/engine/qmatrix/completeness.js';
import { codingOf } from '../../../server/engine/qmatrix/levels.js';

const TEXT = `attribute a
attribute b requires a
attribute c
attribute d
misconception flip
scale s 0 1
item Q1 "A stem"
 *A b c "right"
  B a shows flip
  C -
item S1 on s needs a c
`;

test('coverage counts items, and puts the gaps in names', () => {
  const { items, attributes } = parseTest(TEXT);
  const codings = items.map(codingOf);
  expect(coverageOf(codings, attributes, completenessOf(codings, attributes))).toMatchObject({
    profiles: 12,
    distinct: 4,
    sets: 4,
    attributes: [
      { name: 'a', keys: 2, distractors: 1, alone: 1, hidden: 0 },
      { name: 'b', keys: 1, alone: 0, onlyWith: [['c']], hidden: 4 / 12 },
      { name: 'c', keys: 2, onlyWith: [['a']], hidden: 4 / 12 },
      { name: 'd', keys: 0, onlyWith: [], hidden: 1 },
    ],
    confounded: [
      { have: [], open: ['c', 'd'], profiles: 4 },
      { have: ['a'], open: ['b', 'd'], profiles: 4 },
      { have: ['a', 'c'], open: ['d'], profiles: 2 },
      { have: ['a', 'b', 'c'], open: ['d'], profiles: 2 },
    ],
  });
});

const workable = (text) => printTest(workableTest(analyse(text)).test, { notation: 'bits' });

test('whatever has been typed so far, and whichever character is lost, what is workable has no errors', () => {
  for (let at = 0; at <= TEXT.length; at++)
    for (const text of [TEXT.slice(0, at), TEXT.slice(0, at) + TEXT.slice(at + 1), TEXT + TEXT.slice(at)])
      expect(() => parseTest(workable(text)), text).not.toThrow();
});

test('rewording changes nothing that is workable', () => {
  expect(workable(TEXT.replace('A stem', 'Another').replace('right', 'so'))).toBe(workable(TEXT));
});
