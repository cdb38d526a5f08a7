// mc-npc beside a plain loop over examinees × profiles × items, and a million students through the CLI.
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { duration, library, median, node, qmc, scratch, table, time } from './measure.mjs';

const { check, codeResponses, fitLazily, parseTest, simulate } = await library();

/** Each examinee's least distance, from typed arrays of ideal levels and of what a mismatch costs. */
function plainLoop(observed, ideal, costs, items) {
  const least = new Float64Array(observed.length / items);
  for (let i = 0; i < least.length; i++) {
    let best = Infinity;
    for (let from = 0; from < ideal.length; from += items) {
      let distance = 0;
      for (let j = 0; j < items; j++) if (observed[i * items + j] !== ideal[from + j]) distance += costs[from + j];
      if (distance < best) best = distance;
    }
    least[i] = best;
  }
  return least;
}

/** The same without a branch, from a table of profile × item × level. */
function tableLoop(observed, costs, items, levels) {
  const least = new Float64Array(observed.length / items);
  for (let i = 0; i < least.length; i++) {
    let best = Infinity;
    for (let at = 0; at < costs.length;) {
      let distance = 0;
      for (let j = i * items, end = j + items; j < end; j++, at += levels) distance += costs[at + observed[j]];
      if (distance < best) best = distance;
    }
    least[i] = best;
  }
  return least;
}

let row = table(
  'Attributes',
  'Items',
  'Students',
  'Comparing loop',
  'Table loop',
  'mc-npc, one thread',
  'Times as fast',
);
for (const [attributes, items, examinees] of [
  [5, 30, 200_000],
  [5, 30, 1_000_000],
  [10, 60, 10_000],
  [15, 60, 1000],
]) {
  const text = attributes === 5 ? deLaTorre : nestedTest(attributes, items, seeded(attributes));
  const test = parseTest(text);
  const responses = codeResponses(test, [{ rows: simulate(test, { examinees }).responses }]);
  const levels = check(text).items.map((item) => Object.values(item.levels));
  const observed = Uint8Array.from(responses.codes, (code, at) => levels[at % items][code]);
  const ideal = new Uint8Array(2 ** attributes * items).map((_, at) => {
    const [profile, j] = [Math.floor(at / items), at % items];
    return Math.max(...test.items[j].options.map(({ vector }, h) => (vector & ~profile ? 0 : levels[j][h])));
  });
  const costs = Float64Array.from(ideal, (level, at) =>
    level ? 1 : 1 - (levels[at % items].filter(Boolean).length - 1) / 4,
  );

  const width = Math.max(...levels.flat()) + 1;
  const byLevel = new Float32Array(ideal.length * width).map((_, at) =>
    ideal[Math.floor(at / width)] === at % width ? 0 : costs[Math.floor(at / width)],
  );

  const found = [];
  const plain = [() => plainLoop(observed, ideal, costs, items), () => tableLoop(observed, byLevel, items, width)].map(
    (loop, l) => time(() => (found[l] = loop()), 3),
  );
  const results = Array.from({ length: 5 }, () => fitLazily(test, responses));
  if (found.some((least) => least.some((distance, i) => distance !== results[0].examinees.at(i).distance)))
    throw new Error('The distances differ.');
  const ours = median(results.map(({ seconds }) => seconds.fit));
  row(
    attributes,
    items,
    examinees,
    ...plain.map(duration),
    duration(ours),
    plain.map((seconds) => (seconds / ours).toFixed(0)).join(', '),
  );
}

const [test, responses, parser] = ['test.qmc', 'responses.csv', 'parse.cjs'].map((name) => join(scratch, name));
writeFileSync(test, deLaTorre);
writeFileSync(
  parser,
  `require(${JSON.stringify(createRequire(import.meta.url).resolve('papaparse'))})
     .parse(require('node:fs').createReadStream(process.argv[2], 'utf8'), { chunk() {} });`,
);
row = table(
  'Students × 30 items',
  'Only parsing',
  '`qmc fit`',
  'with `--out .csv`',
  'with `--out .json`',
  'Peak memory',
);
for (const examinees of [30, 100_000, 1_000_000, 6_000_000]) {
  qmc('simulate', test, '--examinees', examinees, '--out', responses, '--force');
  const fit =
    (...more) =>
    () =>
      qmc('fit', test, '--responses', responses, ...more);
  const jobs = [
    () => node(parser, responses),
    fit(),
    ...['csv', 'json'].map((ending) => () => {
      const out = join(scratch, `out.${ending}`);
      rmSync(out, { force: true });
      return fit('--out', out)();
    }),
  ];
  const rounds = Array.from({ length: examinees > 1e6 ? 1 : 5 }, () => jobs.map((job) => job()));
  const [parsing, ...fits] = jobs.map((_, j) => median(rounds.map((round) => round[j].seconds)));
  const megabytes = Math.max(...rounds.flat().map((run) => run.megabytes));
  row(
    examinees,
    duration(parsing),
    ...fits.map((seconds) => `${duration(seconds)} (${(seconds / parsing).toFixed(1)}×)`),
    `${Math.round(megabytes)} MB`,
  );
}
