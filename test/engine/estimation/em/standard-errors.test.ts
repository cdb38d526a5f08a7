import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { parseTest } from '../../../../server/engine/language/parse-test.js';
import { identityOf } from '../../../../server/engine/models/named.js';
import { plausibleModel } from '../../../../server/engine/simulation/generating.js';
import { drawn, fitted, joint, mixed, MODELS, settingsOf, sum } from './plain.js';

const choice =
  'testlet t\nitem P in t\n*A a\nB -\nC -\nitem Q in t\n*A a\nB -\nitem R in t\n*A a\nB -\nitem S\n*A a\nB -';
const scored = 'scale s 0 1 2\nitem P on s needs a\nitem Q on s needs a\nitem R on s needs a';

it.each([
  ['mc-dina', `${choice}\nblanks wrong`, 'free'],
  ['mc-cdt', `${choice}\nblanks wrong`, 'uniform'],
  ['dina', choice, 'independent'],
  ['ordm', scored, 'free'],
  ['nrdm', scored, 'free'],
])('under %s they are those of the numerical Hessian', (method, items, profiles) => {
  const test = parseTest(`attribute a\n${items}`);
  const data = drawn(test, method, 4000, { blanks: 0.05, testletVariance: 2 });
  const { parameters } = fitted(test, data, method, { estimator: 'ml', profiles }).parameters();
  const free = parameters.filter(({ category, profile }) => category !== 'A' && profile !== '0');
  const rows = new Map();
  for (let i = 0; i < data.examinees; i++) {
    const key = data.codes.subarray(i * data.items, (i + 1) * data.items).join();
    rows.set(key, { i, count: (rows.get(key)?.count ?? 0) + 1 });
  }
  const h = 1e-4;
  function logLikelihood(a, da, b, db) {
    const moved = free.map((p, k) => ({ ...p, estimate: p.estimate + h * (da * +(k === a) + db * +(k === b)) }));
    const model = plausibleModel(test, settingsOf(method, { profiles }), { parameters: moved });
    return sum([...rows.values()].map(({ i, count }) => count * Math.log(sum(joint(test, model, data, i)))));
  }
  const information = new Matrix(free.length, free.length);
  for (let a = 0; a < free.length; a++)
    for (let b = 0; b <= a; b++) {
      const value =
        (logLikelihood(a, 1, b, -1) +
          logLikelihood(a, -1, b, 1) -
          logLikelihood(a, 1, b, 1) -
          logLikelihood(a, -1, b, -1)) /
        (4 * h * h);
      information.set(a, b, value).set(b, a, value);
    }
  inverse(information)
    .diag()
    .forEach((variance, k) => expect(Math.abs(free[k].se / Math.sqrt(variance) - 1)).toBeLessThan(0.005));
});

describe.each(MODELS)('%s', (method) => {
  it('recovers the parameters that it simulated from, within its standard errors', () => {
    const test = mixed(4);
    const scores = [1, 2].flatMap((seed) => {
      const data = drawn(test, method, 1500, { seed, hitRate: (j) => 0.65 + 0.04 * (j % 7), testletVariance: 1 });
      const truth = new Map(data.truth.parameters().map((parameter) => [identityOf(parameter), parameter.estimate]));
      const { parameters } = fitted(test, data, method).parameters();
      expect(parameters.filter(({ se }) => se === null).length / parameters.length).toBeLessThan(0.05);
      return parameters.filter(({ se }) => se).map((p) => Math.abs(p.estimate - truth.get(identityOf(p))) / p.se);
    });
    expect(scores.filter((z) => z < 1.96).length / scores.length).toBeGreaterThan(0.9);
    expect(sum(scores) / scores.length).toBeGreaterThan(0.6);
  });
});

it('is null, with the reason, for an option that nobody chose', () => {
  const test = parseTest(`attribute a\n${choice}`);
  const data = drawn(test, 'mc-dina', 1000);
  const codes = data.codes.map((code, at) => (at % 4 ? code : Math.min(code, 1)));
  const { parameters, warnings } = fitted(test, { ...data, codes }, 'mc-dina', { estimator: 'ml' }).parameters();
  expect(parameters.filter(({ se }) => se === null).map(({ item, category }) => item + category)).toEqual(['PC', 'PC']);
  expect(warnings).toEqual([expect.stringMatching(/2 parameters on a boundary.*\(P\)/)]);
});

it('is null, with the reason, where the answers do not determine the estimates', () => {
  const test = parseTest('attribute a\nitem P\n*A a\nB -\nitem Q\n*A a\nB -');
  const { parameters, warnings } = fitted(test, drawn(test, 'dina', 1000), 'dina', { estimator: 'ml' }).parameters();
  expect(parameters.map(({ se }) => se)).toEqual(parameters.map(() => null));
  expect(warnings).toEqual([expect.stringMatching(/do not determine/)]);
});

it('lists only the commonest of very many profiles, and says so', () => {
  const names = 'abcdefghij'.split('');
  const test = parseTest(
    [
      ...names.map((name) => `attribute ${name}`),
      ...[1, 2, 3].flatMap((n) => names.map((name) => `item ${name}${n}\n*A ${name}\nB -\nC -`)),
    ].join('\n'),
  );
  const { parameters, warnings } = fitted(test, drawn(test, 'mc-dina', 100, { hitRate: 0.9 }), 'mc-dina').parameters();
  expect(parameters.filter(({ profile }) => profile)).toHaveLength(256);
  expect(parameters.every(({ se }) => se > 0)).toBe(true);
  expect(warnings[0]).toMatch(/256 commonest of 1,024/);
});
