import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Kept } from '../../../server/engine/estimation/mcmc/kept.js';
import { fit, sample, simulate, suitableMethods, parseTest, UsageError } from '../../../server/engine/index.js';
import { parseDraws } from '../../bench/mcmc/calibration.mjs';
import { WORLDS } from '../../bench/mcmc/worlds.mjs';
import { folderWith, qmc } from '../../support.js';
import { mean, unfinite } from '../analysis/support.js';

const mixed = `${WORLDS[1].text}scale s 0 1 2\nitem S1 on s needs a\nitem S2 on s needs a\nitem S3 on s needs a b\n`;
const { responses } = simulate(mixed, { examinees: 60, blanks: 0.1 });
const mcmc = (settings, rows = responses, lent = {}) =>
  fit(mixed, rows, { estimator: 'mcmc', method: 'mc-dina', ...settings }, lent);

const methods = suitableMethods(parseTest(mixed)).filter(({ parametric }) => parametric);

test.each([...methods, { method: 'ordm', profiles: 'independent', core: 'dina' }])(
  '$method gives mastery near that of the map fit',
  ({ method, profiles, core }) => {
    // The model's own data: under a wrong model the posterior is skewed, and its mean rightly leaves its mode.
    const own = simulate(mixed, { examinees: 60, blanks: 0.1, method }).responses;
    const result = mcmc({ method, profiles, core, chains: 1, iterations: 250, burnIn: 100 }, own);
    expect(unfinite(result)).toEqual([]);
    const map = fit(mixed, own, { method, profiles, core });
    const gaps = result.examinees.flatMap(({ mastery }, i) =>
      mastery.map((share, k) => Math.abs(share - map.examinees[i].mastery[k])),
    );
    expect(mean(gaps)).toBeLessThan(0.1);
  },
);

describe('left to itself', () => {
  test('a run goes on until it has converged', () => {
    const result = mcmc({});
    expect(result.fit.converged).toBe(true);
    expect(result.parameters.filter(({ rhat, ess, essTail }) => !(rhat < 1.01 && ess > 400 && essTail > 400))).toEqual(
      [],
    );
  });

  test('a run that cannot settle stops at the cap, and names the parameters', () => {
    // One item cannot tell two classes apart, and with no burn-in nothing is tuned to that.
    const rows = [['id', 'S'], ...Array.from({ length: 150 }, (_, i) => [`s${i}`, `${i % 3}`])];
    const settings = { estimator: 'mcmc', method: 'ordm', priors: 'published', chains: 1, burnIn: 0 };
    const result = fit('attribute a\nscale s 0 1 2\nitem S on s needs a\n', rows, settings);
    expect(result.fit.converged).toBe(false);
    expect(result.sampling.iterations).toBe(25_000);
    expect(result.sampling.verdict).toMatch(/after the limit of 25,000 iterations.*effect S a/);
    expect(result.warnings).toContain(result.sampling.verdict);
  });

  test('one student, and one who answered nothing, give finite results', () => {
    const result = mcmc({ method: 'mc-s-dina1' }, [
      ...responses.slice(0, 2),
      responses[2].map((cell, c) => (c ? '' : cell)),
    ]);
    expect(result.fit.converged).toBe(true);
    expect(unfinite(result)).toEqual([]);
    expect(result.examinees[1].profile).toBeNull();
  });
});

test('a run that is too short names what did not settle, and is not marked converged', () => {
  const messages = [];
  const result = mcmc({ chains: 2, iterations: 90, burnIn: 40 }, responses, {
    progress: ({ message }) => messages.push(message),
  });
  const { sampling, parameters } = result;
  expect(result.fit.converged).toBe(false);
  expect(sampling).toMatchObject({ chains: 2, iterations: 90, burnIn: 40 });
  expect(sampling.unsettled).toHaveLength(parameters.length);
  const { name, item, profile } = parameters[sampling.unsettled[0]];
  expect(sampling.verdict).toContain(`(${name} ${item ?? profile}`);
  expect(result.warnings).toContain(sampling.verdict);
  expect(sampling.traces[0].chains.map((chain) => chain.length)).toEqual([50, 50]);
  expect(messages.join()).toMatch(/Burn-in.*Sampling.*Classifying/);
});

test.each([
  [{ chains: 0 }, '--chains'],
  [{ chains: 1e6 }, '--chains'],
  [{ iterations: 3 }, '--iterations'],
  [{ iterations: 100, burnIn: 100 }, '--burn-in 100 does not go with --iterations 100'],
  [{ burnIn: -1 }, '--burn-in'],
  [{ priors: 'published' }, 'mc-dina, which has none'],
  [{ method: 'mc-cdt', priors: 'published', profiles: 'free' }, '--profiles free'],
  [{ method: 'ordm', priors: 'published', profiles: 'uniform' }, '--profiles uniform'],
])('%o is refused by name', (settings, name) => {
  expect(() => mcmc(settings)).toThrow(UsageError);
  expect(() => mcmc(settings)).toThrow(name);
});

test('the draws are the ones that the estimates come from', () => {
  const { result, draws } = sample(mixed, responses, { method: 'mc-cdt', chains: 3, iterations: 60, burnIn: 0 });
  const rows = parseDraws(draws());
  const columns = Object.keys(rows[0]);
  expect(rows.at(-1)).toMatchObject({ '.chain': 3, '.iteration': 60, '.draw': 180 });
  expect(columns).toHaveLength(3 + result.parameters.length + 60);
  result.parameters.forEach(({ estimate }, q) =>
    expect(mean(rows.map((row) => row[columns[3 + q]]))).toBeCloseTo(estimate, 9),
  );
});

test('the seed changes the draws, and the number of threads does not', () => {
  const folder = folderWith({ 't.qmc': mixed, 'r.csv': responses.join('\n') });
  function run(seed, threads) {
    const name = `${seed}-${threads}.csv`;
    const settings = [
      '--method',
      'mc-cdt',
      '--estimator',
      'mcmc',
      '--iterations',
      '120',
      '--seed',
      seed,
      '--threads',
      threads,
    ];
    const { stdout } = qmc(folder, 'fit', 't.qmc', '--responses', 'r.csv', ...settings, '--draws', name, '--json');
    return { ...JSON.parse(stdout), seconds: null, draws: readFileSync(join(folder, name), 'utf8') };
  }
  const alone = run('1', '1');
  expect(run('1', '3')).toEqual(alone);
  expect(run('2', '1').draws).not.toBe(alone.draws);
});

test('draws that outgrow their room are thinned evenly', () => {
  const kept = new Kept(2);
  // Views of one array stand for draws of 100,000 numbers.
  const numbers = Float64Array.from({ length: 105_000 }, (_, s) => s);
  for (let done = 0; done < 4_900; done += 7)
    kept.add([0, 1].map(() => Array.from({ length: 7 }, (_, s) => numbers.subarray(done + s, done + s + 100_000))));
  expect(kept.chains[1].map((draw) => draw[0])).toEqual(Array.from({ length: 613 }, (_, s) => 8 * s));
});
