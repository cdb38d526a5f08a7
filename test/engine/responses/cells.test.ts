import { describe, expect, it } from 'vitest';
import { code, NUMBERED, quiz, read, refusal } from './support.js';

const file = (...rows: string[]) => `id,zoo,half,boil,noun\n${rows.map((row, i) => `${i + 1},${row}`).join('\n')}`;
const bare = (labels: string) => quiz({ labels, texts: false });
const item = (...texts: string[]) =>
  `attribute a\nitem x\n${texts.map((text, h) => `${h ? '' : '*'}${'ABCD'[h]} ${h ? '-' : 'a'} "${text}"`).join('\n')}`;
const scaled = (labels: string) => `attribute a\nscale s ${labels}\nitem x on s needs a\nitem y on s needs a\n`;

describe('cells name options', () => {
  it('by labels that are not consecutive', () =>
    expect(read(bare('1 3 5 9'), file('1,3,5,9', '9.0,5,3,1'))).toEqual(['1 1359', '2 9531']));

  it("by position, for a scanner's letters and labels in another script", () => {
    const { rows, account } = code(bare('क ख ग घ'), file('A,b,C,D'));
    expect(rows).toEqual(['1 कखगघ']);
    expect(account.decisions.join()).toMatch(/by position/);
  });

  it('by position, though one item has numbers for texts', () =>
    expect(read(quiz(), file('1,2,3,4'))).toEqual(['1 ABCD']));

  it('by label in some columns and by text in others', () =>
    expect(read(quiz(), file('a,3/4,C,RUN', 'Eel,2/3,A,red'))).toEqual(['1 ABCA', '2 DCAB']));

  it('by case where only case differs', () =>
    expect(read(item('AA', 'Aa', 'aa'), 'id,x\n1,Aa\n2,aa\n3,AA')).toEqual(['1 B', '2 C', '3 A']));

  it.each([
    ['0.5', '50%'],
    ['4', '$4'],
    ['1200', '1,200'],
    ['1.75', '1 3/4'],
    ['TRUE', 'True'],
    ["'=1+1", '=1+1'],
    ['-3', '−3'],
    ['4-Mar', '3/4'],
    ['03-Apr', '3/4'],
    ['2026-03-04', '3/4'],
    ['3/4/2026', '3-4'],
    ['Jan-32', '1/32'],
    ['2032-01-01', '1/32'],
  ])('as a spreadsheet left them: %s for %s', (cell, text) =>
    expect(read(item('other', text), `id,x\n1,${cell}`)).toEqual(['1 B']),
  );

  it('by word or by number on a scale', () => {
    const test = scaled('never seldom "very often"');
    expect(read(test, 'id,x,y\n1,Never,VERY OFTEN\n2,2 - seldom,')).toEqual(['1 neververy often', '2 seldom-']);
    expect(read(test, 'id,x,y\n1,1,3')).toEqual(['1 neververy often']);
    expect(read(scaled('0 1'), 'id,x,y\n1,TRUE,false')).toEqual(['1 10']);
  });
});

it('gives a notice when a scale from 0 may be coded from 1, though every value fits', () => {
  const notices = (row: string) => code(scaled('0 1 2 3 4'), `x,y\n${'1,2\n3,4\n'.repeat(10)}${row}`).account.notices;
  expect([notices('1,1'), notices('0,1')]).toEqual([[expect.stringMatching(/No answer on the scale s is 0/)], []]);
});

describe('blanks', () => {
  it('are accounted for, with a notice for double marks', () => {
    const { rows, account } = code(quiz(), [file('NA,,9,BC', '"A, C",*,9.0,-', 'A,B,C,D'), 'missing 9']);
    expect(rows).toEqual(['1 ----', '2 ----', '3 ABCD']);
    expect(account.blanks).toBe(8);
    expect(account.values).toContainEqual({ value: 'BC', count: 1, reason: 'a double mark' });
    expect(account.values).toContainEqual({ value: '9', count: 1, reason: 'a missing code' });
    expect(account.notices).toEqual(['3 double marks count as blanks.']);
  });

  it('include two texts in one cell', () =>
    expect(read(quiz(), file('Whale;Eel,"1/2, 3/4",100,red'))).toEqual(['1 --CB']));

  it('include NA, unless it is a label', () => {
    expect(read(bare('A B C NA'), file('NA,A,B,C'))).toEqual(['1 NAABC']);
    expect(read(item('K', 'Na'), 'id,x\n1,NA\n2,Na')).toEqual(['1 -', '2 B']);
  });

  it('cannot be coded as an option', () => {
    expect(refusal(bare('1 2 3 4'), [file('1,2,3,4'), 'missing 4'])).toMatch(/"4" is also an option of item zoo/);
    expect(refusal(quiz(), [file('A,B,C,D'), 'missing 100'])).toMatch(/option of item boil/);
  });
});

describe('refusals', () => {
  it('name a stray value, its place and the clause for it', () =>
    expect(refusal(bare('1 2 3 4'), file('1,2,3,4', '1,8,3,8'))).toMatch(
      /^1\.csv:3:3: "8" in "half" is no option of item half, which has 1, 2, 3 and 4 \(2 such cells\).*`missing 8`/,
    ));

  it('name only the stray among positions', () =>
    expect(refusal(quiz(), file('1,2,3,4', '1,2,9,4'))).toMatch(/^[^\n]*"9"[^\n]*`missing 9`\.$/));

  it.each([
    [
      'options 1 to 4, coded 0 to 3',
      bare('1 2 3 4'),
      file('0,1,2,3'),
      /coded 0 to 3, shifted.*`codes 0 1 2 3`/,
      'codes 0 1 2 3',
      '1 1234',
    ],
    [
      'a scale 0 to 4, coded 1 to 5',
      scaled('0 1 2 3 4'),
      'id,x,y\n1,1,5',
      /coded 1 to 5, shifted.*`codes 1 2 3 4 5`/,
      'codes 1 2 3 4 5',
      '1 04',
    ],
    [
      'letters, coded 0 to 3',
      bare('A B C D'),
      file('0,1,2,3'),
      /`codes 0 1 2 3`.*`missing 0`/,
      'codes 0 1 2 3',
      '1 ABCD',
    ],
    [
      'numbers that could start at 0 or 1',
      bare('A B C D'),
      file('1,2,3,3'),
      /`codes 1 2 3 4`.*`codes 0 1 2 3`/,
      'codes 1 2 3 4',
      '1 ABCC',
    ],
    ['letters for numbered options', bare('1 2 3 4'), file('A,B,C,D'), /`codes "?A"? /, 'codes A B C D', '1 1234'],
    [
      'a label that is a text too',
      item('B', 'C', 'A'),
      'id,x\n1,B',
      /option B by its label or option A by its text.*`cells labels`.*`cells texts`/,
      'cells texts',
      '1 A',
    ],
    [
      'a position that is a text too',
      item('2', '3', '1'),
      'id,x\n1,3',
      /option B by its text or option C by its position/,
      'codes 1 2 3',
      '1 C',
    ],
    [
      'right and wrong, for options 0 to 3',
      bare('0 1 2 3'),
      file('0,1,1,0'),
      /right and wrong.*`cells labels`/,
      'cells labels',
      '1 0110',
    ],
  ])('%s', (_, test, text, message, clauses, row) => {
    expect(refusal(test, text)).toMatch(message);
    expect(read(test, [text, clauses])).toEqual([row]);
  });

  it.each([
    ['A B C D', ''],
    ['1 2 3 4', ''],
    ['1 2 3 4', 'missing 0'],
    ['A B C D', 'missing 0'],
  ])('never take right and wrong for options %s %s', (labels, clauses) =>
    expect(refusal(bare(labels), [file('1,0,1,1', '0,,1,1'), clauses])).toMatch(/right and wrong/),
  );

  it('name a date that fits no option, or two', () => {
    expect(refusal(quiz(), file('Eel,9-Sep,0,red'))).toMatch(/2:3: "9-Sep".*turned it into a date/);
    expect(refusal(item('1/2', '2/1'), 'id,x\n1,2026-01-02')).toMatch(/could be option A or B/);
  });

  it('do not take texts for double marks', () => {
    expect(refusal(NUMBERED, 'id,Q1,Q2,Q3,Q4\n1,1/2,2/4,1/4,3/4')).toMatch(/"1\/2" in "Q1" is no option/);
    expect(refusal(quiz(), file('AB,B,C,D', 'AC,B,C,D', 'BD,B,C,D'))).toMatch(/mark several options/);
  });

  it('do not guess which way numbers run on a reversed scale', () => {
    const test = `${scaled('no maybe yes')}scale back yes maybe no\nitem z on back needs a`;
    expect(refusal(test, 'id,x,y,z\n1,1,2,3')).toMatch(/both directions/);
  });

  it('name a column of free text', () => {
    const text = file(...Array.from({ length: 300 }, (_, i) => `essay ${i},B,C,D`));
    expect(refusal(quiz(), text)).toMatch(/more than 250 different values/);
  });
});
