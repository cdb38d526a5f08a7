// Does the sampler draw from the right posterior?
import { describe, expect, test } from 'vitest';
import { fit, sample, simulate } from '../../../server/engine/index.js';
import { calibrate, parseDraws } from '../../bench/mcmc/calibration.mjs';
import { passages, WORLDS } from '../../bench/mcmc/worlds.mjs';
import { mean } from '../analysis/support.js';

const sum = (values) => values.reduce((a, b) => a + b, 0);

test.each(WORLDS)('simulation-based calibration gives uniform ranks under $method', (world) => {
  const quantities = calibrate(sample, world, { replications: 30, examinees: 15 });
  expect(quantities.filter(({ p }) => p * quantities.length < 0.01)).toEqual([]);
});

describe('against integration over a grid, under the published priors, with blanks counted wrong', () => {
  const text = `blanks wrong\nattribute a\n${['X', 'Y'].map((id) => `item ${id}\n*A a\nB -\nC -\n`).join('')}`;
  const counts = Object.entries({ 'A,A': 9, 'A,B': 3, 'C,A': 5, 'B,C': 4, 'A,': 4, ',B': 2 });
  const rows = counts.flatMap(([pattern, count]) => Array(count).fill(pattern));
  const csv = ['id,X,Y', ...rows.map((row, i) => `s${i},${row}`)].join('\n');
  const result = fit(text, csv, { method: 'mc-s-dina1', estimator: 'mcmc', priors: 'published', iterations: 4000 });

  const steps = Array.from({ length: 100 }, (_, step) => -9.9 + step / 5);
  const points = steps.flatMap((x) =>
    steps.map((y) => {
      // For each pattern: its probability for a master, and for someone who guesses.
      const given = counts.map(([pattern]) =>
        [1, 0].map((master) =>
          pattern.split(',').reduce((product, answer, j) => {
            const slip = master ? 1 / (1 + Math.exp(-[x, y][j])) : 2 / 3;
            return product * (answer === 'A' ? 1 - slip : answer ? slip / 2 : slip);
          }, 1),
        ),
      );
      const likelihoods = given.map(mean);
      return { x, y, given, likelihoods, density: likelihoods.reduce((all, own, n) => all * own ** counts[n][1], 1) };
    }),
  );
  const total = sum(points.map(({ density }) => density));
  const expected = (of) => sum(points.map((point) => point.density * of(point))) / total;

  test.each(['x', 'y'])('the mean and sd of a slip logit with a long tail (%s)', (axis) => {
    const { estimate, se, ess } = result.parameters['xy'.indexOf(axis)];
    const centre = expected((point) => point[axis]);
    const sd = Math.sqrt(expected((point) => (point[axis] - centre) ** 2));
    expect(Math.abs(estimate - centre)).toBeLessThan((4 * sd) / Math.sqrt(ess));
    expect(se / sd).toBeCloseTo(1, 1);
  });

  test('mastery is averaged over the posterior', () => {
    counts.forEach(([pattern], n) => {
      const mastery = expected(({ given }) => given[n][0] / sum(given[n]));
      expect(result.examinees[rows.indexOf(pattern)].mastery[0]).toBeCloseTo(mastery, 1.5);
    });
  });

  test('LOOIC is that of leaving each student out', () => {
    const elpd = sum(
      counts.map(([, count], n) => -count * Math.log(expected(({ likelihoods }) => 1 / likelihoods[n]))),
    );
    expect(result.fit.looic).toBeCloseTo(-2 * elpd, 0);
  });

  test("the paper's criteria rest on the deviance given the profiles", () => {
    const moment = (point, n, power) =>
      sum(point.given[n].map((own) => own * (-2 * Math.log(own)) ** power)) / sum(point.given[n]);
    const centreAt = (point) => sum(counts.map(([, count], n) => count * moment(point, n, 1)));
    const spreadAt = (point) =>
      sum(counts.map(([, count], n) => count * (moment(point, n, 2) - moment(point, n, 1) ** 2)));
    const deviance = expected(centreAt);
    const variance = expected((point) => spreadAt(point) + (centreAt(point) - deviance) ** 2);
    const { aic, bic, dic } = result.sampling.conditional;
    expect(Math.abs(aic - (deviance + 2 * 2))).toBeLessThan(4 * Math.sqrt(variance / 1000));
    expect(bic - aic).toBeCloseTo((Math.log(rows.length) - 3) * 2, 6);
    expect((dic - aic + 4) / (variance / 2)).toBeCloseTo(1, 0.7);
  });
});

describe('testlets', () => {
  const classWith = (testletVariance) =>
    simulate(passages, { method: 'mc-cdt', examinees: 300, testletVariance }).responses;
  const short = { estimator: 'mcmc', chains: 1, iterations: 200, burnIn: 60 };

  test('the predictive check rejects a model that ignores strong ones, and passes the model that has them', () => {
    const [ignoring, modelling] = ['mc-s-dina1', 'mc-cdt'].map((method) =>
      fit(passages, classWith(2), { ...short, method }),
    );
    expect(ignoring.fit.ppp).toBeLessThan(0.05);
    expect(ignoring.sampling.checks.filter(({ testlet, p }) => testlet && p < 0.05)).toHaveLength(2);
    expect(Math.min(...modelling.sampling.checks.map(({ p }) => p))).toBeGreaterThan(0.05);
    expect(modelling.fit.looic).toBeLessThan(ignoring.fit.looic);
  });

  test('a variance can reach 0 under the default prior', () => {
    const { parameters } = fit(passages, classWith(0), { ...short, method: 'mc-cdt' });
    const lowest = parameters.filter(({ testlet }) => testlet).map(({ interval }) => interval[0]);
    expect(Math.min(...lowest)).toBeLessThan(0.005);
  });
});

test('labels never switch, even where the answers are noise', () => {
  const text = 'attribute a\nscale right 0 1\nitem X on right needs a\nitem Y on right needs a\n';
  const { draws } = sample(text, 'id,X,Y\ns1,0,1\ns2,1,0\ns3,1,1\ns4,0,0', { method: 'dina', iterations: 1000 });
  const gains = parseDraws(draws()).map(
    (draw) => 2 - sum(['slip[X]', 'slip[Y]', 'guess[X]', 'guess[Y]'].map((name) => draw[name])),
  );
  expect(Math.min(...gains)).toBeGreaterThan(0);
  expect(Math.min(...gains)).toBeLessThan(0.05);
});

test('an attribute whose only item is miskeyed is said to hinder', () => {
  const items = ['a', 'a', 'a', 'a', 'a b'].map((needs, j) => `item I${j} on right needs ${needs}\n`);
  const text = `attribute a\nattribute b\nscale right 0 1\n${items.join('')}`;
  const rows = simulate(text, { method: 'dina', examinees: 400, hitRate: 0.95 }).responses;
  const miskeyed = rows.map((row, i) => (i ? row.with(-1, `${1 - row.at(-1)}`) : row));
  const { warnings, parameters } = fit(text, miskeyed, {
    method: 'dina',
    profiles: 'uniform',
    estimator: 'mcmc',
    chains: 1,
    iterations: 200,
  });
  expect(warnings.join()).toContain('Students who have b score lower');
  expect(parameters.find(({ name, item }) => name === 'slip' && item === 'I4').estimate).toBeGreaterThan(0.8);
});

test('a parameter that the data say nothing about keeps its prior, and is marked', () => {
  const text = `attribute a\nscale s 0 1 2\n${['X', 'Y', 'Z'].map((id) => `item ${id} on s needs a\n`).join('')}`;
  const csv = simulate(text, { examinees: 40 }).responses.map((row, i) => (i ? row.with(-1, '') : row));
  const { parameters, warnings } = fit(text, csv, {
    estimator: 'mcmc',
    priors: 'published',
    iterations: 1500,
    burnIn: 300,
  });
  const [intercept, , effect] = parameters.filter(({ item }) => item === 'Z');
  expect(parameters.filter(({ priorOnly }) => priorOnly).map(({ item }) => item)).toEqual(['Z', 'Z', 'Z']);
  expect(intercept.se / 20).toBeCloseTo(1, 1);
  expect(effect.estimate / (20 * Math.sqrt(2 / Math.PI))).toBeCloseTo(1, 1);
  expect(warnings.join()).toContain('The data say nothing about 3 parameters');
});
