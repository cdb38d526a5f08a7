import { describe, expect, test } from 'vitest';
import { check, fix } from '../../../server/engine/analysis/check.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { diagnose, silence } from '../../../server/engine/language/diagnose.js';
import { applyEdits } from '../../../server/engine/language/edits.js';

const HEAD = 'attribute add\nattribute borrow\nattribute carry\n';
const COVERAGE = ['thin-attribute', 'unused-attribute', 'incomplete', 'keys-incomplete'];

/** A line of carets marks a diagnostic on the line above: its range, its code and words of its message. */
function expectMarked(fixture: string, hidden = COVERAGE) {
  const lines: string[] = [];
  const expected: object[] = [];
  for (const line of fixture.split('\n')) {
    const [, indent, carets, code, words = ''] = /^( *)(\^+) (\S+)(?: (.*))?$/.exec(line) ?? [];
    if (!carets) lines.push(line);
    else {
      const [column, message] = [indent.length + 1, expect.stringContaining(words)];
      expected.push({ code, line: lines.length, column, endColumn: column + carets.length, message });
    }
  }
  expect(check(lines.join('\n')).diagnostics.filter(({ code }) => !hidden.includes(code))).toMatchObject(expected);
}

const fixturesIn = (text: string) =>
  text
    .split(/^== /m)
    .slice(1)
    .map((part) => [part.split('\n', 1)[0], part.replace(/.*\n/, '')]);

describe('a fault costs its own line', () => {
  test.each(
    fixturesIn(`
== a mistyped name
item Q1
 *A add borow
        ^^^^^ unknown-name Did you mean “borrow”?
  B lacks add
== a mistyped quoted name
item Q1
 *A add "barrow" "text"
        ^^^^^^^^ unknown-name borrow
  B -
== a misconception where an attribute belongs
misconception flip
item Q1
 *A add
  B flip
    ^^^^ unknown-name shows flip
== an unclosed text
item Q1
 *A add "1/2
        ^^^^ syntax no closing quote
  B carry
  ^^^^^^^ not-nested holds carry
== a quote inside a text
item Q1 "Say "no" now"
              ^^ syntax write \\"
 *A add
  B -
== a text without a vector
item Q1
 *A "1/2"
    ^^^^^ syntax attributes, bits, or -
  B -
== a mistyped item line, whose options stay its own
item Q1
 *A add
  B -
itme Q2 "Next"
^^^^ syntax Did you mean “item”?
 *A borrow
  B -
itemQ3
^^^^^^ syntax item Q3
 *A carry
  B -
item
^^^^ syntax needs an ID
 *A carry
== an unclosed block, up to the next item
item Q1 """Open
        ^^^ syntax no closing
 *A add
item Q2 """Closed"""
 *A addd
    ^^^^ unknown-name
  B -
== a passage that speaks of items
testlet shop """Prices
item one costs $3
Item 2
"""
== a half-typed statement among options
item Q1
  A -
attribute
^^^^^^^^^ syntax needs a name
 *B 100
== options without an item
  A add
  ^^^^^ syntax no item stands just above
scale s 0 1
item S on s needs add
  B -
  ^^^ syntax scored on a scale
== lines that seem to begin an item, whose options join no other
item Q1
 *A add
  B -
Question 2
^^^^^^^^^^ syntax seems to begin an item
 *A borrow
  B -
item Q3
 *A add
  B -
itme 101
^^^^^^^^ syntax seems to begin an item
 *A carry
  B -
== texts on lines of their own
item Q1
stem "What is it?"
^^^^ syntax end of the line above
 *A add
  why "Well done"
  ^^^ syntax end of the line above
  B -
  "No"
  ^^^^ syntax end of the line above
== a statement that cuts off options
item Q1
 *A add
  B -
misconception flip
  C - shows flip
  ^^^^^^^^^^^^^^ syntax “misconception” line above it
== words among attributes that are something else
attribute divide requires add "Divides"
                              ^^^^^^^^^ unknown-name before “requires”
item Q1
 *A add borrow
  B add lacks borrow
        ^^^^^ unknown-name either what its choosers have
  C add 12
        ^^ unknown-name If it is the text
  D add; borrow
    ^^^^ syntax the sign “;”
  E add\u00AD
    ^^^^ syntax invisible character (U+00AD)
  F* add
   ^ syntax star goes first
  form -
       ^ syntax put its label in quotes
== a passage with a line that begins like an item
item Q1 """
    Look at
    item 3 in the list. """
 *A add
  B -
== the commas and direction marks of other scripts
item Q1
 *A add，borrow、carry
  \u200FB\u200F add، borrow
== bits
item Q1
 *A 1 0
    ^^^ vector-length 2 bits, but the test has 3 attributes
  B 102
    ^^^ syntax no row of bits
== keys
item Q1
     ^^ missing-key
  A add
  B -
item Q2
 *A add
 *B borrow
  ^^^^^^^^ multiple-keys A and B
  C -
item Q3
 *A 000
  ^^^^^ uncoded-key
  B -
item Q4
 *A lacks add
    ^^^^^ syntax Only a distractor
  B -
item Q5
     ^^ too-few-options no wrong answer
 *A add
 *B add
item Q6 omit
  A -
scale one a
      ^^^ too-few-options
== duplicates
attribute add
          ^^^ duplicate-name line 1
nesting key
nesting free
^^^^^^^ duplicate-name
item Q1
 *A 100
  A -
  ^ duplicate-name
item Q1
     ^^ duplicate-name
 *A add
  B -
== a cycle
attribute x requires y
          ^ prerequisite-cycle x and y
attribute y requires x
item Q1
 *A x
  B y
== forms
item Q1
 *A add
  B -
form B Q1(A) Q9
       ^^ syntax leaves out B
             ^^ unknown-name
form B Q1
       ^^ duplicate-name
form C Q1(B X)
            ^ unknown-name no option
== links
responses "a.csv" missing 8 grup Class
                            ^^^^ syntax Did you mean “group”?
responses "a.csv" form Z
                       ^ unknown-name
responses "a.csv" attempt best
                          ^^^^ syntax first, last
responses "a.csv" id a id b
                       ^^ duplicate-name
== distractors
nesting chain
item Q1
     ^^ ambiguous-distractors B wins by lexicographic order
 *A add borrow carry
  B add
  C borrow
  ^^^^^^^^ not-a-chain B (add) and C (borrow)
item Q2
 *A add
  B lacks carry
  ^^^^^^^^^^^^^ redundant-distractor which the key does not need
== size decides
nesting free
attribute divide
item Q1
     ^^ ambiguous-distractors C wins by size
 *A divide
  B add
  C borrow carry
== silenced warnings, but never errors
item Q1 # qmc-ignore redundant-distractor
 *A add
  B add
  C borrow # meant # qmc-ignore thin-attribute, not-nested
  D carry # qmc-ignore not
  ^^^^^^^ not-nested
  E nothing # qmc-ignore unknown-name
    ^^^^^^^ unknown-name
form B Q1`),
  )('%s', (name, fixture) => {
    expectMarked(HEAD + fixture, name.startsWith('silenced') ? [...COVERAGE, 'ambiguous-distractors'] : COVERAGE);
  });
});

test('coverage is reported on the declarations', () => {
  const items = 'item Q1\n *A add borrow\n  B add\n';
  expectMarked(
    `attribute add
          ^^^ thin-attribute Only Q1
attribute borrow
          ^^^^^^ thin-attribute
          ^^^^^^ incomplete someone who has borrow (010) is expected to answer just like someone who has no attribute (000)
attribute carry
          ^^^^^ unused-attribute
          ^^^^^ incomplete
${items}`,
    [],
  );
  expectMarked(`attribute add\n          ^^^ keys-incomplete 2 of 3\nattribute borrow requires add\n${items}`, [
    'thin-attribute',
  ]);
});

test('nothing is said of the coverage of an attribute on a broken line', () => {
  const { diagnostics } = check('attribute borrow\nitem Q1\n *A borow\n  B -');
  expect(diagnostics.map(({ code }) => code)).toEqual(['unknown-name']);
});

test('a later version is refused by name, and nothing else is judged', () => {
  expect(check('qmc 2\nnovelty x').diagnostics).toMatchObject([{ line: 1, message: expect.stringContaining('qmc 2') }]);
});

const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');

test.each([
  [20, (count: number) => repeat(count, (k) => `attribute a${k}`)],
  [26, (count: number) => `${HEAD}item Q\n *key add\n${repeat(count - 1, (h) => `o${h} -`)}`],
  [26, (count: number) => `scale s ${repeat(count, String).replaceAll('\n', ' ')}`],
  [5000, (count: number) => `${HEAD}scale s 0 1\n${repeat(count, (j) => `item Q${j} on s needs add`)}`],
  [4_999_999, (count: number) => `# ${'é'.repeat(count)}`],
])('the limit of %i is exact', (limit, textOf) => {
  expect(analyse(textOf(limit)).faults).toEqual([]);
  expect(analyse(textOf(limit + 1)).faults).toMatchObject([{ code: 'too-large' }]);
});

test.each([' ', '\\a', 'é', '"'])('a line of millions of %j is read', (unit) => {
  const line = unit.repeat(4_000_000);
  expect([analyse(line).lines.length, analyse(`title "${line}`).lines.length]).toEqual([1, 1]);
});

test('empty lines take no room, and keep their numbers', () => {
  const text = `${'\r\n \n'.repeat(1_000_000)}?`;
  expect(analyse(text).lines).toHaveLength(2);
  expect(check(text).diagnostics).toMatchObject([{ code: 'syntax', line: 2_000_001, column: 1 }]);
});

test.each([
  ['a ', 'words on a line'],
  ['a\n', 'lines'],
])('millions of %j are refused', (unit, what) => {
  expect(analyse(unit.repeat(4_000_000)).faults).toMatchObject([
    { code: 'too-large', message: expect.stringContaining(what) },
  ]);
});

test('a very long list of confounded profiles is cut, and says so', () => {
  const { completeness } = check(repeat(17, (k) => `attribute a${k}`));
  expect(completeness).toMatchObject({ complete: false, profiles: 2 ** 17, distinct: 1, truncated: true });
});

test.each([
  ['atribute divide # why', 'attribute divide # why'],
  ['item: Q1\n *A add\n  B -', 'item Q1\n *A add\n  B -'],
  ['item Q1\nstem "Which?"\n *A add\n  next ad "x"', undefined],
  ['attribute add # again', '# again'],
  ['attribute x requires x add', 'attribute x requires add'],
  ['item Q1 “Curly"\n *A) Add borow\n  B 00', 'item Q1 “Curly”\n *A add borrow\n  B -'],
  ['item Q1\n *A add carry2\n  B borow\n  C borow', undefined],
  ['item Q1\n *A add\n  B borrow\n  C add', undefined],
])('safe fixes of %j', (before, after = before) => {
  expect(fix(HEAD + before).text).toBe(HEAD + after);
});

test.each([
  [
    'item Q1\n *A add\n  B add borrow',
    'not-nested',
    'Add borrow to the key',
    'item Q1\n *A add borrow\n  B add borrow',
  ],
  ['item Q1\n *A 110\n  B 011', 'not-nested', 'Remove carry from B', 'item Q1\n *A 110\n  B 010'],
  [
    'item Q1\n *A add\n  B add\n  C -',
    'redundant-distractor',
    'Accept B as right too',
    'item Q1\n *A add\n *B add\n  C -',
  ],
  ['item Q1\n  A add\n  B -', 'missing-key', 'Make A the key', 'item Q1\n *A add\n  B -'],
  ['item Q1\n *A -\n  B add', 'uncoded-key', 'A right answer needs add', 'item Q1\n *A add\n  B add'],
  ['item Q1\n *A add', 'too-few-options', 'Add option B', 'item Q1\n *A add\n  B -'],
  [
    'item Q1\n *A 100\n  B divide',
    'unknown-name',
    'Declare attribute “divide”',
    'attribute divide\nitem Q1\n *A 1000\n  B divide',
  ],
  [
    'item Q1\n *A 1 1\n  B 10',
    'vector-length',
    'Add a 0 for “borrow” to every row of 2 bits',
    'item Q1\n *A 1 0 1\n  B 100',
  ],
  ['item Q1 What is it? # later', 'syntax', 'Put the text in double quotes', 'item Q1 "What is it?" # later'],
  [
    'item Q1\n *A add\n  B carry # sure',
    'not-nested',
    'Silence not-nested on this line',
    'item Q1\n *A add\n  B carry # sure  # qmc-ignore not-nested',
  ],
])('%j: %s, %s', (before, code, title, after) => {
  const analysis = analyse(HEAD + before);
  const diagnostic = diagnose(analysis).find((found) => found.code === code)!;
  const { edits } = [...diagnostic.fixes!(), ...silence(analysis, diagnostic)].find(
    (offered) => offered.title === title,
  )!;
  const fixed = applyEdits(HEAD + before, edits);
  expect(fixed).toBe(HEAD + after);
  expect(diagnose(analyse(fixed)).map((found) => found.code)).not.toContain(code);
});
