import { describe, expect, it } from 'vitest';
import { climb } from '../../../../server/engine/estimation/climb.js';
import { EStep } from '../../../../server/engine/estimation/e-step.js';
import { findMode } from '../../../../server/engine/estimation/mode.js';
import { classifyNearest } from '../../../../server/engine/estimation/nearest.js';
import { parseTest } from '../../../../server/engine/language/parse-test.js';
import { cellsOf } from '../../../../server/engine/models/blocks.js';
import { buildModel } from '../../../../server/engine/models/build.js';
import { noPrior } from '../../../../server/engine/models/update.js';
import { randomStream } from '../../../../server/engine/numeric/random.js';
import { quietly } from '../../../../server/engine/numeric/threads.js';
import { BLANK } from '../../../../server/engine/responses/coded.js';
import { folderWith, qmc } from '../../../support.js';
import { deLaTorre, unfinite } from '../../analysis/support.js';
import { deviance, drawn, fitted, joint, mixed, MODELS, settingsOf, sum } from './plain.js';

const reference = parseTest(deLaTorre);
const hits = ({ profiles }, data) => profiles.filter((profile, i) => profile === data.profiles[i]).length;

describe.each([
  ...MODELS.map((method) => [method, 'free', 'skip']),
  ['mc-dina', 'uniform', 'wrong'],
  ['mc-cdt', 'independent', 'wrong'],
  ['gdina', 'independent', 'wrong'],
])('%s with %s profiles and blanks %s', (method, profiles, blanks) => {
  it('gives the deviance, posteriors and counts of a direct calculation', () => {
    const test = mixed(2, `blanks ${blanks}`);
    const data = drawn(test, method, 80, { blanks: 0.25, testletVariance: 1.5 });
    const { model, classification, counts, converged, ...fit } = fitted(test, data, method, { profiles });
    expect(converged).toBe(true);
    expect(fit.deviance).toBeCloseTo(deviance(test, model, data), 5);
    const inTopGroup = model.items[2].groups.length - 1;
    let expected = 0;
    for (let i = 0; i < data.examinees; i++) {
      const weights = joint(test, model, data, i);
      const shareOf = (has) => sum(weights.filter((_, p) => has(model.profiles[p]))) / sum(weights);
      for (let k = 0; k < 3; k++)
        expect(classification.mastery[3 * i + k]).toBeCloseTo(
          shareOf((profile) => (profile >> k) & 1),
          4,
        );
      const hidden = classification.undetermined[i];
      expect(classification.probability[i]).toBeCloseTo(
        shareOf((profile) => (profile & ~hidden) === (classification.profiles[i] & ~hidden)),
        4,
      );
      expect(classification.probability[i]).toBeGreaterThan(Math.max(...weights) / sum(weights) - 1e-4);
      if (data.codes[i * data.items + 2] !== BLANK)
        expected += shareOf((profile) => model.items[2].groupOf(profile) === inTopGroup);
    }
    expect(sum(counts[2].slice((inTopGroup * counts[2].length) / (inTopGroup + 1)))).toBeCloseTo(expected, 3);
  });
});

describe('a large job', () => {
  it.each([
    ['mc-dina', 0.82],
    ['mc-cdt', 0.82],
    ['dina', 0.62],
  ])('under %s at hit rate %d ends where exact E-steps do', (method, hitRate) => {
    const test = mixed(3);
    const model = buildModel(test, settingsOf(method));
    const eStep = new EStep(model, drawn(test, method, 21_000, { hitRate, blanks: 0.1 }));
    expect(eStep.isLarge).toBe(true);
    const { values, converged } = findMode(eStep, { estimator: 'ml', seed: 1 }, quietly);
    const exact = (cells) => eStep.expect(cells);
    const further = climb(model, noPrior(model), exact, values, { tolerance: () => 1e-5, mayStep: () => true });
    expect(converged).toBe(true);
    expect(further.objective - exact(cellsOf(model, values)).logLikelihood).toBeLessThan(0.01);
  });

  it('gives identical results on one thread and on two', () => {
    const folder = folderWith({ 't.qmc': deLaTorre });
    qmc(folder, 'simulate', 't.qmc', '--examinees', '12000', '--blanks', '0.1', '--out', 'r.csv');
    const [one, two] = ['1', '2'].map((threads) => {
      const { stdout } = qmc(
        folder,
        'fit',
        't.qmc',
        '--responses',
        'r.csv',
        '--method',
        'mc-dina',
        '--threads',
        threads,
        '--json',
      );
      return JSON.stringify({ ...JSON.parse(stdout), seconds: 0 });
    });
    expect(two === one).toBe(true);
  });
});

describe('the default estimator', () => {
  it('beats mc-npc on classes of 20, and always converges', () => {
    const right = { map: 0, nearest: 0 };
    for (let seed = 0; seed < 100; seed++) {
      const data = drawn(reference, 'mc-dina', 20, { seed });
      const { classification, converged } = fitted(reference, data, 'mc-dina');
      expect(converged).toBe(true);
      right.map += hits(classification, data) / 2000;
      right.nearest += hits(classifyNearest(reference, data, 'mc-npc'), data) / 2000;
    }
    expect(right.map).toBeGreaterThan(0.885);
    expect(right.map).toBeGreaterThan(right.nearest);
  });

  it('fades into ml as the class grows', () => {
    const gap = (examinees) => {
      const data = drawn(reference, 'mc-dina', examinees, { hitRate: (j) => 0.55 + 0.04 * (j % 10) });
      return (
        fitted(reference, data, 'mc-dina').deviance - fitted(reference, data, 'mc-dina', { estimator: 'ml' }).deviance
      );
    };
    expect(gap(5000)).toBeGreaterThan(0);
    expect(gap(5000)).toBeLessThan(gap(200) / 5);
  });

  it('lets a testlet variance reach 0, where it has no standard error', () => {
    const test = mixed(2);
    const variances = [1, 2, 3, 4, 5, 6].map((seed) =>
      fitted(test, drawn(test, 'mc-cdt', 300, { seed, testletVariance: 0 }), 'mc-cdt')
        .parameters()
        .parameters.find(({ testlet }) => testlet),
    );
    expect(variances.filter(({ estimate, se }) => estimate < 0.001 && se === null).length).toBeGreaterThan(1);
  });
});

it('finds a higher maximum from more starts on a small class, and the same one each time', () => {
  const gains = [0, 1, 2, 3, 4].map((seed) => {
    const data = drawn(reference, 'dina', 40, { seed, hitRate: 0.75 });
    const [first, again, other] = [1, 1, 2].map(
      (start) => fitted(reference, data, 'dina', { estimator: 'ml', seed: start }).deviance,
    );
    expect(again).toBe(first);
    return Math.abs(first - other);
  });
  expect(Math.max(...gains)).toBeGreaterThan(0.1);
});

it('stops at the iteration limit, and says that it has not converged', () => {
  const fit = fitted(reference, drawn(reference, 'mc-dina', 200), 'mc-dina', { maxIterations: 2 });
  expect(fit).toMatchObject({ converged: false, iterations: 2 });
});

describe('what the test cannot tell', () => {
  const copies = (count, item) =>
    Array.from({ length: count }, (_, n) => `item I${item.length}x${n}\n${item}\n`).join('');
  const test = parseTest(`attribute a\nattribute b\n${copies(4, '*A a\nB -\nC -')}${copies(4, '*A a b\nB -\nC -')}`);
  const data = drawn(test, 'mc-dina', 200);

  it.each([
    ['free', 2],
    ['uniform', 0],
    ['independent', 2],
  ])('is undetermined under %s profiles, and adds no parameter', (profiles, count) => {
    const { classification, parameterCount } = fitted(test, data, 'mc-dina', { profiles });
    expect(parameterCount).toBe(8 * 2 * 2 + count);
    expect(new Set(classification.profiles)).toEqual(new Set([0, 1, 3]));
    expect(classification.undetermined).toEqual(classification.profiles.map((profile) => (profile ? 0 : 2)));
  });

  it('depends on the model: gdina can see b without a', () => {
    expect(fitted(test, data, 'gdina').classification.undetermined.some(Boolean)).toBe(false);
  });

  it('takes in an attribute whose items nobody answered', () => {
    const codes = data.codes.map((code, at) => (at % 8 < 4 ? code : BLANK));
    const { classification, parameterCount, ...fit } = fitted(test, { ...data, codes }, 'mc-dina');
    expect(new Set(classification.undetermined)).toEqual(new Set([2]));
    expect(parameterCount).toBe(4 * 2 * 2 + 1);
    expect(fit.parameters().parameters.findLast(({ item }) => item).se).toBeNull();
  });

  it('leaves out the group that a prerequisite makes impossible', () => {
    const ordered = parseTest(
      `attribute a\nattribute b requires a\n${copies(3, '*A a\nB -')}${copies(3, '*A a b\nB -')}`,
    );
    const { parameterCount, ...fit } = fitted(ordered, drawn(ordered, 'gdina', 500), 'gdina');
    expect(parameterCount).toBe(3 * 2 + 3 * 3 + 2);
    expect(fit.parameters().parameters.every(({ se }) => se > 0)).toBe(true);
  });
});

it.each([
  ['mc-dina', 1],
  ['mc-cdt', 40],
  ['mordm', 1],
])('under %s 2,000 items and a student who answers at random give finite results', (method, testlets) => {
  const lines = Array.from({ length: 2000 }, (_, j) => {
    const needs = ['a', 'b', 'a b'][j % 3];
    return method === 'mordm'
      ? `item I${j} on s needs ${needs}`
      : `item I${j} in t${j < 1000 ? 0 : j % testlets}\n*A ${needs}\nB -\nC -`;
  });
  const test = parseTest(
    `attribute a\nattribute b\nscale s 0 1 2\n${Array.from({ length: testlets }, (_, t) => `testlet t${t}\n`).join('')}${lines.join('\n')}`,
  );
  const data = drawn(test, method, 5, { hitRate: 0.95, testletVariance: 0.2 });
  const random = randomStream(2);
  for (let j = 0; j < 2000; j++) data.codes[j] = Math.floor(3 * random());
  const fit = fitted(test, data, method);
  expect(unfinite([fit.deviance, [...fit.classification.mastery], fit.parameters()])).toEqual([]);
  expect(fit.classification.profiles.slice(1)).toEqual(data.profiles.slice(1));
});
