// Rank-normalised split R-hat and effective sample sizes (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { meanOf, varianceOf } from './moments.js';

/** The diagnostics are null for a quantity that never varies, or chains too short to halve. */
export interface DrawSummary {
  mean: number;
  sd: number;
  /** The central 95%. */
  interval: [number, number];
  rhat: number | null;
  ess: number | null;
  essTail: number | null;
}

const SHORTEST_HALF = 3;

/** Summarises one quantity at a time from `chains` runs of `length` draws, laid end to end. */
export function summariser(chains: number, length: number): (draws: Float64Array) => DrawSummary {
  const half = length >> 1;
  const halves = 2 * chains;
  const count = halves * half;
  // Ties share their mean rank, so ranks come in steps of a half.
  const scoreByTwiceRank = new Float64Array(2 * count + 1).fill(NaN);
  const [split, work, bySortedPlace] = [0, 1, 2].map(() => new Float64Array(count));
  const places = new Int32Array(count);

  /** Gives `work` the normal scores of the draws' ranks by distance from `centre`. */
  function scoreDistances(sorted: Float64Array, centre: number): void {
    let above = firstAtLeast(sorted, centre);
    for (let below = above - 1, ranked = 0; ranked < count;) {
      const least = Math.min(
        below < 0 ? Infinity : centre - sorted[below],
        above < count ? sorted[above] - centre : Infinity,
      );
      const [wasBelow, wasAbove] = [below, above];
      while (below >= 0 && centre - sorted[below] === least) below--;
      while (above < count && sorted[above] - centre === least) above++;
      const tied = wasBelow - below + above - wasAbove;
      const score = scoreOf(2 * ranked + tied + 1);
      for (let place = wasBelow; place > below; place--) bySortedPlace[place] = score;
      for (let place = wasAbove; place < above; place++) bySortedPlace[place] = score;
      ranked += tied;
    }
    for (let s = 0; s < count; s++) work[s] = bySortedPlace[places[s]];
  }

  /** Gives `work` the normal scores of the draws' ranks. */
  function scoreValues(sorted: Float64Array): void {
    for (let from = 0, to = 0; from < count; from = to) {
      while (to < count && sorted[to] === sorted[from]) to++;
      bySortedPlace[from] = scoreOf(from + to + 1);
    }
    for (let s = 0; s < count; s++) work[s] = bySortedPlace[places[s]];
  }

  function scoreOf(twiceRank: number): number {
    if (Number.isNaN(scoreByTwiceRank[twiceRank]))
      scoreByTwiceRank[twiceRank] = normalQuantile((twiceRank / 2 - 3 / 8) / (count + 1 / 4), 0, 1);
    return scoreByTwiceRank[twiceRank];
  }

  function essBelow(limit: number): number {
    for (let s = 0; s < count; s++) work[s] = split[s] <= limit ? 1 : 0;
    return effectiveSize(work, halves, centreChains(work, halves));
  }

  return (draws) => {
    const all = draws.toSorted();
    const [mean, sd] = [meanOf(draws), Math.sqrt(varianceOf(draws))];
    const interval: [number, number] = [quantileOf(all, 0.025), quantileOf(all, 0.975)];
    if (half < SHORTEST_HALF || !(sd < Infinity) || all.at(-1)! - all[0] < Number.EPSILON)
      return { mean, sd, interval, rhat: null, ess: null, essTail: null };

    for (let chain = 0; chain < chains; chain++) {
      const run = draws.subarray(chain * length, (chain + 1) * length);
      split.set(run.subarray(0, half), 2 * chain * half);
      split.set(run.subarray(length - half), (2 * chain + 1) * half);
    }
    const sorted = count === draws.length ? all : split.toSorted();
    for (let s = 0; s < count; s++) places[s] = firstAtLeast(sorted, split[s]);

    scoreDistances(sorted, quantileOf(all, 0.5));
    const folded = centreChains(work, halves);
    scoreValues(sorted);
    const bulk = centreChains(work, halves);
    const rhat = Math.sqrt(Math.max(bulk.pooled / bulk.within, folded.pooled / folded.within));
    const ess = effectiveSize(work, halves, bulk);
    const essTail = Math.min(essBelow(quantileOf(all, 0.05)), essBelow(quantileOf(all, 0.95)));
    return { mean, sd, interval, rhat: defined(rhat), ess: defined(ess), essTail: defined(essTail) };
  };
}

/** The effective size of one run as it stands: a rough guide for tuning, without ranks or halves. */
export function plainEffectiveSize(draws: Float64Array, chains: number): number {
  const centred = draws.slice();
  return effectiveSize(centred, chains, centreChains(centred, chains));
}

const defined = (value: number): number | null => (Number.isFinite(value) ? value : null);

function firstAtLeast(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let size = sorted.length; size > 1;) {
    const step = size >> 1;
    low += +(sorted[low + step - 1] < value) * step;
    size -= step;
  }
  return low;
}

export function quantileOf(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1);
  const [low, high] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return low === high ? low : (1 - (place % 1)) * low + (place % 1) * high;
}

interface Variances {
  /** The mean of the chains' own variances. */
  within: number;
  /** The variance that the chains suggest together. */
  pooled: number;
}

/** Takes each chain's mean off its draws. */
function centreChains(draws: Float64Array, chains: number): Variances {
  const length = draws.length / chains;
  const means = new Float64Array(chains);
  for (let chain = 0; chain < chains; chain++) {
    const run = draws.subarray(chain * length, (chain + 1) * length);
    const mean = (means[chain] = meanOf(run));
    for (let s = 0; s < length; s++) run[s] -= mean;
  }
  const variance = autocovariance(draws, chains, 0);
  return { within: (variance * length) / (length - 1), pooled: variance + varianceOf(means) };
}

function autocovariance(centred: Float64Array, chains: number, lag: number): number {
  const length = centred.length / chains;
  let sum = 0;
  for (let end = length; end <= centred.length; end += length)
    for (let s = end - length + lag; s < end; s++) sum += centred[s] * centred[s - lag];
  return sum / centred.length;
}

/** Geyer's initial monotone sequence. It ends after a few lags, so summing each directly beats a Fourier transform. */
function effectiveSize(centred: Float64Array, chains: number, { within, pooled }: Variances): number {
  const length = centred.length / chains;
  const correlation = (lag: number): number => 1 - (within - autocovariance(centred, chains, lag)) / pooled;
  let even = 1;
  let pair = even + correlation(1);
  if (Number.isNaN(pair)) return NaN;
  let time = -1;
  for (let lag = 0, least = Infinity; lag < length - 5 && pair > 0;) {
    least = Math.min(least, pair);
    time += 2 * least;
    lag += 2;
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (even > 0 || pair >= 0) time += even;
  return centred.length / Math.max(time, 1 / Math.log10(centred.length));
}
