import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textToHtml } from '../../../client/report/markup.js';
import { exportTest } from '../../../server/engine/exchange/export.js';
import { importBank, importQMatrix } from '../../../server/engine/exchange/import.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { printTest } from '../../../server/engine/language/print.js';
import { testOf } from '../../../server/engine/qmatrix/test.js';
import { codeResponses } from '../../../server/engine/responses/read.js';
import { tableOf } from '../../../server/engine/responses/table.js';

const RUNS = { seed: 6, numRuns: 120 };
const BANKS = ['gift', 'moodle', 'qti'] as const;
// What means something to GIFT, XML, HTML, markdown, a spreadsheet or the test's own language.
const PIECES = [
  ...'{}=~#:\\%[]<>&"\'*_$`|-'.split(''),
  ' ',
  '  ',
  '\n',
  '\n\n',
  '\t',
  'a',
  'n',
  '1',
  'é',
  'क',
  '😀',
  '\u00A0',
].concat([
  '::',
  '//',
  '-->',
  ']]>',
  '&amp;',
  '<b>',
  '</p>',
  '<script>',
  '%50%',
  '%002D',
  '[html]',
  '\\(',
  '\\)',
  '$x^2$',
  '**b**',
  '####',
  '->',
  'qmc| ',
  'ANSWER: A',
  '$CATEGORY:',
]);
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const scale = { name: 'often', labels: ['never', 'seldom', 'always'] };

const choice = fc
  .record({
    id: text,
    text: maybe(text),
    omit: fc.boolean(),
    testlet: maybe(fc.constant('passage')),
    labels: fc.constantFrom('ABCDE', '13579', 'कखगघङ'),
    needs: fc.integer({ min: 1, max: 7 }),
    at: fc.nat(),
    options: fc.array(
      fc.record({
        vector: fc.nat(7),
        text: maybe(text),
        why: maybe(text),
        key: fc.boolean(),
        shows: fc.subarray(['slip']),
      }),
      { minLength: 2, maxLength: 5 },
    ),
  })
  .map(({ labels, needs, at, options, ...item }) => ({
    ...item,
    kind: 'choice',
    options: options.map((option, h) => {
      const key = h === at % options.length || (option.key && h !== (at + 1) % options.length);
      return { ...option, label: labels[h], key, vector: key ? needs : option.vector };
    }),
  }));
const scored = fc
  .record({ id: text, text: maybe(text), needs: fc.integer({ min: 1, max: 7 }) })
  .map((item) => ({ ...item, kind: 'scored', omit: false, scale }));

/** A test as the parser gives it, so that only an export or an import can change it. */
const tests = fc
  .tuple(
    choice,
    fc.array(fc.oneof(choice, choice, scored), { maxLength: 4 }),
    maybe(text),
    text,
    fc.constantFrom('plain', 'markdown'),
  )
  .map(([first, others, title, passage, style]) => {
    const items = [...others, { ...first, omit: false }].map((item, j) => ({
      ...item,
      id: `${item.id.replace(/\s/g, '')}i${j}`,
    }));
    const parts = {
      attributes: ['add', 'carry over', 'क'].map((name) => ({ name, requires: 0 })),
      misconceptions: [{ name: 'slip' }],
      testlets: [{ name: 'passage', text: passage }],
      forms: [{ name: 'B', items: items.map(({ id }) => ({ id })).toReversed() }],
    };
    return parseTest(printTest(testOf({ ...parts, scales: [scale], title, text: style, items })));
  });

const exported = (original, format) =>
  exportTest(original, format, { toHtml: (written) => textToHtml(written, { text: original.text }) }).file;

describe.each(BANKS)('%s', (format) => {
  test('gives back the test that was exported', () => {
    fc.assert(
      fc.property(tests, (original) => {
        const imported = importBank(exported(original, format));
        expect(imported.text).toBe(printTest(original));
        expect(imported.notices).toEqual([]);
      }),
      RUNS,
    );
  });
});

describe.each(['gift', 'moodle'])('%s, changed after the export', (format) => {
  const original = parseTest(`responses "private.csv"
    attribute add
    attribute carry
    item F1 "18 + 7?"
     *A add carry "25"
      B add "15"
      C - "11"
    item F2 "2 + 2?"
      A - "5"
     *B add "4"
    item age omit "How old are you?"
      A - "9"
      B - "10"
    form B F2 F1(C B A) age`);
  const file = exported(original, format);
  const after = (from, to) => importBank(file.replace(from, to));
  const coding = ({ test: { items } }) =>
    items[0].options.map(({ text: said, vector }) => `${said}:${vector}`).join(' ');

  test("names none of the writer's files", () => expect(file).not.toContain('private'));

  test('an omitted item without a key is no question, and comes back', () => {
    expect(file).not.toContain('<p>How old');
    expect(importBank(file).text).toBe(printTest({ ...original, links: [] }));
  });

  test('a new stem is taken, with a notice', () => {
    const imported = after('18 + 7', '19 + 6');
    expect([imported.test.items[0].text, coding(imported)]).toEqual(['19 + 6?', '25:3 15:1 11:0']);
    expect(imported.notices).toEqual([expect.stringContaining('F1 changed')]);
  });

  test('a rewritten option loses its coding, and a moved one keeps it', () => {
    expect(coding(after('<p>15', '<p>16'))).toBe('25:3 16:0 11:0');
    const moved = after(/<p>15([^]*?)<p>11/, '<p>11$1<p>15');
    expect([coding(moved), moved.test.forms]).toEqual(['25:3 11:0 15:1', []]);
  });

  test('without the comment, the questions still read the same', () => {
    fc.assert(
      fc.property(tests, (random) => {
        const plain = { ...random, text: 'plain', testlets: [] };
        const { test: read } = importBank(exported(plain, format).replace(/^(\/\/ )?qmc\|.*\n/gm, ''));
        fc.pre(read.text === 'plain');
        const words = (written = '') => written.replace(/\s+/g, ' ').trim();
        const visible = (item) =>
          item.options.map((option) => [option.key, words(option.text) || option.label, words(option.why)]);
        expect(read.items.map(visible)).toEqual(plain.items.filter(({ kind }) => kind === 'choice').map(visible));
      }),
      RUNS,
    );
  });
});

describe.each(['gdina', 'cdm'])('%s', (format) => {
  const again = (original, rows) => {
    const { file, companion, notices } = exportTest(original, format, {
      responses: codeResponses(original, [{ rows }]),
    });
    const key = notices.flatMap((notice) => /--key: (.*)/.exec(notice)?.[1] ?? []);
    const tables = [tableOf([...companion.rows])];
    const { test: read } = importQMatrix([tableOf([...file.rows])], { key, responses: { path: 'r.csv', tables } });
    return { read, codes: codeResponses(read, [{ rows: [...companion.rows] }]).codes };
  };
  const ids = fc.uniqueArray(fc.stringMatching(/^[A-Z][a-z]{0,1}_[a-z1-9]$/), { minLength: 5, maxLength: 5 });

  test('gives back the coding, the ids and the answers', () => {
    fc.assert(
      fc.property(tests, ids, (random, names) => {
        const items = random.items
          .filter((item) => item.kind === 'choice' && item.options.filter(({ key }) => key).length === 1)
          .map((item, j) => ({ ...item, id: names[j], omit: false }));
        fc.pre(items.length > 0);
        const original = { ...random, items, forms: [] };
        const rows = [
          ['id', ...items.map(({ id }) => id)],
          ...Array.from({ length: 100 }, (_, i) => [
            `s${i}`,
            ...items.map(({ options }) => options[i % (options.length + 1)]?.label ?? ''),
          ]),
        ];
        const { read, codes } = again(original, rows);
        const coding = ({ attributes, items: all }) => [
          attributes,
          all.map(({ id, options }) => [id, options.map(({ key, vector }) => [key, vector])]),
        ];
        expect(coding(read)).toEqual(coding(original));
        expect(codes).toEqual(codeResponses(original, [{ rows }]).codes);
      }),
      RUNS,
    );
  });

  test('writes scored items a row each, with scores from 0', () => {
    const original = parseTest(
      'attribute a\nattribute b\nscale s no maybe yes\nitem S1 on s needs a\nitem S2 on s needs a b',
    );
    const rows = [
      ['id', 'S1', 'S2'],
      ['p', 'no', 'yes'],
      ['q', 'maybe', ''],
    ];
    const { file, companion } = exportTest(original, format, { responses: codeResponses(original, [{ rows }]) });
    expect([...file.rows, ...companion.rows].map(String)).toEqual([
      'item,a,b',
      'S1,1,0',
      'S2,1,1',
      'id,S1,S2',
      'p,0,2',
      'q,1,NA',
    ]);
    expect(
      again(original, rows).read.items.map(({ id, needs, scale: { labels } }) => [id, needs, labels.length]),
    ).toEqual([
      ['S1', 1, 3],
      ['S2', 3, 3],
    ]);
  });
});
