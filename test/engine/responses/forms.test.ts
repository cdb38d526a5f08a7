import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { code, csv, NUMBERED, quiz, read, refusal, STEMS, TEXTS } from './support.js';

const FORM_B = 'form B noun(D C B A) zoo half(B A C D) boil\n';
const FORMS = `${quiz()}form A zoo half boil noun\n${FORM_B}`;
const VERSIONS = 'id,Version,Stu1,Stu2,Stu3,Stu4\n1,A,A,B,C,D\n2,B,A,A,A,C';
const keyed = (...rows: string[]) => `id,Version,Stu1,Stu2,Stu3,Stu4,Key1,Key2,Key3,Key4\n${rows.join('\n')}`;

describe('forms', () => {
  it('undo any shuffle of items and options', () => {
    const shuffle = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    const four = <T>(arbitrary: fc.Arbitrary<T>) => fc.array(arbitrary, { minLength: 4, maxLength: 4 });
    fc.assert(
      fc.property(shuffle, four(shuffle), four(fc.nat(3)), (items, orders, picks) => {
        const ids = ['zoo', 'half', 'boil', 'noun'];
        const test = `${quiz()}form X ${items.map((j) => `${ids[j]}(${orders[j].map((h) => 'ABCD'[h]).join(' ')})`).join(' ')}`;
        const letters = items.map((j) => 'ABCD'[orders[j].indexOf(picks[j])]);
        const files = [
          `id,Q1,Q2,Q3,Q4\n17,${letters.join()}`,
          `17 ${letters.join('')}`,
          csv([
            ['id', ...items.map((j) => ids[j])],
            [17, ...letters],
          ]),
          csv([
            ['id', ...STEMS],
            [17, ...picks.map((h, j) => TEXTS[j][h])],
          ]),
          csv([['id', 'question', 'answer'], ...letters.map((letter, at) => [17, at + 1, letter])]),
        ];
        for (const text of files)
          expect(read(test, [text, 'form X'])).toEqual([`17 ${picks.map((h) => 'ABCD'[h]).join('')}`]);
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it("come from a column of each student's version, named or found", () => {
    expect(read(FORMS, VERSIONS)).toEqual(['1 ABCD', '2 ABCD']);
    expect(read(FORMS, [VERSIONS.replace('Version', 'Colour'), 'forms Colour'])).toEqual(['1 ABCD', '2 ABCD']);
    expect(read(FORMS, '101 A ABCD\n102 B AAAC')).toEqual(['101 ABCD', '102 ABCD']);
  });

  it('leave out the items that they do not print', () =>
    expect(read(`${quiz()}form A zoo half boil\nform B noun boil`, 'id,form,Q1,Q2,Q3\n1,A,A,B,\n2,B,D,C,')).toEqual([
      '1 AB-_',
      '2 __CD',
    ]));

  it.each([
    [
      'two versions and no forms',
      quiz(),
      VERSIONS,
      '',
      /3:2: "Version" has the versions "A" and "B".*`form B zoo half boil …`/,
    ],
    ['two versions in fixed width', quiz(), '101 A ABCD\n102 B AAAC', '', /2:5: .*versions "A" and "B"/],
    ['a version that is not declared', FORMS, `${VERSIONS}\n3,C,A,A,A,A`, 'forms Version', /4:2: .*no form "C"/],
    ['a first version that nothing vouches for', quiz() + FORM_B, VERSIONS, 'forms Version', /no form "A"/],
    ['a second version alone', quiz(), 'id,Version,Stu1,Stu2,Stu3,Stu4\n2,B,A,A,A,C', '', /no form "B"/],
    ['another version than the link says', FORMS, VERSIONS, 'form A', /everybody sat form A.*`forms Version`/],
    [
      'another letter than the link says',
      FORMS,
      'id,Version,1,2,3,4\ns,C,A,A,A,A',
      'form A',
      /sat form A, but "Version" has "C"/,
    ],
    ['a student with no version', FORMS, `${VERSIONS}\n3,,A,A,A,A`, '', /4:2: This student has no version/],
    [
      'a key that contradicts the stars',
      quiz(),
      keyed('1,A,A,A,A,A,A,B,D,D'),
      '',
      /2:9: .*D for boil, where the test stars C/,
    ],
    ['a key that contradicts the form', FORMS, keyed('1,B,A,A,A,A,A,B,C,D'), '', /contradicts the test's form B/],
    [
      'a row of keys that contradicts the stars',
      quiz(),
      'id,Q1,Q2,Q3,Q4\nKEY,A,A,A,C\n1,A,A,A,A',
      '',
      /2:3: .*contradicts/,
    ],
    ['a long file whose key does', quiz(), 'id,item,answer,key\n1,zoo,A,B\n1,half,A,B', '', /B for zoo/],
  ])('refuse %s', (_, test, text, clauses, message) => expect(refusal(test, [text, clauses])).toMatch(message));

  it("take the first version as written when the file's key bears it out", () => {
    const { rows, account } = code(quiz() + FORM_B, keyed('1,A,A,B,C,D,A,B,C,D', '2,B,A,A,A,C,A,A,A,C'));
    expect(rows).toEqual(['1 ABCD', '2 ABCD']);
    expect(account.decisions).toContain("The file's own key agrees with the stars.");
  });

  it('accept either of two starred answers as the key', () => {
    const test = quiz().replace('B - "Shark"', '*B a "Shark"');
    expect(read(test, keyed('1,A,B,B,C,D,B,B,C,D', '2,A,A,B,C,D,AB,B,C,D'))).toEqual(['1 BBCD', '2 ABCD']);
  });

  it('are not confused with a class that is called a form', () => {
    const text = 'id,Form,Q1,Q2,Q3,Q4\n1,7B,A,B,C,D\n2,7C,A,B,C,D';
    expect(refusal(quiz(), text)).toMatch(/`ignore "?Form"?`/);
    expect(code(quiz(), [text, 'group "Form"']).groups).toEqual(['7B', '7C']);
  });

  it('ask whether Q1 is an id or a printed number, unless a key tells', () => {
    const [test, text] = [`${NUMBERED}form B Q2 Q1 Q3 Q4`, 'id,Q1,Q2,Q3,Q4\n1,B,A,C,D'];
    expect(refusal(test, [text, 'form B'])).toMatch(/`match numbers`.*`match ids`/);
    expect(read(test, [text, 'form B match numbers'])).toEqual(['1 ABCD']);
    expect(read(test, [text, 'form B match ids'])).toEqual(['1 BACD']);
    expect(read(test, [`${text}\nKey,B,A,C,D`, 'form B'])).toEqual(['1 ABCD']);
  });

  it('give a notice when the test has some and the file names none', () =>
    expect(code(FORMS, 'id,Q1,Q2,Q3,Q4\n1,A,B,C,D').account.notices.join()).toMatch(/nothing says which/));
});
