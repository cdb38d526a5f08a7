// Simulation-based calibration (Talts and others 2018): when the truth comes from the prior, its rank among the
// posterior's draws is uniform. The log-likelihood is ranked too, since a sampler that ignored the data would pass without.
import chiSquareCdf from '@stdlib/stats-base-dists-chisquare-cdf';
import { randomLcg } from 'd3-random';
import Papa from 'papaparse';
import { answersUnder, logLikelihoodOf, rowsOf } from './worlds.mjs';

/** The draws that a truth is ranked among. */
const RANKED = 9;

export const parseDraws = (pieces) =>
  Papa.parse([...pieces].join(''), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

/** For each quantity: how often it had each rank, and the chi-square test's p-value. `sample` is the library's. */
export function calibrate(sample, world, { replications, examinees, apart = 15, burnIn = 100 }) {
  const random = randomLcg(1);
  const ranks = {};
  for (let seed = 0; seed < replications; seed++) {
    const drawn = world.draw(random);
    const answers = answersUnder(world, drawn, examinees, random);
    const settings = { method: world.method, seed, chains: 1, burnIn, iterations: burnIn + RANKED * apart };
    const [header, ...lines] = sample(world.text, rowsOf(world, answers), settings).draws();
    const draws = parseDraws([header, ...lines.filter((_, s) => s % apart === apart - 1)]);
    const total = (each) => answers.reduce((sum, row, i) => sum + each(row, i), 0);
    for (const draw of draws) draw['log-likelihood'] = total((_, i) => draw[`log_lik[${i + 1}]`]);
    const truths = { ...drawn.truth, 'log-likelihood': total((row) => logLikelihoodOf(world, drawn, row)) };
    for (const [name, truth] of Object.entries(truths)) {
      if (!(name in draws[0])) throw new Error(`The draws have no column ${name}.`);
      (ranks[name] ??= Array(RANKED + 1).fill(0))[draws.filter((draw) => draw[name] < truth).length]++;
    }
  }
  const expected = replications / (RANKED + 1);
  return Object.entries(ranks).map(([name, counts]) => {
    const statistic = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
    return { name, counts, p: 1 - chiSquareCdf(statistic, RANKED) };
  });
}
