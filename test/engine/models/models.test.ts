import { describe, expect, it } from 'vitest';
import { EStep } from '../../../server/engine/estimation/e-step.js';
import { learnPrior } from '../../../server/engine/estimation/prior.js';
import { keepsMeanings, scatteredStart } from '../../../server/engine/estimation/starts.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import { cellsOf } from '../../../server/engine/models/blocks.js';
import { buildModel } from '../../../server/engine/models/build.js';
import { identityOf, namedValues, valuesFrom } from '../../../server/engine/models/named.js';
import { logPrior, noPrior, updated } from '../../../server/engine/models/update.js';
import { randomStream } from '../../../server/engine/numeric/random.js';
import { fromBits } from '../../../server/engine/qmatrix/mask.js';
import { plausibleModel } from '../../../server/engine/simulation/generating.js';
import { drawn, mixed, MODELS, settingsOf, sum } from '../estimation/em/plain.js';

const VARIANTS = [
  ...MODELS.map((method) => [method, {}]),
  ...['nrdm', 'ordm', 'mordm'].map((method) => [method, { core: 'dina' }]),
  ['mc-dina', { profiles: 'uniform' }],
  ['mc-dina', { profiles: 'independent' }],
];

describe.each(VARIANTS)('%s %j', (method, more) => {
  const test = mixed(2, 'blanks wrong');
  const model = buildModel(test, settingsOf(method, more));
  const start = scatteredStart(model, randomStream(5));

  it.each(['ml', 'map'])('has an update that never lowers the %s objective, and keeps its constraints', (estimator) => {
    const eStep = new EStep(model, drawn(test, 'mc-dina', 60, { blanks: 0.2, hitRate: 0.6 }));
    const first = cellsOf(model, start);
    const prior = estimator === 'ml' ? noPrior(model) : learnPrior(model, start, first, eStep.expect(first).counts);
    let values = start;
    let promised = -Infinity;
    for (let step = 0; step < 12; step++) {
      const { logLikelihood, counts } = eStep.expect(cellsOf(model, values));
      const objective = logLikelihood + logPrior(model, prior, values);
      expect(objective).toBeGreaterThan(promised - 1e-4);
      const next = updated(model, prior, values, counts);
      expect(next.gain).toBeGreaterThan(step ? -1e-9 : 1);
      promised = objective + next.gain;
      values = next.values;
      expect(values.every((value, i) => value >= model.lower[i])).toBe(true);
    }
  });

  it('names each parameter once, and is rebuilt from the names', () => {
    const named = namedValues(model.quantities(), start);
    expect(new Set(named.map(identityOf)).size).toBe(named.length);
    const { values, missing } = valuesFrom(model, named.toReversed());
    expect(missing).toEqual([]);
    values.forEach((value, i) => expect(value).toBeCloseTo(start[i], 10));
  });
});

/** The first item's probabilities for a profile of the attributes a and b. */
function chances(text, method, parameters, more = {}) {
  const test = parseTest(`attribute a\nattribute b\nscale s 0 1 2\nscale r 0 1\n${text}`);
  const [item] = plausibleModel(test, settingsOf(method, more), {
    parameters: parameters.map((p) => ({ item: p.testlet ? undefined : 'I', ...p })),
  }).items;
  const width = item.probabilities.length / item.groups.length;
  return (bits) => [...item.probabilities.slice(item.groupOf(fromBits(bits)) * width).slice(0, width)];
}
const near = (values) => values.map((value) => expect.closeTo(value, 5));
const softmax = (...logits) => near(logits.map((logit) => Math.exp(logit) / sum(logits.map(Math.exp))));
const slip = (rate, more = {}) => ({ name: 'slip-logit', estimate: Math.log(rate / (1 - rate)), ...more });
const intercept = (category, estimate) => ({ name: 'intercept', category, estimate });
const effect = (names, estimate, category) => ({ name: 'effect', attributes: names.split(''), estimate, category });

describe('the formulas', () => {
  it('mc-s-dina1 matches a distractor only exactly, and splits a shared vector', () => {
    const of = chances('attribute c\nitem I\n*A a b c\nB a\nC a\nD -\nE -', 'mc-s-dina1', [slip(0.3)]);
    expect(of('111')).toEqual(near([0.7, 0.075, 0.075, 0.075, 0.075]));
    expect(of('100')).toEqual(near([0.1, 0.35, 0.35, 0.1, 0.1]));
    for (const bits of ['110', '000']) expect(of(bits)).toEqual(near([0.2, 0.2, 0.2, 0.2, 0.2]));
  });

  it('mc-s-dina2 has a slip for each coded option', () => {
    const slips = [
      slip(0.2, { category: 'A', attributes: ['a', 'b'] }),
      slip(0.4, { category: 'B', attributes: ['a'] }),
    ];
    const of = chances('item I\n*A a b\nB a\nC -', 'mc-s-dina2', slips);
    expect([of('11'), of('10')]).toEqual([near([0.8, 0.1, 0.1]), near([0.2, 0.6, 0.2])]);
  });

  it('mc-cdt integrates the slip over a normal effect', () => {
    const parameters = [slip(0.2), { name: 'testlet-variance', testlet: 't', estimate: 1.5 }];
    const of = chances('testlet t\nitem I in t\n*A a\nB -\nitem J in t\n*A b\nB -', 'mc-cdt', parameters);
    const nodes = Array.from({ length: 1601 }, (_, q) => (q - 800) / 100);
    const mean =
      sum(nodes.map((z) => Math.exp((-z * z) / 2) / (1 + 4 * Math.exp(-z * Math.sqrt(1.5))))) /
      100 /
      Math.sqrt(2 * Math.PI);
    expect(of('10')).toEqual(near([1 - mean, mean]));
  });

  it('dina needs every attribute, and dino any', () => {
    const parameters = [
      { name: 'guess', estimate: 0.1 },
      { name: 'slip', estimate: 0.3 },
    ];
    const right = (method) =>
      ['00', '10', '11'].map((bits) => chances('item I on r needs a b', method, parameters)(bits)[1]);
    expect([right('dina'), right('dino')]).toEqual([near([0.1, 0.1, 0.7]), near([0.1, 0.7, 0.7])]);
  });

  it.each(['ordm', 'mordm'])('%s sums an intercept and the effects at each step', (method) => {
    const parameters = [intercept('1', -1), intercept('2', -2.5), effect('a', 1), effect('b', 0.5), effect('ab', 0.25)];
    if (method === 'mordm')
      parameters.push({ item: undefined, name: 'step', category: '2 of 2', attributes: ['a', 'b'], estimate: -1.5 });
    const of = chances('item I on s needs a b', method, parameters);
    expect([of('00'), of('01'), of('11')]).toEqual([softmax(0, -1, -3.5), softmax(0, -0.5, -2.5), softmax(0, 0.75, 0)]);
  });

  it('nrdm has effects for each category, and the dina core only the highest', () => {
    const parameters = [intercept('1', 0.5), intercept('2', -1), effect('ab', 1, '1'), effect('ab', 3, '2')];
    const of = chances('item I on s needs a b', 'nrdm', parameters, { core: 'dina' });
    expect([of('10'), of('11')]).toEqual([softmax(0, 0.5, -1), softmax(0, 1.5, 2)]);
  });

  it.each([
    ['ordm', [intercept('1', 0), intercept('2', 1)], /intercept I 2 cannot be 1/],
    ['ordm', [effect('a', -1)], /effect I a cannot be -1/],
    ['nrdm', [effect('a', 2, '1'), effect('a', 1, '2')], /effect I 2 a cannot be 1/],
    ['ordm', [slip(0.1)], /no parameter slip-logit I/],
  ])('%s refuses %j', (method, parameters, message) => {
    expect(() => chances('item I on s needs a', method, parameters)).toThrow(message);
  });

  it('refuses an item with too many effects, and points to the dina core', () => {
    const test = parseTest(
      `${'abcdefghijklm'
        .split('')
        .map((name) => `attribute ${name}\n`)
        .join('')}scale s 0 1\nitem I on s needs ${'1'.repeat(13)}`,
    );
    expect(() => buildModel(test, settingsOf('ordm'))).toThrow(/Item I .* 8,191 effects.*--core dina/);
    expect(() => buildModel(test, settingsOf('gdina'))).toThrow(/Item I .* 8,192 latent groups.*Use dina/);
    expect(buildModel(test, settingsOf('ordm', { core: 'dina' })).items[0].groups).toHaveLength(2);
  });
});

it('tells when masters and non-masters have changed places', () => {
  const model = buildModel(
    parseTest('attribute a\nattribute b\nitem I\n*A a\nB -\nitem J\n*A b\nB -'),
    settingsOf('dina'),
  );
  const flipped = ['guess', 'slip'].map((name) => ({ name, item: 'J', estimate: 0.8 }));
  expect([model.start, valuesFrom(model, flipped).values].map((values) => keepsMeanings(model, values))).toEqual([
    true,
    false,
  ]);
});
