import { expect, test } from 'vitest';
import { summariser } from '../../../server/engine/evaluation/posterior/convergence.js';
import { leaveOneOut } from '../../../server/engine/evaluation/posterior/leave-one-out.js';

/** An autoregression on Park and Miller's generator, which is easy to repeat in R. */
function series(length, keep) {
  let [seed, value] = [1, 0];
  return Float64Array.from(
    { length },
    () => (value = keep * value + (seed = (seed * 16807) % 2147483647) / 2147483647 - 0.5),
  );
}
const close = (figures) => figures.map((figure) => expect.closeTo(figure, 4));

// The figures are those of R's posterior 1.6.1 and loo 2.9.0.
test.each([
  ['independent draws', 4, series(2000, 0), [1.000265, 1924.849718, 1929.88201]],
  ['sticky chains of odd length', 3, series(1503, 0.9), [1.027309, 95.876233, 154.650065]],
  ['ties', 2, series(1000, 0.5).map((x) => Math.round(4 * x)), [1.005811, 343.840332, 482.377502]],
  [
    'chains in different places',
    2,
    series(800, 0.3).map((x, s) => (s < 400 ? x : x + 0.3)),
    [1.127097, 12.517844, 234.798786],
  ],
  [
    'chains of different widths',
    2,
    series(800, 0).map((x, s) => (s < 400 ? x : 3 * x)),
    [1.210604, 755.224964, 153.493054],
  ],
])('R-hat, bulk and tail ESS: %s', (_, chains, draws, expected) => {
  const { rhat, ess, essTail } = summariser(chains, draws.length / chains)(draws);
  expect([rhat, ess, essTail]).toEqual(close(expected));
});

test('a constant has no diagnostics', () => {
  expect(summariser(2, 50)(new Float64Array(100).fill(1))).toMatchObject({ mean: 1, sd: 0, rhat: null, ess: null });
});

test.each([
  ['a light tail', 0.5, [-0.066018, -0.053344, -0.065952]],
  ['a heavy tail', 6, [-1.403, 0.506835, -1.295369]],
])('PSIS-LOO, Pareto k and WAIC: %s', (_, scale, expected) => {
  const { loo, paretoK, waic } = leaveOneOut(series(1000, 0.6).map((x) => -scale * x * x));
  expect([loo, paretoK, waic]).toEqual(close(expected));
});

test('a likelihood that never varies is its own leave-one-out estimate', () => {
  expect(leaveOneOut(new Float64Array(500).fill(-3))).toEqual({ fitted: -3, waic: -3, loo: -3, paretoK: NaN });
});
