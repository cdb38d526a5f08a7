// Effective samples for each second of CPU time, warm-up included: the smallest bulk ESS among item parameters and
// variances. Our time is the whole process, with start-up, classification, LOO and checks; a peer's is its sampling.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deLaTorre } from './designs.mjs';
import { jags, shared, stan } from './mcmc/peers.mjs';
import { duration, qmc, scratch, table } from './measure.mjs';

/** A case in ../shared, the method, the least ratio aimed at, and a run of the peer long enough for a fair figure. */
const CASES = [
  { name: 'testlets', method: 'mc-cdt', aim: 50, peer: 'JAGS', run: { chains: 3, burnIn: 300, draws: 2000 } },
  { name: 'reading', method: 'mc-cdt', aim: 50, peer: 'JAGS', run: { chains: 3, burnIn: 200, draws: 400 } },
  { name: 'students-500', method: 'ordm', aim: 20, peer: 'Stan', run: { chains: 2, burnIn: 400, draws: 800 } },
];

function sampled(...args) {
  const { stdout, ...usage } = qmc('fit', ...args, '--estimator', 'mcmc', '--json');
  const result = JSON.parse(stdout);
  const ess = Math.min(...result.parameters.flatMap((parameter) => (parameter.profile ? [] : parameter.ess)));
  return { result, ess, ...usage };
}
const rate = ({ ess, cpu }) => +(ess / cpu).toPrecision(3);
const described = (run) => `${Math.round(run.ess)} in ${duration(run.cpu)}: ${rate(run)} a second`;

if (existsSync(join(shared, 'peers'))) {
  const row = table('Case, under the published priors', 'QMC', 'Converged', 'Peer', 'Ratio', 'Aim');
  for (const { name, method, aim, peer, run } of CASES) {
    const ours = sampled(join(shared, 'cases', name, 'test.qmc'), '--method', method, '--priors', 'published');
    const theirs = { JAGS: jags, Stan: stan }[peer](ours.result, run);
    const beside =
      typeof theirs === 'string'
        ? [theirs, '']
        : [`${peer}, ${described(theirs)}`, Math.round(rate(ours) / rate(theirs))];
    row(`${name}, ${method}`, described(ours), ours.result.fit.converged, ...beside, aim);
  }
} else console.log("../shared, which holds the peers' models and cases, was not found, so only our side is shown.");

const design = join(scratch, 'de-la-torre.qmc');
writeFileSync(design, deLaTorre);
const row = table(
  'Default priors',
  'Students',
  'Iterations',
  'Converged',
  'Smallest ESS, by CPU time',
  'Wall',
  'Peak memory',
);
for (const [test, method, examinees] of [
  [design, 'mc-dina', 30],
  [design, 'mc-dina', 1_000],
  [design, 'mc-dina', 10_000],
  [design, 'gdina', 1_000],
  [join('samples', 'reading.qmc'), 'mc-cdt', 300],
  [join('samples', 'questionnaire.qmc'), 'ordm', 1_000],
]) {
  const responses = join(scratch, `${method}-${examinees}.csv`);
  qmc('simulate', test, '--method', method, '--examinees', examinees, '--out', responses);
  const run = sampled(test, '--method', method, '--responses', responses);
  const { iterations, converged } = run.result.fit;
  row(
    method,
    examinees,
    iterations,
    converged,
    described(run),
    duration(run.seconds),
    `${Math.round(run.megabytes)} MB`,
  );
}
