import fc from 'fast-check';
import { closure, dependants } from '../../../server/engine/qmatrix/profiles.js';
import { testOf, type Item, type Test } from '../../../server/engine/qmatrix/test.js';

export const seeded = (numRuns = 200) => ({
  seed: 20_231,
  numRuns: numRuns * Number(process.env.QMC_RUNS ?? 1),
  endOnFailure: true,
});

/** A test as plain data, apart from where its items stand. */
export const meaning = (test: Test): Test =>
  JSON.parse(JSON.stringify(test, (key, value) => (key === 'line' ? undefined : value)));

const NAMES = [
  'add',
  'borrow',
  'place value',
  'lacks',
  'why',
  'item',
  'in',
  'On',
  'é',
  'भाग',
  'a.b-c',
  '#x',
  'q"r',
  'back\\',
];
const LABELS = ['A', 'b', '1', '0', 'क', 'text', 'form', 'not sure', '-', 'stem', '*'];
const TEXTS = [
  '',
  'x',
  'add',
  'place value',
  'why',
  'He said "hi"',
  'C:\\new\\',
  '# no comment',
  '“curly”',
  'a\n  b\n\nitem c',
];

const some = (values: string[], minLength: number, maxLength: number) =>
  fc.shuffledSubarray(values, { minLength, maxLength });
const text = fc.option(fc.constantFrom(...TEXTS), { nil: undefined });
const mask = fc.nat(31);

const parts = fc.record({
  names: some(NAMES, 1, 5),
  requires: fc.array(fc.oneof(fc.constant(0), mask), { minLength: 5, maxLength: 5 }),
  misconceptions: some(NAMES, 0, 2),
  title: text,
  nesting: fc.constantFrom('key', 'chain', 'free' as const),
  scale: some(LABELS, 2, 4),
  items: fc.array(
    fc.record({
      scored: fc.nat(4),
      omit: fc.nat(9),
      inTestlet: fc.boolean(),
      text,
      key: mask,
      labels: some(LABELS, 2, 5),
      star: fc.nat(),
      options: fc.array(fc.record({ mask, nested: fc.boolean(), shows: fc.nat(5), text, why: text }), {
        minLength: 5,
        maxLength: 5,
      }),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

/** Tests without errors, with every awkward name and text. */
export const tests: fc.Arbitrary<Test> = parts.map(
  ({ names, requires, misconceptions, title, nesting, scale: labels, items: drawn }) => {
    const attributes = names.map((name, k) => ({
      name,
      requires: requires[k] & ((1 << k) - 1),
      text: k % 2 ? title : undefined,
    }));
    const closed = (bits: number) => closure(bits & ((1 << names.length) - 1), attributes);
    const scale = { name: 'on', labels };
    const items = drawn.map((item, j): Item => {
      const base = {
        id: ['Q1', 'omit', '3', 'Q 4'][j],
        omit: !item.omit,
        text: item.text,
        testlet: item.inTestlet ? 'a passage' : undefined,
      };
      const key = closed(item.key) || 1;
      if (!item.scored) return { kind: 'scored', ...base, scale, needs: key };
      const options = item.labels.map((label, h) => {
        const { mask, nested, shows, text, why } = item.options[h];
        const isKey = h === item.star % item.labels.length;
        const vector = isKey ? key : closed(nested ? mask & key : mask);
        return { label, key: isKey, vector, shows: misconceptions.slice(shows), text, why };
      });
      return { kind: 'choice', ...base, options };
    });
    const order = (item: Item) =>
      item.kind === 'choice' ? item.options.map(({ label }) => label).toReversed() : undefined;
    return meaning(
      testOf({
        title,
        nesting,
        attributes,
        misconceptions: misconceptions.map((name) => ({ name })),
        scales: [scale],
        testlets: [{ name: 'a passage', text: title }],
        items,
        forms: [{ name: 'B', items: items.toReversed().map((item) => ({ id: item.id, order: order(item) })) }],
        links: [
          {
            path: 'a b\\c.csv',
            id: 'name',
            missing: ['8', 'as', 'no answer'],
            form: 'B',
            column: [['Q1', 'id']],
            attempt: 'first',
          },
        ],
      }),
    );
  },
);

/** Writes a test as people do, without the product's printer: any notation, case, spacing, quotes and line ends. */
function scrawl(test: Test, choices: number[]): string {
  let at = 0;
  let comments = 0;
  const pick = <Value>(...values: Value[]) =>
    values[(choices[at % choices.length] + Math.floor(at++ / choices.length)) % values.length];
  const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&')}"`;
  const name = (value: string) =>
    /^[\p{L}\p{M}\d.-]+$/u.test(value) && !/^(lacks|why|text|form)$/.test(value)
      ? pick(value, value.normalize('NFD'))
      : quoted(value);
  const word = (keyword: string) => pick(keyword, keyword, keyword.toUpperCase());
  const said = (value?: string) => {
    if (value === undefined) return [];
    if (value.includes('\n')) return `"""\n${value.replace(/^(?=.)/gm, '  ')}\n"""`;
    if (NAMES.includes(value)) return `"""${value}"""`;
    return /[“\\]/.test(value) ? quoted(value) : pick(quoted(value), `“${value}”`);
  };
  const names = (bits: number) =>
    test.attributes.flatMap((attribute, k) => ((bits >> k) & 1 ? name(attribute.name) : [])).join(pick(' ', ', '));
  const vector = (bits: number, key = 0) => {
    const spelled = [bits ? names(bits) : '-', test.attributes.map((_, k) => (bits >> k) & 1).join(pick('', ' '))];
    const lacks = key & ~bits && (key & ~dependants(key & ~bits, test.attributes)) === bits;
    return pick(...spelled, ...(lacks ? [`${word('lacks')} ${names(key & ~bits)}`] : []));
  };
  const line = (...cells: (string | string[])[]) =>
    pick('', '', '', '\n', `# note ${comments++};\n`) +
    pick('', '  ', '\t') +
    cells.flat().join(pick(' ', '   ', '\u00a0')) +
    pick('', '', ' ', `  # note ${comments++};`);
  const declarations = [
    ...test.attributes.map((a) =>
      line(word('attribute'), name(a.name), said(a.text), a.requires ? [word('requires'), names(a.requires)] : []),
    ),
    ...test.misconceptions.map((m) => line(word('misconception'), name(m.name))),
    ...test.scales.map((scale) => line(word('scale'), scale.name, scale.labels.map(name))),
    ...test.testlets.map((testlet) => line(word('testlet'), name(testlet.name), said(testlet.text))),
    ...(test.title === undefined ? [] : [line(word('title'), said(test.title))]),
    line(word('nesting'), word(test.nesting)),
    line(
      word('responses'),
      '"a b\\c.csv" id name missing 8 "as" "no answer" form B column Q1 id',
      word('attempt'),
      word('first'),
    ),
    ...test.forms[0].items.map(({ id, order }) =>
      line(word('form'), 'B', name(id) + (order ? `(${order.map(name).join(' ')})` : '')),
    ),
  ];
  const items = test.items.flatMap((item) => {
    const head = [
      word('item'),
      name(item.id),
      ...(item.omit ? [word('omit')] : []),
      ...(item.testlet ? [word('in'), name(item.testlet)] : []),
    ];
    if (item.kind === 'scored')
      return line(head, word('on'), item.scale.name, word('needs'), vector(item.needs), said(item.text));
    const key = item.options.find((option) => option.key)!.vector;
    const options = item.options.map((option) =>
      line(
        (option.key ? pick('*', '* ') : '') + (option.label === 'stem' ? 'stem' : name(option.label)),
        vector(option.vector, option.key ? 0 : key),
        option.shows.length ? [word('shows'), ...option.shows.map(name)] : [],
        said(option.text),
        option.why === undefined ? [] : [word('why'), ...[said(option.why)].flat()],
      ),
    );
    return [line(head, said(item.text)), ...options];
  });
  const lines = pick([...declarations, ...items], [...items, ...declarations]);
  return pick('', '\uFEFF') + (lines.join('\n') + pick('', '\n', '\n\n')).replaceAll('\n', pick('\n', '\r\n', '\r'));
}

export const files = fc
  .tuple(tests, fc.array(fc.nat(59), { minLength: 40, maxLength: 40 }))
  .map(([test, choices]) => ({ test, text: scrawl(test, choices) }));

const DEBRIS = [
  '"',
  '"""',
  '“',
  '\n',
  '*',
  '(',
  ')',
  ' ',
  ' - ',
  ' lacks ',
  '\nitem ',
  ' 10 ',
  '\nattribute ',
  'x',
  '\\',
  '\nitme Z\n',
  ' why ',
  '',
];

/** A few random cuts and insertions. */
export const blows = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(12), fc.constantFrom(...DEBRIS)), {
  minLength: 1,
  maxLength: 4,
});

export const struck = (text: string, drawn: [number, number, string][]) =>
  drawn.reduce((now, [place, cut, debris]) => {
    const at = place % (now.length + 1);
    return now.slice(0, at) + debris + now.slice(at + cut);
  }, text);

export const damaged = fc.tuple(files, blows).map(([{ text }, drawn]) => struck(text, drawn));

export const notesIn = (text: string) => (text.match(/# note \d+;/g) ?? []).toSorted();
