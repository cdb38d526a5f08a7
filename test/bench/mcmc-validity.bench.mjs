// Is the sampler right? Simulation-based calibration, agreement with R on exported draws, and the predictive check's
// power. It exits with 1 when any of them fails.
import { join } from 'node:path';
import { calibrate } from './mcmc/calibration.mjs';
import { hasR, runR } from './mcmc/peers.mjs';
import { passages, WORLDS } from './mcmc/worlds.mjs';
import { library, median, qmc, scratch, table } from './measure.mjs';

const { fit, sample, simulate } = await library();

function verdict(holds) {
  if (!holds) process.exitCode = 1;
  return holds ? 'yes' : 'NO';
}

const replications = Number(process.env.QMC_REPLICATIONS ?? 200);
let row = table(
  `Calibration, ${replications} truths`,
  'Quantities',
  'Least uniform',
  'Its ranks',
  'p',
  'Uniform at 1%, adjusted',
);
for (const world of WORLDS) {
  // Some of mc-dina's truths are barely identified, and draws that are still correlated pile up in the end ranks.
  const spacing = world.method === 'mc-dina' ? { apart: 50, burnIn: 200 } : {};
  const quantities = calibrate(sample, world, { replications, examinees: 60, ...spacing }).sort((a, b) => a.p - b.p);
  const [{ name, counts, p }] = quantities;
  row(world.method, quantities.length, name, counts.join(' '), p.toFixed(3), verdict(p * quantities.length > 0.01));
}

if (hasR('posterior', 'loo', 'jsonlite')) {
  row = table('Largest gap from R', 'R-hat', 'Bulk ESS', 'Tail ESS', 'ELPD', 'Its SE', 'WAIC', 'Worst k', 'Agrees');
  for (const [name, method] of [
    ['fractions', 'mc-dina'],
    ['reading', 'mc-cdt'],
    ['questionnaire', 'ordm'],
  ]) {
    const draws = join(scratch, `${name}.csv`);
    // Under 1,000 draws, so that LOO reads them all.
    const args = ['--method', method, '--estimator', 'mcmc', '--iterations', 449, '--burn-in', 200, '--draws', draws];
    const { parameters, sampling } = JSON.parse(qmc('fit', join('samples', `${name}.qmc`), ...args, '--json').stdout);
    const theirs = runR('agreement.R', draws);
    const gapIn = (ours, column) =>
      Math.max(...parameters.map((p, q) => Math.abs(p[ours] / theirs.parameters[q][column] - 1)));
    const gaps = [
      gapIn('rhat', 'rhat'),
      gapIn('ess', 'ess_bulk'),
      gapIn('essTail', 'ess_tail'),
      ...['elpd', 'se'].map((field) => Math.abs(sampling.loo[field] - theirs[field])),
      Math.abs(sampling.waic.elpd - theirs.waic),
      Math.abs(sampling.loo.worstK - theirs.worstK),
    ];
    const agrees = verdict(gaps.every((gap) => gap < 1e-3));
    row(`${name}, ${method}`, ...gaps.map((gap) => gap.toExponential(0)), agrees);
  }
} else
  console.log(
    '\nR with posterior, loo and jsonlite was not found, so the agreement with it is not shown. Set QMC_RSCRIPT.',
  );

const CLASSES = 20;
row = table(
  'Predictive check, 300 students',
  'Testlet variance',
  `Rejected at 5%, of ${CLASSES}`,
  'Median p',
  'As it should be',
);
for (const [method, testletVariance, isWrong] of [
  ['mc-s-dina1', 2, true],
  ['mc-dina', 2, true],
  ['mc-cdt', 2, false],
  ['mc-s-dina1', 0, false],
]) {
  const ps = Array.from({ length: CLASSES }, (_, seed) => {
    const { responses } = simulate(passages, { method: 'mc-cdt', examinees: 300, testletVariance, seed });
    return fit(passages, responses, { method, estimator: 'mcmc', chains: 1, iterations: 200, burnIn: 60, seed }).fit
      .ppp;
  });
  const rejected = ps.filter((p) => p < 0.05).length;
  row(
    method,
    testletVariance,
    rejected,
    median(ps).toFixed(2),
    verdict(isWrong ? rejected >= 0.9 * CLASSES : rejected <= 0.15 * CLASSES),
  );
}
