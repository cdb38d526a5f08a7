// Parametric fits in a fresh process, beside the R package CDM on the same data. R is found by QMC_RSCRIPT or on PATH.
// Usage: node test/bench/em.bench.mjs [cdm|models|hard|size]... The word `peers` only makes CDM's measurements.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { inTestlets, onScales } from './em/reshape.mjs';
import { duration, library, median, node, qmc, scratch, table } from './measure.mjs';
import { once } from './once.mjs';

const { parseTest } = await library();
const parts = process.argv.slice(2);
const wanted = (part) => !parts.length || parts.includes(part);
const figure = (value, digits = 0) =>
  value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
const rscript = process.env.QMC_RSCRIPT ?? 'Rscript';

const SIZES = [
  [1_000, 5, 30],
  [100_000, 5, 30],
  [10_000, 8, 40],
  [5_000, 10, 60],
];
const design = (attributes, items) =>
  attributes === 5 && items === 30 ? deLaTorre : nestedTest(attributes, items, seeded(0.3));

let made = 0;
function simulated(text, examinees, method, ...options) {
  const [test, responses] = ['qmc', 'csv'].map((extension) => join(scratch, `${made}.${extension}`));
  made++;
  writeFileSync(test, text);
  qmc('simulate', test, '--examinees', examinees, '--method', method, '--out', responses, ...options);
  return { test, responses, parsed: parseTest(text) };
}

/** A small fit is mostly compiling, which varies far more than arithmetic does. */
const runsFor = (examinees) => (examinees > 1000 ? 1 : 15);

/** The median `seconds.fit` of fresh processes. */
function ours({ test, responses }, method, estimator, runs = 3) {
  const all = Array.from({ length: runs }, () => node(beside('em/fit.mjs'), test, responses, method, estimator));
  const results = all.map((run) => JSON.parse(run.stdout));
  return { ...results[0], ...all[0], seconds: median(results.map((result) => result.seconds)), whole: all[0].seconds };
}

/** CDM's fitting call. It runs on one thread, so on a busy machine its CPU time stands for its wall time. */
function peer({ test, responses, parsed }, method) {
  const script = beside('em/cdm.R');
  return once(script, [method, readFileSync(test, 'utf8'), readFileSync(responses, 'utf8')], () => {
    if (spawnSync(rscript, ['-e', 'library(CDM)']).status !== 0) return 'no CDM: set QMC_RSCRIPT';
    const options = join(scratch, 'options.csv');
    const bits = (vector) => parsed.attributes.map((_, k) => (vector >> k) & 1);
    const rows = parsed.items.flatMap((item, j) =>
      item.options.map(({ label, key, vector }, h) => [j + 1, h + 1, label, +key, ...bits(vector)].join()),
    );
    const head = ['item', 'categ', 'label', 'key', ...parsed.attributes.map(({ name }) => name)].join();
    writeFileSync(options, [head, ...rows, ''].join('\n'));
    const run = spawnSync(rscript, [script, method, responses, options], { encoding: 'utf8' });
    if (run.status !== 0) throw new Error(run.stderr);
    const [wall, cpu, deviance] = run.stdout.trim().split(/\s+/).slice(-3).map(Number);
    return { wall, cpu, deviance };
  });
}

const RACES = ['mc-dina', 'dina', 'gdina'].flatMap((method) => SIZES.map((size) => [method, ...size]));

if (parts.includes('peers'))
  for (const [method, examinees, attributes, items] of RACES.toSorted((a, b) => a[1] * a[2] ** 4 - b[1] * b[2] ** 4))
    console.log(method, examinees, attributes, peer(simulated(design(attributes, items), examinees, method), method));

if (wanted('cdm')) {
  const row = table(
    'Method',
    'N',
    'K',
    'Items',
    'map',
    'ml',
    'CDM',
    'Times faster (map, ml)',
    "Deviance (ml) less CDM's",
  );
  for (const [method, examinees, attributes, items] of RACES) {
    const data = simulated(design(attributes, items), examinees, method);
    const [map, ml] = ['map', 'ml'].map((estimator) => ours(data, method, estimator, runsFor(examinees)));
    const cdm = peer(data, method);
    const seconds = Math.min(cdm.wall, cdm.cpu);
    row(
      method,
      figure(examinees),
      attributes,
      items,
      duration(map.seconds),
      duration(ml.seconds),
      ...(typeof cdm === 'string'
        ? [cdm, '–', '–']
        : [
            duration(seconds),
            [map, ml].map((fit) => figure(seconds / fit.seconds, 1)).join(', '),
            figure(ml.deviance - cdm.deviance, 2),
          ]),
    );
  }
}

if (wanted('models')) {
  const sizes = SIZES.slice(0, 3);
  const row = table(
    'Method (map)',
    ...sizes.map(([examinees, attributes]) => `N = ${figure(examinees)}, K = ${attributes}`),
  );
  const scales = (text) => onScales(parseTest(text));
  const models = [
    ['mc-dina'],
    ['mc-s-dina1'],
    ['mc-s-dina2'],
    ['dino'],
    ['mc-cdt', (text) => inTestlets(text, 5), ', testlets of 5'],
    ['mc-cdt', (text) => inTestlets(text, 10), ', testlets of 10'],
    ['nrdm', undefined, ', options'],
    ['nrdm', scales, ', scales'],
    ['ordm', scales],
    ['mordm', scales],
  ];
  let base;
  for (const [method, reshape = (text) => text, note = ''] of models) {
    const seconds = sizes.map(
      ([examinees, attributes, items]) =>
        ours(simulated(reshape(design(attributes, items)), examinees, method), method, 'map', runsFor(examinees))
          .seconds,
    );
    base ??= seconds;
    row(method + note, ...seconds.map((time, s) => `${duration(time)} (${figure(time / base[s], 1)}×)`));
  }
}

if (wanted('hard')) {
  const sizes = [SIZES[0], SIZES[2]];
  const row = table('Data, model', ...sizes.flatMap(([, attributes]) => [`K = ${attributes}, map`, 'ml']));
  for (const [name, method, ...options] of [
    ['Hit rate 0.55', 'mc-dina', '--hit-rate', 0.55],
    ['Attributes correlated 0.8', 'mc-dina', '--correlation', 0.8],
    ['40% blanks', 'mc-dina', '--blanks', 0.4],
    ['Drawn from mc-dina', 'dina'],
  ]) {
    const times = sizes.flatMap(([examinees, attributes, items]) => {
      const data = simulated(design(attributes, items), examinees, 'mc-dina', ...options);
      return ['map', 'ml'].map((estimator) => duration(ours(data, method, estimator, 1).seconds));
    });
    row(`${name}, ${method}`, ...times);
  }
}

if (wanted('size')) {
  const row = table(
    'mc-dina (map)',
    'K',
    'Items',
    'Fit',
    'With reading, standard errors and fit statistics',
    'Peak memory',
  );
  for (const [examinees, attributes, items] of [
    [1_000_000, 8, 40],
    [5_000, 16, 96],
    [1_000, 8, 2_000],
  ]) {
    const { seconds, whole, megabytes } = ours(
      simulated(design(attributes, items), examinees, 'mc-dina'),
      'mc-dina',
      'map',
      1,
    );
    row(
      `N = ${figure(examinees)}`,
      attributes,
      figure(items),
      duration(seconds),
      duration(whole),
      `${figure(megabytes)} MB`,
    );
  }
}
