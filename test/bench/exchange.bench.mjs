// Import and export through the CLI, start-up included, at a usual size and at ten times that.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { duration, qmc, scratch, table } from './measure.mjs';

const at = (name) => join(scratch, name);

function testOf(items) {
  const item = (j) => `item F${j} "A jug holds ${j} litres, and ${j % 7} more are poured in. How many does it hold now?"
 *A s${j % 5} s${(j + 1) % 5} "${j + (j % 7)} litres"
  B s${j % 5} "${j} litres" why "That is what it held before."
  C - "${j}${j % 7} litres"
  D - "It cannot be told"\n`;
  const attributes = Array.from({ length: 5 }, (_, k) => `attribute s${k}\n`);
  return [...attributes, ...Array.from({ length: items }, (_, j) => item(j + 1))].join('');
}

const row = table('Command', 'Size', 'Wall', 'CPU', 'Peak memory');
function measure(name, size, ...args) {
  const { seconds, cpu, megabytes } = qmc(...args, '--force');
  row(name, size, duration(seconds), duration(cpu), `${Math.round(megabytes)} MB`);
}

for (const items of [200, 2000]) {
  const size = `${items.toLocaleString('en-US')} items`;
  writeFileSync(at('t.qmc'), testOf(items));
  measure('export --to html', size, 'export', at('t.qmc'), '--to', 'html', '--out', at('t.html'));
  for (const [format, name] of Object.entries({ gift: 'b.gift', moodle: 'b.xml', qti: 'b.zip', cdm: 'q.csv' })) {
    measure(`export --to ${format}`, size, 'export', at('t.qmc'), '--to', format, '--out', at(name));
    measure(`import (${format})`, size, 'import', at(name), '--out', at('again.qmc'));
  }
}

writeFileSync(at('t.qmc'), testOf(30));
for (const examinees of [10_000, 100_000]) {
  const size = `${examinees.toLocaleString('en-US')} × 30`;
  qmc('simulate', at('t.qmc'), '--examinees', examinees, '--out', at('r.csv'), '--force');
  for (const format of ['responses', 'gdina'])
    measure(
      `export --to ${format}`,
      size,
      'export',
      at('t.qmc'),
      '--to',
      format,
      '--responses',
      at('r.csv'),
      '--out',
      at('q.csv'),
    );
  measure(
    'import --responses',
    size,
    'import',
    at('q.csv'),
    '--responses',
    at('q.responses.csv'),
    '--out',
    at('again.qmc'),
  );
}
