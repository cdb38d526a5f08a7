import { expect, test } from 'vitest';
import { editsFor } from '../../client/extension/results/suggested-edits.js';
import { analyse } from '../../server/engine/language/analyse.js';
import { applyEdits } from '../../server/engine/language/edits.js';
import { parseTest } from '../../server/engine/language/parse-test.js';

const TEST = `attribute a
attribute b
scale right 0 1
item Q
  A a       # the usual slip
 *B a b
  C lacks a
item S on right needs a
`;

function corrected(...suggestions) {
  const text = applyEdits(TEST, editsFor(analyse(TEST), suggestions));
  expect(text).toContain('# the usual slip');
  return parseTest(text).items.map((item) =>
    item.kind === 'scored' ? item.needs : item.options.map(({ key, vector }) => `${key ? '*' : ''}${vector}`).join(' '),
  );
}

test("a new key swaps its coding with the old key's", () => {
  expect(corrected({ kind: 'key', item: 'Q', option: 'A' })).toEqual(['*3 1 2', 1]);
});

test('suggestions for one item apply in order, and leave what its other options mean', () => {
  const key = { kind: 'key', item: 'Q', option: 'A' };
  const recode = (option, vector) => ({ kind: 'recode', item: 'Q', option, vector });
  expect(corrected(key, recode('B', '00'), recode('A', '10'))).toEqual(['*1 0 2', 1]);
});

test('a scored item gets what it needs', () => {
  expect(corrected({ kind: 'recode', item: 'S', vector: '01' })).toEqual(['1 *3 2', 2]);
});
