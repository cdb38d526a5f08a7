import { describe, expect, it } from 'vitest';
import { code, csv, quiz, read, refusal, STEMS } from './support.js';

const REWORDED = [
  'Which animal is a mammal?',
  'Find half of \\frac{3}{2}',
  'When does water boil?',
  'Which is the noun?',
];
const [WRITTEN, SWAPPED] = [
  [0, 1, 2, 3],
  [1, 0, 2, 3],
];
const NUMBERS = ['Q1', 'Q2', 'Q3', 'Q4'];
const answers = (order: number[]) => order.map((j) => 'ABCD'[j]);

/** One student, who is always right, under the questions in the given order. */
const LAYOUTS: Record<string, (texts: string[], given: string[]) => unknown[][]> = {
  'in the header': (texts, given) => [
    ['id', ...texts.map((text, at) => `Q${at + 1}: ${text}`)],
    ['s1', ...given],
  ],
  'in a second row': (texts, given) => [
    ['StudentId', ...NUMBERS],
    ['Student ID', ...texts],
    ['s1', ...given],
  ],
  'in the row above': (texts, given) => [
    ['', ...texts],
    ['id', ...NUMBERS],
    ['s1', ...given],
  ],
  'beside each answer': (texts, given) => [
    ['id', ...WRITTEN.flatMap((at) => [`Question ${at + 1}`, `Response ${at + 1}`])],
    ['s1', ...WRITTEN.flatMap((at) => [texts[at], given[at]])],
  ],
  'in a long file': (texts, given) => [
    ['id', 'Question number', 'Question text', 'Answer'],
    ...WRITTEN.map((at) => ['s1', at + 1, texts[at], given[at]]),
  ],
  'beside an id that counts': (texts, given) => [
    ['Username', 'Question ID', 'Question', 'Answer'],
    ...WRITTEN.map((at) => ['s1', `Question ID ${at + 1}`, texts[at], given[at]]),
  ],
  'in a turned file': (texts, given) => [
    ['Question number', 'Question', 's1'],
    ...WRITTEN.map((at) => [at + 1, texts[at], given[at]]),
  ],
};

describe.each(Object.entries(LAYOUTS))('a question with a number, and its text %s', (_, rowsOf) => {
  const file = (texts: string[], order: number[]) =>
    csv(
      rowsOf(
        order.map((j) => texts[j]),
        answers(order),
      ),
    );
  const tests = [quiz(), quiz({ ids: NUMBERS })];

  it.each(tests)("goes by a stem that is the test's (%#)", (test) => {
    const { rows, account } = code(test, file(STEMS, SWAPPED));
    expect(rows).toEqual(['s1 ABCD']);
    expect(account.notices.join()).not.toContain('wording');
  });

  it.each(tests)('goes by number where it is reworded, and says so (%#)', (test) => {
    const { rows, account } = code(test, file(REWORDED, WRITTEN));
    expect(rows).toEqual(['s1 ABCD']);
    expect(account.notices.join()).toContain("wording is not the test's");
  });

  it.each(tests)('is refused where the wording is that of another item, and either way settles it (%#)', (test) => {
    const text = file(REWORDED, SWAPPED);
    const [, byWording, byNumber] = /more like item.*: `(column .*)`\..*: `(match .*)`/.exec(refusal(test, text))!;
    expect(read(test, [text, byWording])).toEqual(['s1 ABCD']);
    expect(read(test, [text, byNumber])).toEqual(['s1 BACD']);
  });
});

it('refuses numbers that stand for other questions from student to student', () => {
  const rows = [WRITTEN, SWAPPED].flatMap((order, i) => order.map((j, at) => [i + 7, at + 1, REWORDED[j], 'ABCD'[j]]));
  expect(refusal(quiz(), csv([['id', 'Q #', 'Q Text', 'Answer'], ...rows]))).toContain('not the same question');
});

it('takes no words that every header has for a wording', () =>
  expect(
    code(
      quiz(),
      csv([
        ['id', ...WRITTEN.map((at) => `${at + 1}. Pick the best one`)],
        ['s1', ...answers(WRITTEN)],
      ]),
    ).account.notices,
  ).toEqual([]));
