import { describe, expect, it } from 'vitest';
import { EStep } from '../../../../server/engine/estimation/e-step.js';
import { planOf } from '../../../../server/engine/estimation/e-step/plan.js';
import { fittedModel } from '../../../../server/engine/estimation/model-fit.js';
import { parseTest } from '../../../../server/engine/language/parse-test.js';
import { cellsOf } from '../../../../server/engine/models/blocks.js';
import { buildModel } from '../../../../server/engine/models/build.js';
import { Anderson } from '../../../../server/engine/numeric/anderson.js';
import { drawn, joint, mixed, settingsOf, sum } from './plain.js';

const wide = parseTest(
  [
    ...'abcdef'.split('').map((name) => `attribute ${name}`),
    'testlet t',
    ...Array.from({ length: 24 }, (_, j) => {
      const [one, other] = ['abcdef'[j % 6], 'abcdef'[(j + 1 + Math.floor(j / 6)) % 6]];
      return `item I${j}${j < 11 ? ' in t' : ''}\n*A ${one} ${other}\nB ${one}\nC -`;
    }),
  ].join('\n'),
);

/** Checks an E-step against the direct calculation, and returns each student's likelihood. */
function checked(test, method, hitRate, students = 30) {
  const data = drawn(test, method, students, { hitRate });
  const model = buildModel(test, settingsOf(method), { hitRate });
  const fitted = fittedModel(model, model.start);
  const joints = Array.from({ length: data.examinees }, (_, i) => joint(test, fitted, data, i));
  const eStep = new EStep(model, data);
  const cells = cellsOf(model, model.start);
  const { logLikelihood, counts, around } = eStep.shortlist(cells, 1e-6);
  expect(logLikelihood).toBeCloseTo(sum(joints.map((weights) => Math.log(sum(weights)))), 7);

  for (const [j, { at, groups, width, groupOf, outcomes, testlet }] of model.items.slice(0, 24).entries()) {
    const direct = new Float64Array(groups.length * width);
    joints.forEach((weights, i) =>
      weights.forEach((weight, p) => {
        direct[groupOf(fitted.profiles[p]) * width + outcomes[data.codes[i * data.items + j]]] += weight / sum(weights);
      }),
    );
    const nodes = model.testlets[testlet]?.nodes ?? [0];
    direct.forEach((count, cell) =>
      expect(sum(Array.from(nodes, (_, q) => counts[at + q * direct.length + cell]))).toBeCloseTo(count, 3),
    );
  }

  const shareOf = (c, weights) => sum(weights.filter((_, p) => model.classes.classOf[p] === c)) / sum(weights);
  model.classes.member.forEach((_, c) => {
    expect(counts[model.classesAt + c]).toBeCloseTo(sum(joints.map((weights) => shareOf(c, weights))), 7);
  });
  eStep.visit(cells, (i, { classes, shares, count, logLikelihood }) => {
    expect(logLikelihood).toBeCloseTo(Math.log(sum(joints[i])), 7);
    const best = model.classes.classOf[joints[i].indexOf(Math.max(...joints[i]))];
    expect(shares[classes.subarray(0, count).indexOf(best)]).toBeCloseTo(shareOf(best, joints[i]), 7);
  });

  const nearby = cellsOf(model, buildModel(test, settingsOf(method), { hitRate: hitRate + 0.01 }).start);
  const revisited = around?.(cells, counts)(nearby).counts;
  const errors = revisited && eStep.expect(nearby).counts.map((count, cell) => Math.abs(count - revisited[cell]));
  return {
    isDense: !planOf(model, students).joins.length,
    likelihoods: joints.map(sum),
    shortlistError: errors?.reduce((a, b) => Math.max(a, b)),
  };
}

describe.each(['mc-dina', 'mc-cdt'])('an E-step of %s', (method) => {
  it('is exact when most profiles are likely', () => {
    expect(Math.min(...checked(wide, method, 0.5).likelihoods)).toBeGreaterThan(1e-250);
  });

  it('is exact when it turns to logarithms part of the way through', () => {
    const { likelihoods, shortlistError } = checked(mixed(65), method, 0.6);
    expect(Math.min(...likelihoods)).toBeLessThan(1e-250);
    expect(Math.max(...likelihoods)).toBeGreaterThan(1e-250);
    expect(shortlistError).toBeLessThan(1e-3);
  });
});

describe('an E-step on dense tables', () => {
  it.each(['mc-dina', 'dina'])('is exact for %s', (method) => {
    const { isDense, shortlistError } = checked(wide, method, 0.9, 300);
    expect(isDense).toBe(true);
    expect(shortlistError).toBeLessThan(1e-3);
  });

  it('is exact for a student whose likelihood underflows', () => {
    const items = Array.from({ length: 30 }, (_, j) => `item I${j}\n*A a\nB -`);
    const model = buildModel(parseTest(['attribute a', ...items].join('\n')), settingsOf('dina'));
    const cells = cellsOf(model, model.start);
    // A right answer is all but impossible, and twice as likely for a master. Only the 100th student gives any.
    for (const { at } of model.items) cells.set([1, 1e-12, 1, 2e-12], at);
    const data = { examinees: 200, items: 30, codes: new Uint8Array(200 * 30).fill(1).fill(0, 99 * 30, 100 * 30) };
    expect(planOf(model, data.examinees).joins).toEqual([]);

    const { logLikelihood, counts, classification } = new EStep(model, data).classify(cells);
    expect(logLikelihood).toBeCloseTo(30 * Math.log(1e-12) + Math.log((1 + 2 ** 30) / 2), 7);
    expect(counts[model.classesAt + 1]).toBeCloseTo(199 / 2 + 1, 7);
    expect([...classification.mastery.subarray(98, 101)]).toEqual([0.5, 1, 0.5]);
  });
});

it('extrapolates toward a fixed point that attracts, and away from one that repels', () => {
  const third = (rate) => {
    const anderson = new Anderson(2);
    anderson.next(Float64Array.of(1), Float64Array.of(rate));
    return anderson.next(Float64Array.of(rate), Float64Array.of(rate * rate))[0];
  };
  expect(third(0.99)).toBeCloseTo(0, 5);
  expect(third(1.01)).toBeGreaterThan(2);
});
