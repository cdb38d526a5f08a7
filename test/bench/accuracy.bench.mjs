// How often EM's profiles are right, and how well it recovers parameters. Usage: node accuracy.bench.mjs [SCALE]
// A scale below 1 runs that share of the replications.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { deLaTorre } from './designs.mjs';
import { inTestlets, onScales } from './em/reshape.mjs';
import { scratch, table } from './measure.mjs';

// The library does not generate from named parameters, so this goes to the engine.
const outfile = join(scratch, 'engine.mjs');
const modules = [
  'analysis/settings',
  'estimation/fit-em',
  'estimation/nearest',
  'language/parse-test',
  'models/named',
  'numeric/random',
  'numeric/threads',
  'simulation/draw',
  'simulation/generating',
];
const contents = modules.map((path) => `export * from './${path}.js';`).join('\n');
const resolveDir = fileURLToPath(new URL('../../server/engine', import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: 'esm', outfile });
const { classifyNearest, drawResponses, fitEm, identityOf, METHODS, parseTest, plausibleModel, quietly, randomStream } =
  await import(pathToFileURL(outfile).href);

const scaled = (replications) => Math.max(2, Math.round(replications * Number(process.argv[2] ?? 1)));
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const rms = (values) => Math.sqrt(mean(values.map((value) => value * value)));
const withError = (values, centre = mean(values)) =>
  `${centre.toFixed(3)} ± ${(rms(values.map((value) => value - centre)) / Math.sqrt(values.length - 1)).toFixed(3)}`;
const settingsOf = (method, estimator) => ({ method, estimator, profiles: 'free', seed: 1 });
const reference = parseTest(deLaTorre);

/** The options that are not ideal share what is left by a pull of their own. */
function withUnevenPull(model, random) {
  for (const {
    probabilities,
    outcomes: { length },
  } of model.items) {
    const pulls = Array.from({ length }, () => 0.05 - Math.log(1 - random()));
    for (let from = 0; from < probabilities.length; from += length) {
      const row = probabilities.subarray(from, from + length);
      const ideal = from ? row.indexOf(Math.max(...row)) : -1;
      const each = (1 - (row[ideal] ?? 0)) / pulls.reduce((sum, pull, h) => sum + (h === ideal ? 0 : pull), 0);
      pulls.forEach((pull, h) => h === ideal || (row[h] = each * pull));
    }
  }
  return model;
}

const truthAt = (hitRate) => plausibleModel(reference, settingsOf('mc-dina'), { hitRate });
const EVEN = [
  [20, 1000],
  [50, 400],
  [100, 200],
];
const UNEVEN = [
  [20, 100],
  [100, 30],
  [1000, 10],
];
const CONDITIONS = [
  ['Hit rate 0.82', EVEN, () => truthAt(0.82)],
  ['Hit rates 0.5 to 0.95', UNEVEN, (random) => truthAt(() => 0.5 + 0.45 * random())],
  ['Uneven pull, hit rate 0.75', UNEVEN, (random) => withUnevenPull(truthAt(0.75), random)],
];

console.log("Profiles wholly right under mc-dina, on de la Torre's items with uniform profiles.");
let row = table('Items', 'N', 'Fits', 'map', 'Less mc-npc', 'Less ml', 'Failed');
for (const [name, sizes, truthOf] of CONDITIONS)
  for (const [examinees, replications] of sizes) {
    const right = { map: [], npc: [], ml: [] };
    let failed = 0;
    for (let replication = 0; replication < scaled(replications); replication++) {
      const random = randomStream(1, examinees, replication);
      const data = drawResponses(truthOf(random), examinees, random);
      const share = ({ profiles }) => profiles.filter((profile, i) => profile === data.profiles[i]).length / examinees;
      const fit = fitEm(reference, data, settingsOf('mc-dina', 'map'), quietly);
      if (!fit.converged || !Number.isFinite(fit.deviance)) failed++;
      right.map.push(share(fit.classification));
      right.npc.push(right.map.at(-1) - share(classifyNearest(reference, data, 'mc-npc')));
      if (sizes === UNEVEN)
        right.ml.push(
          right.map.at(-1) - share(fitEm(reference, data, settingsOf('mc-dina', 'ml'), quietly).classification),
        );
    }
    row(
      name,
      examinees,
      right.map.length,
      withError(right.map),
      withError(right.npc),
      right.ml.length ? withError(right.ml) : '–',
      failed,
    );
  }

console.log('\nRecovery at N = 1,000, with hit rates from 0.65 to 0.9. Coverage is of estimate ± 1.96 se.');
row = table('Method', 'Estimator', 'Estimates', 'Bias', 'RMSE', 'Coverage', 'No se');
const TESTS = {
  'mc-cdt': inTestlets(deLaTorre, 6),
  ...Object.fromEntries(['nrdm', 'ordm', 'mordm'].map((method) => [method, onScales(reference)])),
};
for (const method of METHODS.filter((name) => !name.endsWith('npc')))
  for (const estimator of ['map', 'ml']) {
    const test = parseTest(TESTS[method] ?? deLaTorre);
    const estimates = Array.from({ length: scaled(5) }, (_, replication) => {
      const random = randomStream(2, replication);
      const truth = plausibleModel(test, settingsOf(method), {
        hitRate: () => 0.65 + 0.25 * random(),
        testletVariance: 1,
      });
      const known = new Map(truth.parameters().map((parameter) => [identityOf(parameter), parameter.estimate]));
      const { parameters } = fitEm(
        test,
        drawResponses(truth, 1000, random),
        settingsOf(method, estimator),
        quietly,
      ).parameters();
      return parameters.map((parameter) => ({
        error: parameter.estimate - known.get(identityOf(parameter)),
        se: parameter.se,
      }));
    }).flat();
    const errors = estimates.map(({ error }) => error);
    const covered = estimates.filter(({ se }) => se !== null).map(({ error, se }) => +(Math.abs(error) < 1.96 * se));
    row(
      method,
      estimator,
      errors.length,
      mean(errors).toFixed(3),
      rms(errors).toFixed(3),
      mean(covered).toFixed(3),
      errors.length - covered.length,
    );
  }
