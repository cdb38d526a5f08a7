import { describe, expect, it } from 'vitest';
import { compare, fit, METHODS, review, simulate, UsageError } from '../../../server/engine/index.js';
import { deLaTorre, unfinite } from './support.js';

const mixed = `attribute a
attribute b requires a
attribute c
scale correct 0 1
scale marks 0 1 2
testlet story
item P in story\n*A a\nB -
item Q in story\nA a\n*B b\nC -
item R\nA -\nB c\nC a\n*D a c\nE -
item S on correct needs b c
item T on marks needs c`;
const rows = simulate(mixed, { examinees: 60, seed: 2 }).responses;
const [header] = rows;
const silent = (id) => [id, '', '', '', '', ''];
const withColumn = (at, value) => rows.map((row, i) => (i ? row.with(at, value) : row));

describe.each(METHODS)('%s on items of every kind', (method) => {
  it('leaves students with no answers in place, and the others as they were', () => {
    const padded = [header, silent('first'), ...rows.slice(1, 30), silent('middle'), ...rows.slice(30), silent('last')];
    const [plain, result] = [rows, padded].map((own) => fit(mixed, own, { method }));
    expect([0, 30, 62].map((i) => result.examinees[i])).toMatchObject(
      ['first', 'middle', 'last'].map((id) => ({ id, profile: null })),
    );
    const outcomes = ({ examinees }) =>
      examinees.filter(({ answered }) => answered).map(({ id, profile }) => [id, profile]);
    expect(outcomes(result)).toEqual(outcomes(plain));
    expect(result.fit.bic ?? 0).toBeCloseTo(plain.fit.bic ?? 0, 1);
    expect(result.warnings).toContain('3 students answered nothing, and have no profile.');
  });

  it.each([
    ['one student', rows.slice(0, 2), /Too few students|Everybody|Nobody/],
    ['an item that everybody got right', withColumn(1, 'A'), /Everybody got P right/],
    ['one distractor for everybody', withColumn(3, 'E'), /Nobody got R right/],
    ['an item that nobody answered', withColumn(2, ''), /Nobody answered Q/],
  ])('gives finite figures and a notice for %s', (_, own, notice) => {
    const result = fit(mixed, own, { method });
    expect(unfinite(result)).toEqual([]);
    expect(result.examinees.every(({ profile }) => /^[01]{3}$/.test(profile))).toBe(true);
    expect(result.warnings.join('\n')).toMatch(notice);
  });
});

/** Scores two right/wrong items whose guess and slip rates are all `rate`. */
function scoredAt(rate, answers) {
  const test = 'attribute a\nscale s 0 1\nitem P on s needs a\nitem Q on s needs a';
  const calibration = fit(test, answers, { method: 'dina' });
  for (const parameter of calibration.calibration.parameters) parameter.estimate = rate;
  return fit(test, answers, { calibration });
}

it('finds certain answers usual, and an impossible one unusual', () => {
  const { examinees, warnings } = scoredAt(0, 'id,P,Q\nx,1,1\ny,1,0');
  expect(examinees[0].personFit).toBeTypeOf('number');
  expect(examinees[0].personFit).toBeCloseTo(0, 1);
  expect(examinees[1].personFit).toBeLessThan(-2.5);
  expect(warnings.join('\n')).not.toContain('person fit');
});

it('says why a student who answered has no person fit', () => {
  const { examinees, warnings } = scoredAt(0.5, 'id,P,Q\nx,1,1\ny,0,0\nz,,');
  expect(examinees.map(({ personFit }) => personFit)).toEqual([null, null, null]);
  expect(warnings.join('\n')).toContain('no person fit for 2 students');
  expect(fit(mixed, rows).warnings.join('\n')).not.toContain('person fit');
});

it('pools two booklets, and says which pairs nobody saw', () => {
  const all = simulate(deLaTorre, { examinees: 400 }).responses;
  const booklet = (from, to, keep) => ({
    rows: all.filter((_, i) => !i || i % 2 === keep).map((row) => [row[0], ...row.slice(from, to + 1)]),
  });
  const result = fit(deLaTorre, [booklet(1, 18, 0), booklet(13, 30, 1)], { method: 'mc-dina' });
  expect(result.examinees.map(({ answered }) => answered)).toEqual(Array(400).fill(18));
  expect(result.warnings.join('\n')).toMatch(/Nobody answered both items of 144 pairs, such as I1 and I19/);
  expect(unfinite(result)).toEqual([]);
});

it('says when the model has more parameters than the answers can settle', () => {
  const test = `attribute a\nattribute b\nattribute c\nscale correct 0 1\n${['a', 'b', 'c', 'a b c'].map((needs, j) => `item I${j} on correct needs ${needs}`).join('\n')}`;
  const result = fit(test, simulate(test, { examinees: 200 }).responses, { method: 'gdina', estimator: 'ml' });
  expect(unfinite(result)).toEqual([]);
  expect(result.warnings.join('\n')).toMatch(/no degrees of freedom/);
});

it('compares and reviews items of every kind', () => {
  const comparison = compare(mixed, rows);
  expect(comparison.fits.filter(({ recommended }) => recommended)).toHaveLength(1);
  expect(unfinite([comparison, review(mixed, rows)])).toEqual([]);
});

describe('a request', () => {
  it.each([
    [{ method: 'mc-npc', estimator: 'mcmc' }, /--estimator mcmc does not go with mc-npc/],
    [{ method: 'mc-dina', core: 'dina' }, /--core dina does not go with mc-dina/],
    [{ method: 'mc-dina', chains: 4 }, /--chains 4 does not go with --estimator map/],
    [{ method: 'mc-cdt', priors: 'published' }, /--priors published does not go/],
    [{ method: 'dyna' }, /--method must be mc-npc, /],
    [{ metod: 'dina' }, /no setting "metod"/],
  ])('for %j is refused by name', (request, message) => {
    expect(() => fit(mixed, rows, request)).toThrow(UsageError);
    expect(() => fit(mixed, rows, request)).toThrow(message);
  });

  it('for a method that does not suit the test names those that do', () => {
    const { responses } = simulate(deLaTorre, { examinees: 5 });
    expect(() => fit(deLaTorre, responses, { method: 'mc-cdt' })).toThrow(
      /needs choice items in a testlet.*suits mc-npc, npc, mc-dina/,
    );
  });

  it('past the limit on profiles suggests prerequisites', () => {
    const wide = Array.from({ length: 17 }, (_, k) => `attribute a${k}\nitem I${k}\n*A a${k}\nB -`).join('\n');
    const answers = [Array.from({ length: 17 }, (_, k) => `I${k}`), Array(17).fill('A')];
    expect(() => fit(wide, answers)).toThrow(/131,072 profiles, and the limit is 65,536. Declare prerequisites/);
  });
});
