// WAIC and leave-one-out by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry 2017).
import type { Sampling } from '../../analysis/result.js';
import { meanOf, varianceOf } from './moments.js';

/** A column a figure, a row an examinee. */
export interface Pointwise {
  /** The log of the mean likelihood. */
  fitted: Float64Array;
  waic: Float64Array;
  loo: Float64Array;
  /** NaN where the likelihood has no tail to fit: it is the same in every draw, or the draws are too few. */
  paretoK: Float64Array;
}

const SHORTEST_TAIL = 5;

/** One examinee's figures, from their log-likelihood under each of some nearly independent draws, which it sorts. */
export function leaveOneOut(logLikelihoods: Float64Array): Record<keyof Pointwise, number> {
  const draws = logLikelihoods.length;
  const sorted = logLikelihoods.sort();
  const [least, most] = [sorted[0], sorted[draws - 1]];
  // Importance ratios are 1 / likelihood, scaled so that the first and largest is 1.
  const ratios = new Float64Array(draws);
  let likelihood = 0;
  for (let s = 0; s < draws; s++) {
    ratios[s] = Math.exp(least - sorted[s]);
    likelihood += Math.exp(sorted[s] - most);
  }
  const fitted = most + Math.log(likelihood / draws);

  const tail = Math.ceil(Math.min(0.2 * draws, 3 * Math.sqrt(draws)));
  const cutoff = ratios[tail];
  const { shape, scale } =
    tail < SHORTEST_TAIL
      ? { shape: NaN, scale: NaN }
      : fitPareto(
          ratios
            .slice(0, tail)
            .map((ratio) => ratio - cutoff)
            .reverse(),
        );
  let [weights, weighted] = [0, 0];
  for (let s = 0; s < draws; s++) {
    const smoothed = s < tail && Number.isFinite(shape);
    const weight = smoothed
      ? Math.min(1, cutoff + (scale * Math.expm1(-shape * Math.log((s + 0.5) / tail))) / shape)
      : ratios[s];
    weights += weight;
    weighted += smoothed ? Math.exp(Math.log(weight) + sorted[s] - least) : 1;
  }
  return { fitted, waic: fitted - varianceOf(sorted), loo: least + Math.log(weighted / weights), paretoK: shape };
}

/** The generalised Pareto fit of Zhang and Stephens (2009) to ascending values, its shape drawn a little toward 0.5. */
function fitPareto(excesses: Float64Array): { shape: number; scale: number } {
  const count = excesses.length;
  const shapeAt = (rate: number): number => {
    let sum = 0;
    for (let i = 0; i < count; i++) sum += Math.log1p(-rate * excesses[i]);
    return sum / count;
  };
  const quartile = excesses[Math.floor(count / 4 + 0.5) - 1];
  const rates = new Float64Array(30 + Math.floor(Math.sqrt(count))).map(
    (_, point, { length }) => 1 / excesses[count - 1] + (1 - Math.sqrt(length / (point + 0.5))) / (3 * quartile),
  );
  const profile = rates.map((rate) => {
    const shape = shapeAt(rate);
    return count * (Math.log(-rate / shape) - shape - 1);
  });
  const peak = Math.max(...profile);
  const weights = profile.map((value) => Math.exp(value - peak));
  const rate = meanOf(weights.map((weight, point) => weight * rates[point])) / meanOf(weights);
  const shape = shapeAt(rate);
  return { shape: (shape * count + 5) / (count + 10), scale: -shape / rate };
}

/** Above this an examinee's estimate from so many draws cannot be trusted. */
export const paretoLimit = (draws: number): number => Math.min(0.7, 1 - 1 / Math.log10(draws));

/** Over these examinees, whose figures come from so many draws. */
export function totalCriteria(
  pointwise: Pointwise,
  examinees: number[],
  draws: number,
): Pick<Sampling, 'waic' | 'loo'> {
  const count = examinees.length;
  if (!count) return { waic: null, loo: null };
  const [fitted, waic, loo, paretoK] = [pointwise.fitted, pointwise.waic, pointwise.loo, pointwise.paretoK].map(
    (column) => Float64Array.from(examinees, (examinee) => column[examinee]),
  );
  const total = (elpd: Float64Array): NonNullable<Sampling['waic']> => ({
    elpd: count * meanOf(elpd),
    se: Math.sqrt(count * varianceOf(elpd)),
    effectiveParameters: count * (meanOf(fitted) - meanOf(elpd)),
  });
  const shapes = paretoK.filter(Number.isFinite);
  return {
    waic: total(waic),
    loo: {
      ...total(loo),
      worstK: shapes.length ? shapes.reduce((a, b) => Math.max(a, b)) : null,
      highK: shapes.filter((shape) => shape > paretoLimit(draws)).length,
    },
  };
}
