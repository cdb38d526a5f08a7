// Forecast and repair through the CLI, start-up included; then repair beside exhaustive search.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exhaustiveRepair, randomDesign, textOf } from '../engine/design/plain.mjs';
import { duration, library, qmc, scratch, table } from './measure.mjs';

const SIZES = [
  { J: 30, K: 5 },
  { J: 60, K: 10 },
  { J: 600, K: 10 },
  { J: 5000, K: 10 },
  { J: 100, K: 13 },
  { J: 100, K: 20, prerequisites: 1 },
];

const timings = table('Command', 'Items', 'Attributes', 'Profiles', 'Time', 'CPU', 'Memory', 'Result');
function measure(command, design, outcome) {
  const path = join(scratch, 'test.qmc');
  writeFileSync(path, textOf(design));
  const { stdout, seconds, cpu, megabytes } = qmc(command, path, '--json');
  const result = JSON.parse(stdout);
  const size = [design.items.length, design.requires.length, result.profiles];
  timings(command, ...size, duration(seconds), duration(cpu), `${Math.round(megabytes)} MB`, outcome(result));
}

for (const size of SIZES)
  measure('forecast', randomDesign(1, size), ({ accuracy, se, items }) => {
    const worst = Math.max(...items.flatMap((item) => [item, ...item.distractors]).map((worth) => worth.se));
    return `${accuracy['mc-npc'].toFixed(3)}, error ${se.toFixed(4)}, of contributions ${worst.toFixed(4)}`;
  });
for (const size of [...SIZES.slice(0, 4), { J: 5000, K: 20 }]) {
  // No option holds one attribute alone, so that every attribute needs repair.
  const design = randomDesign(1, { ...size, size: 5 });
  const several = (vector) => (vector & (vector - 1) ? vector : 0);
  design.items = design.items.map(({ key, wrong }) => ({ key: several(key) || key | 3, wrong: wrong.map(several) }));
  measure('repair', design, ({ steps }) => `${steps.length} changes`);
}

const { parseTest, repair } = await library();
const KINDS = {
  'Distractors within their keys': {},
  'With prerequisites': { prerequisites: 0.5 },
  'nesting chain': { nesting: 'chain' },
  'Half of the distractors ignore their keys': { loose: 0.5, coded: 0.7 },
};
const quality = table('Incomplete random tests', 'Tests', 'Fewest changes', 'And fewest new items');
for (const [name, kind] of Object.entries(KINDS)) {
  let [tests, fewest, fewestItems] = [0, 0, 0];
  for (let seed = 0; tests < 500; seed++) {
    const size = { K: 3 + (seed % 3), J: 2 + (seed % 5), size: 5 };
    const design = { ...randomDesign(seed, { ...size, ...kind }), nesting: kind.nesting ?? 'key' };
    const { steps } = repair(parseTest(textOf(design)));
    if (!steps.length) continue;
    const { changes, added } = exhaustiveRepair(design);
    tests++;
    if (steps.length === changes) fewest++;
    if (steps.length === changes && steps.filter((step) => step.kind === 'add').length === added) fewestItems++;
  }
  quality(name, tests, fewest, fewestItems);
}
