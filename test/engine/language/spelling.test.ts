import { expect, test } from 'vitest';
import { format } from '../../../server/engine/analysis/check.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits, convertNotation, moveKey, setVector } from '../../../server/engine/language/edits.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printTest } from '../../../server/engine/language/print.js';

test.each([
  [String.raw`"\frac{1}{2} C:\new \"x\" \\"`, '\\frac{1}{2} C:\\new "x" \\'],
  ['"a “b” # c"', 'a “b” # c'],
  ['“a "b" “c” d”', 'a "b" “c” d'],
  ['„Anführung“', 'Anführung'],
  ['"""raw \\" "x""""', 'raw \\" "x"'],
  ['"""\r\n    one\r\n\r\n      two\r\n    """', 'one\n\n  two'],
  ['"""one\n   two"""', 'one\ntwo'],
])('the text %s', (typed, title) => {
  expect(parseTest(`title ${typed} # comment`).title).toBe(title);
});

test.each([
  ['noun "verb"', 1, 'verb'],
  ['"noun" "verb"', 3, undefined],
  ['noun "verb" "text"', 3, 'text'],
  ['noun "main clause"', 5, undefined],
  ['noun """main clause"""', 1, 'main clause'],
  ['"main clause" "main clause"', 4, 'main clause'],
  ['"main clause" "noun" why "No"', 4, 'noun'],
  ['– "main clause"', 0, 'main clause'],
])('names and text in: B %s', (rest, vector, text) => {
  const [item] = parseTest(`attribute noun\nattribute verb\nattribute "main clause"\nitem Q\n*A 111\nB ${rest}`).items;
  const option = item.kind === 'choice' ? item.options[1] : undefined;
  expect([option?.vector, option?.text]).toEqual([vector, text]);
});

test('vectors are closed under prerequisites, and lacks takes what builds on an attribute', () => {
  const text =
    'item Q\n*A c d\nB lacks b\nC 0100\nattribute a\nattribute b requires a\nattribute c requires b\nattribute d';
  expect(parseTest(text).items).toMatchObject([
    { line: 1, options: [{ vector: 0b1111 }, { vector: 0b1001 }, { vector: 0b0011 }] },
  ]);
});

test('a new vector is kept apart from the words that a quoted name touched', () => {
  const analysis = analyse('attribute a\nattribute b\nitem Q\n*A"a"\nB"b"why"x"');
  const edits = convertNotation(analysis, analysis.items[0], 'bits');
  expect(applyEdits(analysis.text, edits)).toContain('*A 10\nB 01 why"x"');
});

test('a label that is a keyword gets quotes when it loses its star', () => {
  const analysis = analyse('attribute a\nitem Q\n *scale a\n  B a');
  expect(applyEdits(analysis.text, moveKey(analysis, analysis.items[0], 1))).toContain('  "scale" a\n *B a');
});

test('every error is thrown, with its place', () => {
  expect(() => parseTest('attribute a\r\nitem Q\r\n  A a\r\n  B -\r\nblanks x', 't.qmc')).toThrow(
    /^t.qmc:2:6: .*\nt.qmc:5:8: /,
  );
});

test('a test that is not yet coded prints', () => {
  const text = 'qmc 1\n\nitem Q1 "Which?"\n *A -  "This"\n  B -  "That"\n';
  expect(printTest(analyse(text).test)).toBe(text);
});

test('a new key keeps the columns, and rewrites only the lacks that would change meaning', () => {
  const head = 'attribute a\nattribute b\nattribute c\nitem Q\n';
  const analysis = analyse(`${head} *A a b      "1" # key\n  B lacks a  "2"\n`);
  const after = applyEdits(analysis.text, setVector(analysis, analysis.items[0], 0, 0b111));
  expect(after).toBe(`${head} *A a b c    "1" # key\n  B lacks a c  "2"\n`);
});

test('formatting aligns, keeps comments and leaves a broken line alone', () => {
  const messy =
    '\n\nQMC 1\n  attribute add "Add"\nattribute simplify   "Reduce"\n\n\nItem Q1 "?"  \n* A add,simplify "1/2" # key\n    # about B\nB add "2/4"\n   C   "open\nitem Q2\n*A 1 0\nB -\nform B Q2 ( B A ) Q1';
  expect(format(messy)).toBe(`qmc 1
attribute add      "Add"
attribute simplify "Reduce"

item Q1 "?"
 *A add simplify  "1/2"  # key
  # about B
  B add           "2/4"
   C   "open

item Q2
 *A 1 0
  B -

form B Q2(B A) Q1
`);
});
