import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GridModel } from '../../client/extension/design/grid.js';
import { analyse } from '../../server/engine/language/analyse.js';

const TEXT = `attribute a
attribute b requires a
scale s 0 1
testlet t "A passage"
item Q1 in t "One"
 *A a b "right" # a comment
  B lacks b
  C -

item S1 in t on s needs b "Two"
item Q3 "Three"
  A 10
 *B 11
`;
const TYPED = ['', 'a', ' b', '1', '*', '"', '#', '\n', '\n  D a', '\nitem N', '\nattribute c', ' omit'];

test('after any typing, the page has the items and places that a fresh reading gives', () => {
  let quick = 0;
  const strokes = fc.array(fc.tuple(fc.nat(6), fc.nat(2), fc.constantFrom(...TYPED)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.nat(TEXT.length), strokes, (from, edits) => {
      const model = new GridModel();
      let [text, page] = [TEXT, model.read(analyse(TEXT)).items];
      for (const [offset, deleted, typed] of edits) {
        text = text.slice(0, from + offset) + typed + text.slice(from + offset + deleted);
        const revised = model.revise(text);
        if (revised) quick++;
        const { head, tail, items } = revised ?? model.read(analyse(text));
        page = [...page.slice(0, head), ...items, ...page.slice(page.length - tail)];
        const fresh = new GridModel();
        expect(page, text).toEqual(fresh.read(analyse(text)).items);
        for (const { start, end } of analyse(text).lines)
          expect(model.placeAt(start, end), text).toEqual(fresh.placeAt(start, end));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(quick).toBeGreaterThan(250);
});
