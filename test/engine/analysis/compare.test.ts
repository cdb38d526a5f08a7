import { expect, it } from 'vitest';
import { compare, fit, simulate } from '../../../server/engine/index.js';
import { deLaTorre, mean } from './support.js';

const { responses } = simulate(deLaTorre, { examinees: 500, method: 'mc-s-dina1' });

it('recommends the generating model, and ranks right/wrong fits apart', () => {
  const { fits, agreement } = compare(deLaTorre, responses, { methods: ['dina', 'mc-dina', 'mc-s-dina1', 'mc-npc'] });
  expect(fits.map(({ method, rank, recommended }) => [method, rank, recommended])).toEqual([
    ['mc-s-dina1', 1, true],
    ['mc-dina', 2, false],
    ['mc-npc', null, false],
    ['dina', 1, false],
  ]);
  expect(fits[3].bic).toBeLessThan(fits[0].bic);

  const [one, other] = ['dina', 'mc-dina'].map((method) => fit(deLaTorre, responses, { method }).examinees);
  expect(agreement[0].profiles).toBeCloseTo(mean(one.map(({ profile }, i) => +(profile === other[i].profile))), 10);
});

it('never recommends a fit that stopped at the iteration limit', () => {
  const { fits, warnings } = compare(deLaTorre, responses, { methods: ['mc-s-dina1', 'mc-dina'], maxIterations: 2 });
  expect(fits).toMatchObject([0, 1].map(() => ({ converged: false, rank: null, recommended: false })));
  expect(warnings.join()).toMatch(/mc-s-dina1 and mc-dina did not converge/);
});
