import { describe, expect, it } from 'vitest';
import { fit, simulate } from '../../../server/engine/index.js';
import { deLaTorre, mean, pearson, sample } from './support.js';

const { responses, truth } = simulate(deLaTorre, { examinees: 2000, groups: ['x', 'y'], seed: 3 });
const link = { group: 'group' };
const result = fit(deLaTorre, [{ rows: responses, link }], { method: 'mc-dina' });
const scores = responses.slice(1).map((row) => row.slice(2).map((label) => +(label === 'A')));
const column = (j) => scores.map((row) => row[j]);
const changed = (change) => responses.map((row, i) => (i ? change([...row], i) : row));

describe('items', () => {
  it('have the difficulty and discrimination of their definitions', () => {
    expect(result.items[20].difficulty).toBeCloseTo(mean(column(20)), 10);
    const rest = scores.map((row) => mean(row.toSpliced(20, 1)));
    expect(result.items[20].discrimination).toBeCloseTo(pearson(column(20), rest), 10);
  });

  it('show what each latent group chose beside what the model expects', () => {
    const { groups, options } = result.items[10];
    expect(groups.map(({ label }) => label)).toEqual(['not A1', 'A1, not A2', 'A1 and A2']);
    expect(groups.reduce((sum, { students, observed }) => sum + students * observed[1], 0)).toBeCloseTo(
      options[1].count,
    );
    expect(groups[1].expected[1]).toBeCloseTo(0.82, 1);
  });

  it('work differently between groups only where they were made to', () => {
    expect(result.items.flatMap(({ dif }) => dif)).toEqual([]);
    const leaked = changed((row, i) => (row[1] === 'y' && i % 3 === 0 ? row.with(12, 'A') : row));
    const flagged = fit(deLaTorre, [{ rows: leaked, link }]).items.filter(({ dif }) => dif.length);
    expect(flagged).toMatchObject([{ id: 'I11', dif: [{ favours: 'y' }] }]);
  });

  it('misfit when the model is wrong for them', () => {
    const slips = simulate(deLaTorre, { examinees: 2000, method: 'mc-s-dina1' });
    const rows = slips.responses.map((row, i) => (slips.truth[i][2] === '0' && i % 2 ? row.with(1, 'B') : row));
    const rmsd = fit(deLaTorre, rows, { method: 'mc-s-dina1' }).items.map((item) => item.rmsd);
    expect(rmsd[0]).toBeGreaterThan(3 * Math.max(...rmsd.slice(1)));
  });
});

describe('fit', () => {
  it('is close for the true model, and names a pair that depends on each other', () => {
    expect(result.fit.srmsr).toBeLessThan(0.03);
    expect(result.fit.worstPairs[0].p).toBeGreaterThan(0.05);
    const copied = changed((row, i) => (i % 2 ? row.with(3, row[2]) : row));
    const [worst] = fit(deLaTorre, copied, { method: 'mc-dina' }).fit.worstPairs;
    const [x, y] = [2, 3].map((at) => copied.slice(1).map((row) => +(row[at] === 'A')));
    expect(worst).toMatchObject({ items: ['I1', 'I2'], observed: expect.closeTo(pearson(x, y), 10) });
    expect(worst.p).toBeLessThan(1e-6);
  });

  it('takes correlations on scales from the categories', () => {
    const test = sample('studies/ordinal.qmc');
    const rows = simulate(test, { examinees: 1500 }).responses;
    const { srmsr, worstPairs } = fit(test, rows).fit;
    const [x, y] = worstPairs[0].items.map((id) => rows.slice(1).map((row) => +row[rows[0].indexOf(id)]));
    expect(worstPairs[0].observed).toBeCloseTo(pearson(x, y), 10);
    expect(srmsr).toBeLessThan(0.03);
  });

  it('does not count a profile as right when the test cannot tell it from another', () => {
    const blind = `${deLaTorre.replace(/[01]{5}/g, '$&0')}\nattribute unasked`;
    const { profile, attributes } = fit(blind, responses, { method: 'mc-dina' }).fit.accuracy;
    expect(profile).toBeCloseTo(result.fit.accuracy.profile / 2, 2);
    expect(attributes.at(-1)).toBeNull();
  });

  it('estimates how many profiles are right', () => {
    const right = mean(result.examinees.map(({ profile }, i) => +(profile === truth[i + 1][1])));
    expect(Math.abs(result.fit.accuracy.profile - right)).toBeLessThan(0.02);
  });
});

describe.each(['mc-npc', 'mc-dina'])('person fit under %s', (method) => {
  it('flags few honest students, and one who gets only the hard items right', () => {
    const odd = ['odd', 'x', ...scores[0].map((_, j) => (j < 12 ? 'D' : 'A'))];
    const flagged = fit(deLaTorre, [...responses, odd], { method }).examinees.map(
      ({ flags }) => +!!flags?.includes('unusual'),
    );
    expect(flagged.at(-1)).toBe(1);
    expect(mean(flagged)).toBeLessThan(0.015);
  });
});

describe('the summary', () => {
  const test =
    'attribute a\nattribute b requires a\nmisconception m\nitem X\n*A a\nB - shows m\nitem Y\n*A b\nB a\nC - shows m';
  const rows = (...answers) => [
    ['id', 'class', 'X', 'Y'],
    ...answers.map((own, i) => [`s${i}`, i < 10 ? 'big' : 'tiny', ...own]),
  ];

  it('counts verdicts, readiness and misconceptions, and keeps a small group out of comparisons', () => {
    const { summary } = fit(test, [
      { rows: rows(...Array(6).fill('AA'), ...Array(4).fill('AB'), 'BC', 'BC'), link: { group: 'class' } },
    ]);
    expect(summary.attributes).toMatchObject([
      { mastered: 10, notYet: 2, ready: 2 },
      { mastered: 6, notYet: 6, ready: 4, share: 0.5 },
    ]);
    expect(summary.profiles).toEqual([
      { verdicts: '11', count: 6 },
      { verdicts: '10', count: 4 },
      { verdicts: '00', count: 2 },
    ]);
    expect(summary.misconceptions).toEqual([{ name: 'm', chosen: 4, chances: 24, students: 2, repeated: 2 }]);
    expect(summary.cohorts).toMatchObject([
      { group: 'big', attributes: [{ share: 1 }, { share: 0.6 }] },
      { group: 'tiny', small: true, attributes: [] },
    ]);
  });

  it('never pools occasions', () => {
    const { summary } = fit(test, [
      { rows: rows('BC', 'BC'), link: { as: 'before' } },
      { rows: rows('AA', 'AA'), link: { as: 'after' } },
    ]);
    expect(summary).toMatchObject({ occasion: 'after', students: 2, attributes: [{ share: 1 }, { share: 1 }] });
    expect(summary.cohorts.find(({ occasion, group }) => occasion === 'before' && !group).attributes[0].share).toBe(0);
  });
});
