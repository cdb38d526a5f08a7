// Usage: reading.bench.mjs [WORD].
// Reading, coding, checking ids and hashing (`qmc link`), beside only parsing the same file with its library.
import { closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import writeWorkbook from 'write-excel-file/node';
import { duration, node, qmc, scratch, table } from './measure.mjs';

const only = process.argv[2] ?? '';
const items = Array.from({ length: 30 }, (_, j) => `I${j + 1}`);
const textOf = (j, h) => `${['About', 'Just over', 'Nearly', 'Exactly'][h]} ${j + 3}/${h + 5}`;
const test = join(scratch, 'test.qmc');
const option = (j, h) =>
  `${h === j % 4 ? '*' : ' '}${'ABCD'[h]} ${h === j % 4 ? `a${j % 5}` : '-'} "${textOf(j, h)}"\n`;
writeFileSync(
  test,
  [0, 1, 2, 3, 4].map((k) => `attribute a${k}\n`).join('') +
    items.map((id, j) => `item ${id}\n${[0, 1, 2, 3].map((h) => option(j, h)).join('')}`).join(''),
);

let state = 1;
const pick = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 30;
const letter = () => 'ABCD'[pick()];
const idOf = (i) => String((i * 7919) % 10_000_019).padStart(8, '0');
const stamp = (i) => `2026-03-09 09:${10 + (i % 50)}:${10 + (i % 47)} UTC`;

/** A few thousand patterns of answers serve every student, so that the files are quick to write. */
function patterns(make) {
  const made = Array.from({ length: 4999 }, make);
  return (i) => made[i % made.length];
}
const letters = patterns(() => items.map(letter).join());
const texts = patterns(() => items.map((_, j) => textOf(j, pick())).join());
const scored = patterns(() => items.map(() => `"${letter()}",1.0`).join());
const pairs = patterns(() => ['', ...items.map((id) => `,${id},${letter()}\n`)]);
const strings = patterns(() => items.map(letter).join(''));

/** Name, students, header, and a student's lines. */
const LAYOUTS = [
  ['Wide, letters', 1e6, `id,${items.join()}\n`, (i) => `${idOf(i)},${letters(i)}\n`],
  ['Wide, option texts', 1e6, `id,${items.join()}\n`, (i) => `${idOf(i)},${texts(i)}\n`],
  [
    'Platform export: quoted, names, dates, scores',
    250e3,
    `Name,Student ID,Submitted,State,${items.map((_, j) => `Response ${j + 1},Points ${j + 1}`).join()}\r\n`,
    (i) => `"Öberg ${i}, Åsa",${idOf(i)},${stamp(i)},Finished,${scored(i)}\r\n`,
  ],
  ['Long', 1e6, 'id,item,response\n', (i) => pairs(i).join(idOf(i))],
  ['Strings of answers', 1e6, 'id,answers\n', (i) => `${idOf(i)},${strings(i)}\n`],
];

function write(path, students, header, linesOf) {
  const file = openSync(path, 'w');
  writeSync(file, header);
  for (let start = 0; start < students; start += 1000)
    writeSync(file, Array.from({ length: Math.min(1000, students - start) }, (_, i) => linesOf(start + i)).join(''));
  closeSync(file);
}

const PARSE = `require('papaparse').parse(require('node:fs').createReadStream(process.argv[1], 'utf8'), { chunk() {} })`;
const READ = `require('read-excel-file/node').default(process.argv[1])`;
const row = table('File', 'Students × 30', 'Size', 'Only parsing', 'QMC', 'Ratio', 'Ratio of CPU time', 'Peak memory');

function compare(name, students, path, script) {
  const rounds = Array.from({ length: students === 1e5 || statSync(path).size > 1e8 ? 1 : 5 }, () => [
    node('--input-type=commonjs', '--eval', script, path),
    qmc('link', test, '--responses', path, '--json'),
  ]);
  const [bare, ours] = [0, 1].map(
    (side) => rounds.map((round) => round[side]).sort((a, b) => a.seconds - b.seconds)[rounds.length >> 1],
  );
  const [{ account, problems }] = JSON.parse(ours.stdout);
  if (account?.students !== students) throw new Error(`${name}: ${JSON.stringify(problems)}`);
  const ratios = ['seconds', 'cpu'].map((measure) => (ours[measure] / bare[measure]).toFixed(2));
  const size = `${Math.round(statSync(path).size / 1e6)} MB`;
  row(
    name,
    students.toLocaleString('en-US'),
    size,
    duration(bare.seconds),
    duration(ours.seconds),
    ...ratios,
    `${Math.round(ours.megabytes)} MB`,
  );
  rmSync(path);
}

for (const [name, students, header, linesOf] of LAYOUTS.filter(([title]) => title.includes(only))) {
  const path = join(scratch, 'responses.csv');
  write(path, students, header, linesOf);
  compare(name, students, path, PARSE);
}
if ('Workbook'.includes(only)) {
  const [path, students] = [join(scratch, 'responses.xlsx'), 1e5];
  const rows = Array.from({ length: students }, (_, i) => [idOf(i), ...items.map(letter)]);
  await writeWorkbook([['id', ...items], ...rows]).toFile(path);
  compare('Workbook', students, path, READ);
}
