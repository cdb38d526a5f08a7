import { describe, expect, it } from 'vitest';
import { code, csv, NUMBERED, quiz, read, refusal, STEMS, TEXTS } from './support.js';

const IDS = ['Q1', 'Q2', 'Q3', 'Q4'];
const Q = IDS.join();
const DIGITS = quiz({ ids: IDS, labels: '1 2 3 4', texts: false });
const LETTERS = ['A', 'B', 'C', 'D'];

describe('a column for each option', () => {
  const chosen = { s1: ['A', 'B', 'A', 'D'], s2: ['D', '', 'BC', 'A'] };
  const body = (cell: (ticked: boolean, j: number, h: number) => unknown) =>
    Object.entries(chosen).map(([id, answers]) => [
      id,
      ...answers.flatMap((answer, j) => LETTERS.map((letter, h) => cell(answer.includes(letter), j, h))),
    ]);
  const named = ['id', ...IDS.flatMap((id) => LETTERS.map((letter) => `${id}_${letter}`))];
  const spanning = [
    ['Respondent ID', ...STEMS.flatMap((stem) => [stem, '', '', ''])],
    ['', ...TEXTS.flat()],
  ];

  it.each([
    ['dummies', NUMBERED, [named, ...body((ticked) => +ticked)]],
    ['letters', NUMBERED, [named, ...body((ticked, _, h) => (ticked ? LETTERS[h] : ''))]],
    ['texts under a stem', quiz(), [...spanning, ...body((ticked, j, h) => (ticked ? TEXTS[j][h] : ''))]],
    ['numbers under a stem', quiz(), [...spanning, ...body((ticked, _, h) => (ticked ? h + 1 : ''))]],
  ])('is gathered from %s', (_, test, rows) => expect(read(test, csv(rows))).toEqual(['s1 ABAD', 's2 D--A']));

  it('is left alone beside the answer itself', () =>
    expect(read(NUMBERED, `id,${Q},Q4_A,Q4_B\ns1,A,B,C,A,1,0`)).toEqual(['s1 ABCA']));
});

describe('statistics programs', () => {
  it.each([
    ['row names that are options too', `${Q}\n1,1,2,3,NA\n2,4,4,4,4`, ['1 123-', '2 4444']],
    ['row names before ids', `id,${Q}\n1,s1,1,2,3,NA\n2,s2,4,4,4,4`, ['s1 123-', 's2 4444']],
    ["SPSS's missing value", `id,${Q}\ns1,1.00,2.00,3.00,#NULL!`, ['s1 123-']],
    ['a first student whose answers count up', '1,2,3,NA\n4,4,4,4', ['1 123-', '2 4444']],
  ])('reads %s', (_, text, rows) => expect(read(DIGITS, text)).toEqual(rows));

  it('reads stems that were made into names', () =>
    expect(
      read(quiz(), 'id,Pick_the_noun,Which.is.a.mammal.,X12..Half.of.3.2.is,Water.boils.at..in..C.\ns1,D,A,B,C'),
    ).toEqual(['s1 ABCD']));

  it('reads TRUE and FALSE as the labels T and F', () =>
    expect(read(quiz({ ids: ['a', 'b'], labels: 'F T', texts: false }), 'id,a,b\ns1,TRUE,FALSE')).toEqual(['s1 TF']));

  it('does not take V1 for the first item when there is a column to spare', () =>
    expect(refusal(NUMBERED, 'V1,V2,V3,V4,V5\n1,1,2,3,4\n2,4,3,2,1')).toMatch(/"V5".*out of step/));
});

describe('survey and quiz tools', () => {
  it.each([
    [`id,${Q}\n7,A1,A2,A3,A1`],
    ['id,G01Q01,G01Q02,G02Q03,G02Q04\n7,AO01,AO02,AO03,AO01'],
    [
      csv([
        ['id', ...STEMS.map((stem, j) => `G01Q0${j + 1}. ${stem}`)],
        [7, 'Whale [A1]', '3/4 [A2]', '100 [A3]', 'run [A1]'],
      ]),
    ],
  ])('reads answer codes in %j', (text) => expect(read(quiz({ ids: IDS }), text)).toEqual(['7 ABCA']));

  it('does not take a count of correct answers for the key', () => {
    const rows = STEMS.map((stem, j) => [stem, 1, 1, TEXTS[j][j], TEXTS[j][3 - j]]);
    expect(read(quiz(), csv([['Question', 'Correct', 'Incorrect', 'Ada', 'Bo'], ...rows]))).toEqual([
      'Ada ABCD',
      'Bo DCBA',
    ]);
  });

  it('does not take an empty row for an attempt that never ended', () =>
    expect(
      code(NUMBERED, `id,Attempt,Submitted,${Q}\ns1,1,2026-01-05 10:00,A,B,C,D\n,,,,,,\n\n`).account.notices,
    ).toEqual([]));

  it('does not count an attempt that never ended', () =>
    expect(read(NUMBERED, `id,Attempt,Submitted,${Q}\ns1,1,2026-01-05 10:00,A,B,C,D\ns1,2,,B,,,`)).toEqual([
      's1 ABCD',
    ]));
});

describe('reports of scanners and platforms', () => {
  it('refuses one that prints a dot for a right answer', () => {
    const text = `id,${Q}\n${['.,A,A,A', 'B,.,B,B', 'C,C,.,C', 'D,D,D,.'].map((row, i) => `s${i},${row}`).join('\n')}`;
    expect(refusal(NUMBERED, text)).toMatch(/No answer in this file is right.*`missing \.`/);
    expect(read(NUMBERED, [text, 'missing .'])[0]).toBe('s0 -AAA');
    expect(read(NUMBERED, `${text}\ns4,A,.,.,.`)).toHaveLength(5);
  });

  it('refuses a second header in another order', () =>
    expect(refusal(NUMBERED, `,${Q}\ns1,A,B,C,D\n,Q2,Q1,Q3,Q4\ns2,B,A,C,D`)).toMatch(
      /3: This row names the questions again/,
    ));

  it('says that a first row of right answers may be the key', () => {
    const notices = (first: string) => code(NUMBERED, `id,${Q}\n${first}\n4172,A,A,C,D`).account.notices;
    expect(notices('0000,A,B,C,D')).toEqual([expect.stringContaining('If it is the key')]);
    expect(notices('0000,A,B,C,A')).toEqual([]);
    expect(notices('Teacher,A,B,C,D')).toEqual([expect.stringContaining('If it is the key')]);
    expect(read(NUMBERED, `id,${Q}\nANSWER SHEET,A,B,C,D\n4172,A,A,C,D`)).toEqual(['4172 AACD']);
  });

  it('offers to count questions from 0', () => {
    const text = 'id,item_0,item_1,item_2,item_3\ns1,A,B,C,D';
    expect(refusal(quiz(), text)).toContain('`answers item_0`');
    expect(read(quiz(), [text, 'answers item_0'])).toEqual(['s1 ABCD']);
  });

  it('keeps the place of a linked column among answers by position', () =>
    expect(read(quiz(), ['id,w,x,y,z,grade\ns1,A,B,C,D,A', 'answers w column half x'])).toEqual(['s1 ABCD']));

  it('takes no tally for a student', () => {
    const rows = STEMS.map((stem, j) => [stem, 0, TEXTS[j][j], TEXTS[j][3 - j]]);
    expect(read(quiz(), csv([['Question', 'To grade', 'Ada', 'Bo'], ...rows]))).toEqual(['Ada ABCD', 'Bo DCBA']);
  });
});

describe('exports in other languages', () => {
  it.each([
    ['Cognome,Nome,Iniziato,Completato', 'Risposta', '9 maggio 2026 10:00', '2 giugno 2026 09:00'],
    [
      'Apellido(s),Nombre,Comenzado el,Finalizado',
      'Respuesta',
      '9 de diciembre de 2025 10:00',
      '2 de enero de 2026 09:00',
    ],
    ['Nachname,Vorname,Begonnen am,Beendet', 'Antwort', '9. März 2026 10:00', '2. Mai 2026 09:00'],
    ['Фамилия,Имя,Тест начат,Завершено', 'Ответ', '9 января 2026 10:00', '2 февраля 2026 09:00'],
    ['姓,名,開始日時,受験完了', '解答', '2026年 01月 9日 10:00', '2026年 02月 2日 09:00'],
  ])('count the last finished attempt under %s', (who, answer, early, late) => {
    const rows = [
      [who, ...IDS.map((_, j) => `${answer} ${j + 1}`)],
      ['Lind,Ada', late, late, 'A,B,C,D'],
      ['Lind,Ada', early, early, 'A,A,A,A'],
      ['Chen,Ada', early, early, 'B,B,B,B'],
      ['Chen,Ada', late, '-', 'C,-,-,-'],
    ];
    expect(read(quiz(), rows.join('\n'))).toEqual(['Ada Lind ABCD', 'Ada Chen BBBB']);
  });
});

describe('a mistyped clause in a list', () => {
  const text = `Number,${Q},Notes,Class\n7,1,4,8,2,,x`;

  it.each(['missing 8 di 1', 'missing 8 di "Number"', 'missing 8 ignore Notes gruop Class'])(
    'is refused in %s',
    (clauses) => expect(refusal(NUMBERED, [text, clauses])).toMatch(/If the clause `(id|group)` is meant/),
  );

  it('is noticed where nothing is lost', () =>
    expect(code(NUMBERED, [text, 'missing 8 sa "before"']).account.notices).toEqual([expect.stringContaining('`as`')]));

  it.each([
    [text, 'missing 8 ND 9'],
    [text.replace('8', 'nd'), 'missing 8 nd 9'],
    [`id,${Q}\n7,sd,d,a,sa`, 'codes sd d nd a sa'],
  ])('is not seen in real codes', (...file) =>
    expect(
      code(quiz({ ids: IDS, labels: 'V W X Y Z', texts: false }), [file[0].replace(',4,', ',5,'), file[1]]).account
        .notices,
    ).toEqual([]),
  );
});

describe('students and other rows', () => {
  it('keeps a student named Sum, and leaves out a row of points', () => {
    expect(read(NUMBERED, `name,${Q}\nAda,A,B,C,D\nSum,B,B,B,B`)).toEqual(['Ada ABCD', 'Sum BBBB']);
    expect(read(DIGITS, `name,${Q}\nPoints,1,1,1,1\nAda,1,2,3,4`)).toEqual(['Ada 1234']);
  });

  it.each([
    ['id', 's01 s02 s03 s04'],
    ['id', 'S1 S2 S3 S4 S5'],
    ['', 's01 s02 s03 s04 s05'],
    ['Student', 'S1 S2 S3 S4'],
  ])('does not take the students under "%s", %s, for the items S1 to S4', (corner, list) => {
    const ids = list.split(' ');
    const text = [`${corner},${Q}`, ...ids.map((id) => `${id},A,B,C,D`)].join('\n');
    expect(read(quiz({ ids: ['S1', 'S2', 'S3', 'S4'] }), text)).toEqual(ids.map((id) => `${id} ABCD`));
  });

  it('does not take students for items in a long file or beside strings either', () => {
    const test = quiz({ ids: ['S1', 'S2', 'S3', 'S4'] });
    const long = ['s01', 's02'].flatMap((id) => LETTERS.map((letter, j) => [id, j + 1, letter]));
    for (const text of [csv([['id', 'item', 'answer'], ...long]), 'id,answers\ns01,ABCD\ns02,ABCD'])
      expect(read(test, text)).toEqual(['s01 ABCD', 's02 ABCD']);
  });

  it('keeps a student with neither id nor answers in place, but not padding', () => {
    expect(read(NUMBERED, `${Q}\nA,B,C,D\n,,,\n`)).toEqual(['1 ABCD', '2 ----']);
    expect(read(NUMBERED, `${Q}\nA,B,C,D\n,,,\n,,,\n`)).toEqual(['1 ABCD']);
    expect(read(quiz({ ids: ['Q1'] }), 'Q1\nA\n\nB\n\n')).toEqual(['1 A', '2 -', '3 B']);
  });
});

describe('versions', () => {
  it.each(['Answer Key', 'Key ID', 'Form Used', 'Which version?', 'Assessment Version'])(
    'refuses undeclared ones under %s',
    (header) => expect(refusal(NUMBERED, `id,${header},${Q}\ns1,A,A,B,C,D\ns2,B,A,B,C,D`)).toMatch(/declares no form/),
  );

  const test = `${quiz()}form A zoo half boil noun\nform B noun boil half zoo`;

  it("asks about a column that holds the forms' names", () => {
    const text = `id,pile,${Q}\ns1,A,A,B,C,D\ns2,B,D,C,B,A`;
    expect(refusal(test, text)).toMatch(/`forms "?pile"?`.*`ignore "?pile"?`/);
    expect(read(test, [text, 'forms pile'])).toEqual(['s1 ABCD', 's2 ABCD']);
    expect(read(test, [text, 'group pile'])).toEqual(['s1 ABCD', 's2 DCBA']);
  });

  it('takes one character of a line as a range', () =>
    expect(read(test, ['001AABCD\n002BDCBA', 'id 1-3 forms 4-4'])).toEqual(['001 ABCD', '002 ABCD']));
});
