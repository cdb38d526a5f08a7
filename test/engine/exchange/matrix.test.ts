import { describe, expect, test } from 'vitest';
import { importQMatrix } from '../../../server/engine/exchange/import.js';
import { toBits } from '../../../server/engine/qmatrix/mask.js';
import { textTable } from '../../../server/engine/responses/delimited.js';
import { tableOf } from '../../../server/engine/responses/table.js';

const lines = (text) => textTable(text.replaceAll(' / ', '\n'));
const read = (matrix, responses?, settings = {}) =>
  importQMatrix([lines(matrix)], {
    path: 'q.csv',
    responses: responses && { path: 'r.csv', tables: [lines(responses)] },
    ...settings,
  });

/** The attributes, then each item with its options or its scale. */
function shown(...args: Parameters<typeof read>) {
  const { attributes, items } = read(...args).test;
  const bits = (vector) => (vector ? toBits(vector, attributes.length) : '-');
  const parts = (item) =>
    item.kind === 'scored'
      ? [bits(item.needs), 'on', ...item.scale.labels]
      : item.options.map(({ key, label, vector }) => `${key ? '*' : ''}${label}:${bits(vector)}`);
  return [attributes.map(({ name }) => name).join(' '), ...items.map((item) => [item.id, ...parts(item)].join(' '))];
}

test('items, options and row names are found after the attributes too', () =>
  expect(shown('a,b,c,d,categ,item, / 1,1,0,0,1,1,1 / 1,0,0,0,2,1,2 / 0,0,1,1,1,2,3 / 0,0,1,0,2,2,4')).toEqual([
    'a b c d',
    'Q1 *1:1100 2:1000',
    'Q2 *1:0011 2:0010',
  ]));

describe('a row an item', () => {
  const named = ['add carry', 'F1 10 on 0 1', 'F2 01 on 0 1', 'F3 11 on 0 1'];
  test.each([
    'item,add,carry / F1,1,0 / F2,0,1 / F3,1,1',
    '"","add","carry" / "F1",1,0 / "F2",0,1 / "F3",1,1',
    '"add" "carry" / "F1" 1 0 / "F2" 0 1 / "F3" 1 1',
    '"",item,add,carry / 2,F1,1,0 / 4,F2,0,1 / 7,F3,1,1',
    'X,add,carry / F1,1,0 / F2,0,1 / F3,1,1',
    'Nr;Aufgabe;add;carry / 1;F1;1,0;0,0 / 2;F2;0,0;1,0 / 3;F3;1,0;1,0',
    'Our test,,, / ,,, / Item,add,carry,Total / F1,x,,1 / F2,,X,1 / F3,x,x,2 / Total,2,2,4 / Made in spring,,,',
    'Item,Topic,add,carry,Notes / F1,Sums,TRUE,FALSE, / F2,Sums,FALSE,TRUE,check this / F3,Sums,TRUE,TRUE,',
    'attribute,F1,F2,F3 / add,1,0,1 / carry,0,1,1',
  ])('%s', (matrix) => expect(shown(matrix)).toEqual(named));

  test.each([
    '1 0 / 0 1 / 1 1',
    '1,0 / 0,1 / 1,1',
    '"",V1,V2 / 1,1,0 / 2,0,1 / 3,1,1',
    'item,1,2 / 1,1,0 / 2,0,1 / 3,1,1',
  ])('%s', (matrix) => expect(shown(matrix)).toEqual(['A1 A2', 'Q1 10 on 0 1', 'Q2 01 on 0 1', 'Q3 11 on 0 1']));

  test('keeps an attribute that every item needs, and those named like other columns', () => {
    expect(shown('"",V1,V2 / 1,1,0 / 2,1,1')).toEqual(['A1 A2', 'Q1 10 on 0 1', 'Q2 11 on 0 1']);
    expect(shown('item,a,SUM / sum,1,0 / F2,0,1')).toEqual(['a SUM', 'sum 10 on 0 1', 'F2 01 on 0 1']);
    expect(shown('id,category / 1,0 / 0,1')).toEqual(['id category', 'Q1 10 on 0 1', 'Q2 01 on 0 1']);
  });

  test('takes neither id nor total for an item', () => {
    const rows = Array.from({ length: 30 }, (_, i) =>
      [i + 1, i & 1, (i >> 1) & 1, 1, 1 + (i & 1) + ((i >> 1) & 1)].join(),
    );
    const responses = ['id,F1,F2,F3,total', ...rows].join('\n');
    expect(shown('add,carry / 1,0 / 0,1 / 1,1', responses)).toEqual(named);
    expect(shown('item,add,carry / F1,1,0 / F2,0,1 / F3,1,1', responses)).toEqual(named);
    expect(() => read('a,b / 1,0 / 0,1 / 1,1 / 1,0 / 0,1', responses)).toThrow(/^r\.csv/);
  });

  test('takes scales and missing codes from the responses', () => {
    const args = ['a,b / 1,0 / 0,1', 'id,calm,keen / a,1,2 / b,4,3 / c,9,-99 / d,2,1'] as const;
    expect(shown(...args)).toEqual(['a b', 'calm 10 on 1 2 3 4', 'keen 01 on 1 2 3 4']);
    expect(read(...args).test.links).toEqual([{ path: 'r.csv', missing: ['-99', '9'] }]);
    expect(read(...args).notices.join()).toMatch(/by position.*no answer.*Nobody chose 4 on keen.*--key/);
  });

  test('takes no part of a scale for a missing code', () => {
    const scaleOf = (...values) =>
      shown('a / 1', ['id,F1', ...values.map((value, i) => `s${i},${value}`)].join('\n'))[1];
    expect(scaleOf(-2, -1, 0, 1, 2, -9)).toBe('F1 1 on -2 -1 0 1 2');
    expect(scaleOf(1, 2, 3, 4, 5, 6, 7, 9)).toBe('F1 1 on 1 2 3 4 5 6 7');
    expect(scaleOf(0, 0.5, 0.25, 1)).toBe('F1 1 on 0 0.25 0.5 1');
  });

  test('makes choice items once it has keys', () => {
    const [matrix, responses] = ['item,a,b / F1,1,0 / F2,0,1', 'id,F1,F2 / s1,A,C / s2,c,B / s3,B,AB'];
    const expected = ['a b', 'F1 A:- *B:10 C:-', 'F2 A:- B:- *C:01'];
    expect(() => read(matrix, responses)).toThrow(/key of F1 and F2.*--key F1=A/);
    expect(shown(matrix, responses, { key: ['B,C'] })).toEqual(expected);
    expect(shown('item,key,a,b / F1,B,1,0 / F2,C,0,1', responses)).toEqual(expected);
  });
});

describe('a row an option', () => {
  const expected = ['A1 A2', 'Q1 1:10 2:- *3:11', 'Q2 *1:01 2:- 3:-'];
  test.each([
    'Item,coded cat,A1,A2 / 1,3,1,1 / 1,1,1,0 / 2,1,0,1',
    '"",V1,V2,V3,V4 / 1,1,3,1,1 / 2,1,1,1,0 / 3,2,1,0,1',
    'item,option,A1,A2 / -,-,-,- / 1.0,3.0,1E+00,1 / １,1,1,0E+00 / 2.0,1,0,1',
    '1 3 1 1 / 1 1 1 0 / 2 1 0 1',
    '"",item,categ,A1,A2 / 1,1,1,1,0 / 2,1,2,0,0 / 3,1,3,1,1 / 4,2,1,0,1 / 5,2,2,0,0 / 6,2,3,0,0',
    'Question,Option,A1,A2 / 1,1,1,0 / ,2,, / ,3*,1,1 / 2,1,0,1 / ,2,, / ,3,,',
    'item,option,correct,A1,A2 / 1,1,0,1,0 / 1,3,1,1,1 / 2,1,1,0,1',
  ])('%s', (matrix) => expect(shown(matrix)).toEqual(expected));

  test('reads a table in which only keys are coded', () => {
    expect(shown('V1,V2,V3,V4 / 1,1,1,0 / 2,1,0,1', undefined, { options: 3 })).toEqual([
      'A1 A2',
      'Q1 *1:10 2:- 3:-',
      'Q2 *1:01 2:- 3:-',
    ]);
    expect(shown('1,2,1,0 / 2,3,0,1 / 3,2,1,1')[1]).toBe('Q1 1:- *2:10 3:-');
  });

  test('completes the options, those that nobody chose too', () => {
    expect(shown('item,option,a / F1,D,1 / F2,A,1', 'id,F1,F2 / 1,A,A / 2,B,D / 3,D,A')).toEqual([
      'a',
      'F1 A:- B:- C:- *D:1',
      'F2 *A:1 B:- C:- D:-',
    ]);
    expect(shown('item,option,a / F1,5,1 / F2,9,1', 'id,F1,F2 / a,1,3 / b,3,1 / c,9,5')).toEqual([
      'a',
      'F1 1:- 3:- *5:1 9:-',
      'F2 1:- 3:- 5:- *9:1',
    ]);
  });

  test('stars both options that hold all the others', () => {
    expect(shown('item,option,a,b / 1,1,1,1 / 1,2,1,0 / 1,3,1,1')[1]).toBe('Q1 *1:11 2:10 *3:11');
  });

  test('asks for a key that is not evident, and takes it in three ways', () => {
    const matrix = 'item,option,a,b / 1,2,1,0 / 1,1,0,1 / 2,1,1,1';
    const options = [
      { label: '1', attributes: ['b'] },
      { label: '2', attributes: ['a'] },
    ];
    expect(() => read(matrix)).toThrow(expect.objectContaining({ questions: [{ item: 'Q1', options }] }));
    for (const key of ['Q1=2', '1=2', '2,1', 'first'])
      expect(shown(matrix, undefined, { key: [key] })[1]).toBe('Q1 1:01 *2:10');
    expect(() => read(matrix, undefined, { key: ['2'] })).toThrow(/lists 1 key.*2 items/);
    expect(() => read(matrix, undefined, { key: ['Q1=3'] })).toThrow(/cannot be “3”/);
    expect(() => read(matrix, undefined, { key: ['Z=1'] })).toThrow(/names no item/);
  });
});

test.each([
  ['item,a,b / F1,1,0 / F2,2,1 / F3,0,1', '', /^q\.csv:3:2: a is “2”/],
  ['item,a,b / F1,1,0 / F2,0,NA / F3,0,1', '', /^q\.csv:3:3: b is “NA”/],
  ['item,a,b / F1,1,0 / F2,0', '', /^q\.csv:3:3: b has no value/],
  ['1,0 / 2,1 / 0,1', '', /^q\.csv:2:1: A1 is “2”/],
  ['item,a,b / F1,1,0 / F1,0,1', '', /^q\.csv:3: Item F1 has an earlier row/],
  ['item,a,b / F1,1,0 / F2,0,1,1', '', /^q\.csv:3: .*more cells/],
  ['item,a,a / F1,1,0', '', /Two columns are named “a”/],
  ['name,town / a,b', '', /no Q-matrix/],
  [',, / ', '', /empty/],
  [`${'1,0,'.repeat(11)}1`, '', /limit is 20/],
  ['item,option,a / 1,4,1 / 2,1,1', 'V1,V2 / 0,1 / 3,2', /^r\.csv: .*shifted by one/],
  ['item,option,a / 1,4,1 / 2,1,1', 'V1,V2 / 0,1 / 1,1', /right\/wrong scores/],
  ['item,option,a / 1,2,1 / 2,1,1', 'V2,V1 / 1,2 / 2,1', /not in the order of their numbers/],
  ['item,option,a / F1,B,1', 'id,F1 / a,A / b,absent', /“absent”.*--missing/],
])('refuses %s with %s', (matrix, responses, message) =>
  expect(() => read(matrix, responses || undefined)).toThrow(message),
);

test('takes the one sheet that fits, and asks among several', () => {
  const rows = [
    ['item', 'a'],
    ['F1', 1],
    ['F2', 1],
  ];
  const [notes, first, second] = [
    tableOf([['Read me']], 'Notes'),
    tableOf(rows, 'Old'),
    tableOf(rows.slice(0, 2), 'New'),
  ];
  expect(importQMatrix([notes, first]).test.items).toHaveLength(2);
  expect(() => importQMatrix([notes, first, second])).toThrow(/“Old” and “New”.*--sheet/);
  expect(importQMatrix([notes, first, second], { sheet: 'new' }).test.items).toHaveLength(1);
});

describe('responses that name no items', () => {
  test.each(['1,0 / 0,0 / 1,1', 's01,1,0 / s02,0,0 / s03,1,1', '1,NA / 0,0 / 1,1'])(
    'the first student of %s is no header',
    (responses) => expect(shown('a,b / 1,0 / 0,1', responses)).toEqual(['a b', 'Q1 10 on 0 1', 'Q2 01 on 0 1']),
  );

  test('a header may be set apart by spaces', () =>
    expect(shown('a,b / 1,0 / 0,1', 'F1 F2 / 1 0 / 0 1')).toEqual(['a b', 'F1 10 on 0 1', 'F2 01 on 0 1']));
});

test('numbered options are linked to lettered responses', () =>
  expect(read('item,cat,a,b / 1,1,1,1 / 1,2,1,0 / 2,3,0,1', 'id,F1,F2 / s1,A,C / s2,C,B').test.links[0].codes).toEqual([
    'A',
    'B',
    'C',
  ]));
