import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { FitStatistics } from '../analysis/result.js';
import type { FittedItem, FittedModel } from '../estimation/fitted.js';
import type { Item } from '../qmatrix/test.js';
import { ABSENT, NOT_KEY, type Matrix } from '../responses/coded.js';
import { counted, figure } from '../wording.js';
import { correlation, scoresOf } from './scores.js';

const WORST = 10;
/** Pairs grow with the square of the items. Past these, evenly spaced items stand for the rest. */
const MOST_WORK = 1e9;
const MOST_ITEMS = 500;

/** A bit an examinee: who has a score, and then who reached 1, 2 and so on. Sums of products are counts of bits. */
type Planes = Int32Array[];

interface Expectation {
  /** The mean score at each likely profile. */
  means: Float64Array;
  groups: Int32Array;
  mean: number;
  square: number;
  /** In a testlet: node × group. */
  atNodes?: number[][];
}

/** Absolute fit: how well the model gives back the correlation of each pair of items' scores. */
export function pairFit(
  items: readonly Item[],
  model: FittedModel,
  evidence: Matrix,
): Pick<FitStatistics, 'srmsr' | 'worstPairs'> & { warnings: string[] } {
  const likely = [...model.weights.keys()].filter((c) => model.weights[c] * model.weights.length > 1e-6);
  const weights = Float64Array.from(likely, (c) => model.weights[c]);
  const room = Math.sqrt((2 * MOST_WORK) / (likely.length + evidence.examinees / 4));
  const size = Math.min(items.length, MOST_ITEMS, Math.floor(room));
  const chosen = Array.from({ length: size }, (_, place) => Math.floor((place * items.length) / size));
  const scores = chosen.map((j) => scoresOf(items[j]));
  const planes = planesOf(evidence, chosen, scores);
  const profiles = likely.map((c) => model.profiles[c]);
  const expectations = chosen.map((j, a) => expectationOf(model.items[j], scores[a], profiles, weights));

  const pairs: (FitStatistics['worstPairs'][number] & { z: number })[] = [];
  const unseen: [string, string][] = [];
  for (let a = 0; a < size; a++)
    for (let b = a + 1; b < size; b++) {
      const ids: [string, string] = [items[chosen[a]].id, items[chosen[b]].id];
      const { n, observed } = observedCorrelation(planes[a], planes[b]);
      if (!n) unseen.push(ids);
      if (n < 4 || observed === null) continue;
      const [x, y] = [expectations[a], expectations[b]];
      const [first, second] = [model.items[chosen[a]].testlet, model.items[chosen[b]].testlet];
      const product = expectedProduct(x, y, weights, first?.index === second?.index ? first?.weights : undefined);
      const expected = correlation(1, x.mean, y.mean, x.square, y.square, product) ?? 0;
      const z = Math.abs(fisher(observed) - fisher(expected)) * Math.sqrt(n - 3);
      pairs.push({ items: ids, observed, expected, z, p: 1 });
    }

  const warnings: string[] = [];
  if (size < items.length)
    warnings.push(
      `SRMSR and the worst pairs come from ${figure(size)} evenly spaced items of the ${figure(items.length)}.`,
    );
  if (unseen.length)
    warnings.push(
      `Nobody answered both items of ${counted(unseen.length, 'pair')}, such as ${unseen[0].join(' and ')}: such a pair has no correlation, and SRMSR leaves it out.`,
    );
  if (!pairs.length)
    warnings.push('SRMSR is undefined: no two items have answers that vary among the same four or more students.');
  const squares = pairs.reduce((sum, pair) => sum + (pair.observed - pair.expected) ** 2, 0);
  return {
    srmsr: pairs.length ? Math.sqrt(squares / pairs.length) : null,
    // Bonferroni's adjustment, since these are the worst of all pairs.
    worstPairs: pairs
      .sort((one, other) => other.z - one.z)
      .slice(0, WORST)
      .map(({ z, ...pair }) => ({ ...pair, p: Math.min(1, 2 * normalCdf(-z, 0, 1) * pairs.length) })),
    warnings,
  };
}

const fisher = (r: number): number => Math.atanh(Math.max(-0.999, Math.min(0.999, r)));

function planesOf({ examinees, items, codes }: Matrix, chosen: number[], scores: number[][]): Planes[] {
  const words = Math.ceil(examinees / 32);
  const planes = scores.map((own) => Array.from({ length: Math.max(...own) + 1 }, () => new Int32Array(words)));
  const atScore = new Int32Array(32);
  for (let word = 0; word < words; word++)
    for (let a = 0; a < chosen.length; a++) {
      for (let i = word * 32, end = Math.min(examinees, i + 32); i < end; i++) {
        const code = codes[i * items + chosen[a]];
        if (code < ABSENT) atScore[code === NOT_KEY ? 0 : scores[a][code]] |= 1 << i;
      }
      for (let score = planes[a].length - 1, reached = 0; score >= 0; atScore[score--] = 0)
        planes[a][score][word] = reached |= atScore[score];
    }
  return planes;
}

function both(a: Int32Array, b: Int32Array): number {
  let count = 0;
  for (let word = 0; word < a.length; word++) {
    let bits = a[word] & b[word];
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

function observedCorrelation(x: Planes, y: Planes): { n: number; observed: number | null } {
  function moments(own: Planes, other: Planes): [number, number] {
    const reached = own.slice(1).map((plane) => both(plane, other[0]));
    return [reached.reduce((a, b) => a + b), reached.reduce((sum, count, m) => sum + (2 * m + 1) * count, 0)];
  }
  const n = both(x[0], y[0]);
  const [[sumX, squaresX], [sumY, squaresY]] = [moments(x, y), moments(y, x)];
  let products = 0;
  for (let m = 1; m < x.length; m++) for (let l = 1; l < y.length; l++) products += both(x[m], y[l]);
  return { n, observed: correlation(n, sumX, sumY, squaresX, squaresY, products) };
}

function expectationOf(item: FittedItem, scores: number[], profiles: number[], weights: Float64Array): Expectation {
  const width = item.probabilities.length / item.groups.length;
  const values = Array.from({ length: width }, (_, outcome) => scores[item.outcomes.indexOf(outcome)]);
  const moment = (probabilities: Float64Array, power: number): number[] =>
    item.groups.map((_, g) => values.reduce((sum, value, h) => sum + probabilities[g * width + h] * value ** power, 0));
  const [means, squares] = [moment(item.probabilities, 1), moment(item.probabilities, 2)];
  const groups = Int32Array.from(profiles, (profile) => item.groupOf(profile));
  return {
    groups,
    means: Float64Array.from(groups, (g) => means[g]),
    mean: weights.reduce((sum, weight, c) => sum + weight * means[groups[c]], 0),
    square: weights.reduce((sum, weight, c) => sum + weight * squares[groups[c]], 0),
    atNodes: item.testlet?.probabilities.map((probabilities) => moment(probabilities, 1)),
  };
}

/** Given the profile, two items are independent unless they share a testlet's effect, whose weights are `nodes`. */
function expectedProduct(x: Expectation, y: Expectation, weights: Float64Array, nodes?: Float64Array): number {
  let sum = 0;
  if (!nodes) for (let c = 0; c < weights.length; c++) sum += weights[c] * x.means[c] * y.means[c];
  else
    nodes.forEach((weight, q) => {
      const [first, second] = [x.atNodes![q], y.atNodes![q]];
      for (let c = 0; c < weights.length; c++) sum += weight * weights[c] * first[x.groups[c]] * second[y.groups[c]];
    });
  return sum;
}
