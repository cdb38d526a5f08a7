import { describe, expect, it } from 'vitest';
import { code, NUMBERED, read, refusal } from './support.js';

const Q = 'Q1,Q2,Q3,Q4';

describe('students', () => {
  it('stay in place with no answers', () => {
    expect(read(NUMBERED, `id,${Q}\n1,,,,\n2,A,B,C,D\n3,,,,\n4,A,A,A,A\n5,,,,\n`)).toEqual([
      '1 ----',
      '2 ABCD',
      '3 ----',
      '4 AAAA',
      '5 ----',
    ]);
    expect(read(NUMBERED, `${Q}\n,,,\nA,B,C,D\n,,,\nA,A,A,A\nNA,NA,NA,NA\n`)).toEqual([
      '1 ----',
      '2 ABCD',
      '3 ----',
      '4 AAAA',
      '5 ----',
    ]);
  });

  it('keep their ids as typed', () => {
    const ids = [
      '007',
      '7',
      '1e3',
      '<script>',
      '=1+1',
      '#12',
      'Max',
      'N',
      '12345678901234567890',
      'Count Basie',
      'José',
    ];
    expect([...code(NUMBERED, `id,${Q}\n${ids.map((id) => `${id},A,B,C,D`).join('\n')}`).ids]).toEqual(ids);
  });

  it('are not taken for a key or a summary by their names', () =>
    expect(
      read(NUMBERED, `Last name,First name,id,${Q}\nKey,Max,1,B,B,B,B\nSum,Min,2,A,A,A,A\nMean,,3,C,C,C,C`),
    ).toEqual(['1 BBBB', '2 AAAA', '3 CCCC']));

  it('without an id go by another, or by their place', () => {
    const { ids, account } = code(NUMBERED, `id,name,${Q}\n1,Ada,A,B,C,D\n,Bo,A,B,C,D\n,,A,B,C,D`);
    expect(ids).toEqual(['1', 'Bo', '#3']);
    expect(account.notices.join()).toMatch(/1 student has no id/);
  });

  it('are all kept when ids repeat, with a notice', () => {
    const { rows, account } = code(NUMBERED, `id,${Q}\n1,A,B,C,D\n1,B,B,B,B`);
    expect(rows).toEqual(['1 ABCD', '1 BBBB']);
    expect(account.notices).toEqual(['1 id is repeated (1). Every row is kept as a student.']);
  });

  it('are refused past the limit on cells', () => {
    const test = `attribute a\nscale s 0 1\n${Array.from({ length: 5000 }, (_, j) => `item i${j} on s needs a`).join('\n')}`;
    expect(refusal(test, `i1,i2\n${'1,0\n'.repeat(41_000)}`)).toMatch(/limit of 200,000,000 response cells/);
  });
});

describe('attempts', () => {
  const twice = (header: string, first: string, last: string) =>
    `id,${header},${Q}\n1,${last},B,B,B,B\n2,${first},C,C,C,C\n1,${first},A,A,A,A`;

  it.each([
    ['Attempt', '9', '10'],
    ['Timestamp', '2026/03/09 11:10:05 AM GMT+1', '2026/03/09 1:10:05 PM GMT+1'],
    ['Submitted at', '2026-03-09T10:00:00+02:00', '2026-03-09T09:00:00Z'],
    ['Completed', '9 March 2026  9:09 AM', '10 March 2026  8:00 AM'],
    ['End Date', '28.02.2026 09:00', '01.03.2026 08:00'],
    ['Completion time', '2/28/26 9:00', '3/1/26 8:00'],
    ['Timestamp', '3/9/2026 9:00:00', '3/9/2026 10:00:00'],
  ])('are ordered by %s: %s, then %s', (header, first, last) => {
    const text = twice(header, first, last);
    const { rows, account } = code(NUMBERED, text);
    expect(rows).toEqual(['1 BBBB', '2 CCCC']);
    expect(account.skipped).toEqual([{ reason: 'not the last attempt', count: 1, rows: [4] }]);
    expect(read(NUMBERED, [text, 'attempt first'])).toEqual(['2 CCCC', '1 AAAA']);
    expect(read(NUMBERED, [text, 'attempt all'])).toHaveLength(3);
  });

  it('are not ordered by dates that could be read two ways', () => {
    const text = twice('Date', '01/02/2026', '02/01/2026');
    expect(refusal(NUMBERED, text)).toMatch(/`dates day-first`.*`dates month-first`/);
    expect(read(NUMBERED, [text, 'dates day-first'])).toEqual(['2 CCCC', '1 AAAA']);
  });

  it('count only when finished', () => {
    const { rows, account } = code(
      NUMBERED,
      `id,Attempt,Status,${Q}\n1,1,Finished,A,A,A,A\n1,2,In progress,B,,,\n2,,Missing`,
    );
    expect(rows).toEqual(['1 AAAA']);
    expect(account.notices).toEqual(['1 student has no finished attempt (2) and was left out.']);
    expect(read(NUMBERED, `id,Finished,${Q}\n1,True,A,A,A,A\n2,False,B,,,`)).toEqual(['1 AAAA']);
  });

  it('are not made of two people with one id or one name', () => {
    expect(read(NUMBERED, `id,name,attempt,${Q}\n1,Ada Lind,1,A,A,A,A\n1,Bo Ek,2,B,B,B,B`)).toHaveLength(2);
    expect(read(NUMBERED, `id,name,attempt,${Q}\n1,Ada Lind,1,A,A,A,A\n1,ada l.,2,B,B,B,B`)).toEqual(['1 BBBB']);
    expect(read(NUMBERED, `name,email,attempt,${Q}\nAda,a@x,1,A,A,A,A\nAda,b@x,2,B,B,B,B`)).toHaveLength(2);
  });

  it('are told apart in a long file', () => {
    const sitting = (extra: string, answer: string) =>
      Q.split(',')
        .map((item) => `1,${item},${answer},${extra}\n`)
        .join('');
    expect(read(NUMBERED, `id,item,answer,attempt\n${sitting('2', 'B')}${sitting('1', 'A')}`)).toEqual(['1 BBBB']);
    expect(read(NUMBERED, `id,item,answer,timestamp\n1,Q2,C,2026-01-02\n${sitting('2026-01-01', 'A')}`)).toEqual([
      '1 ACAA',
    ]);
    expect(refusal(NUMBERED, `id,item,answer,room\n${sitting('x', 'A')}1,Q2,C,x`)).toMatch(
      /6:3: "1" answers "Q2" here and in row 3/,
    );
  });
});

describe('several files', () => {
  const [early, late] = ['id,Q1,Q2,Q3\n1,A,B,', 'id,Q3,Q4\n2,C,D'];

  it('are pooled, and an item that a file lacks is not a blank', () =>
    expect(read(NUMBERED, early, late)).toEqual(['1 AB-_', '2 __CD']));

  it('must have every item between them', () =>
    expect(refusal(NUMBERED, early, 'id,Q2,Q3\n2,C,D')).toMatch(/No linked file has a column for item Q4/));

  it('are not pooled unasked when their ids overlap', () => {
    const same = late.replace('\n2', '\n1');
    expect(refusal(NUMBERED, early, same)).toMatch(
      /^2\.csv: 1 id.*1\.csv.*`as "after"`.*`overlap join`.*`overlap keep`/,
    );
    expect(read(NUMBERED, early, [same, 'overlap join'])).toEqual(['1 ABCD']);
    expect(read(NUMBERED, early, [same, 'overlap keep'])).toEqual(['1 AB-_', '1 __CD']);
    expect(refusal(NUMBERED, `id,${Q}\n1,A,A,A,A`, [same, 'overlap join'])).toMatch(/answered Q3 differently/);
  });

  it('keep occasions apart', () => {
    const { rows, occasions, groups } = code(
      NUMBERED,
      [`id,${Q}\n1,A,A,A,A`, 'as "before"'],
      [`id,set,${Q}\n1,x,B,B,B,B`, 'as "after" group set'],
    );
    expect([rows, occasions, groups]).toEqual([
      ['1 AAAA', '1 BBBB'],
      ['before', 'after'],
      ['', 'x'],
    ]);
  });

  it('number their students on when they have no ids', () =>
    expect(read(NUMBERED, `${Q}\nA,A,A,A`, `${Q}\nB,B,B,B`)).toEqual(['1 AAAA', '2 BBBB']));
});

it('keeps thousands of ids as typed, and finds the one that comes again', () => {
  const ids = [...Array.from({ length: 5000 }, (_, i) => `${'0é'.repeat(i % 9)}${i}`), '0é1'];
  const responses = code(NUMBERED, `id,${Q}\n${ids.map((id) => `${id},A,B,C,D`).join('\n')}`);
  expect([...responses.ids]).toEqual(ids);
  expect(responses.accounts[0].notices).toEqual([expect.stringContaining('1 id is repeated (0é1)')]);
});
