// Every feature through the CLI and the library, on the inputs of vscode.bench.mjs and at ten times the larger one.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { duration, library, median, node, qmc, scratch, table, time } from './measure.mjs';

const lib = await library();
const large = nestedTest(8, 40, seeded(5));
const inputs = [
  [deLaTorre, 30],
  [large, 10_000],
  [large, 100_000],
].map(([test, students]) => {
  const at = (ending) => join(scratch, `${students}${ending}`);
  const text = `${test}responses "${students}.csv"\n`;
  writeFileSync(at('.qmc'), text);
  qmc('simulate', at('.qmc'), '--examinees', students, '--out', at('.csv'));
  qmc('export', at('.qmc'), '--to', 'gdina', '--out', at('-q.csv'));
  const [csv, matrix] = ['.csv', '-q.csv'].map((ending) => readFileSync(at(ending), 'utf8'));
  return { text, csv, matrix, students, at, file: at('.qmc') };
});

/** The arguments of the command, and the call of the library. Those marked `design` do not depend on the students. */
const FEATURES = {
  check: [({ file }) => ['check', file], ({ text }) => lib.check(text)],
  format: [({ file }) => ['format', file], ({ text }) => lib.format(text), 'design'],
  forecast: [({ file }) => ['forecast', file], ({ text }) => lib.forecast(text), 'design'],
  repair: [({ file }) => ['repair', file], ({ text }) => lib.repair(text), 'design'],
  link: [({ file }) => ['link', file], ({ text, csv }) => lib.codeResponses(lib.parseTest(text), [{ text: csv }])],
  'fit, mc-npc': [({ file }) => ['fit', file], ({ text, csv }) => lib.fit(text, csv)],
  'fit, mc-dina': [
    ({ file }) => ['fit', file, '--method', 'mc-dina'],
    ({ text, csv }) => lib.fit(text, csv, { method: 'mc-dina' }),
  ],
  'fit to HTML': [({ file, at }) => ['fit', file, '--out', at('.html')]],
  compare: [({ file }) => ['compare', file], ({ text, csv }) => lib.compare(text, csv)],
  review: [({ file }) => ['review', file], ({ text, csv }) => lib.review(text, csv)],
  simulate: [
    ({ file, students }) => ['simulate', file, '--examinees', students],
    ({ text, students }) => lib.simulate(text, { examinees: students }),
  ],
  export: [
    ({ file, at }) => ['export', file, '--to', 'gdina', '--out', at('-q.csv'), '--force'],
    ({ text, csv }) => lib.exportTest(text, 'gdina', { responses: csv }),
  ],
  import: [({ at }) => ['import', at('-q.csv')], ({ matrix }) => lib.importQMatrix(matrix), 'design'],
};

const starting = (run) => duration(median(Array.from({ length: 7 }, () => run().seconds)));
console.log(
  `Start-up: Node alone ${starting(() => node('--eval', '0'))}, \`qmc --version\` ${starting(() => qmc('--version'))}.`,
);

const row = table('Feature', 'Small: CLI', 'library', 'Large: CLI', 'library', 'Ten times large: CLI');
for (const [name, [command, call, design]] of Object.entries(FEATURES)) {
  const cells = inputs.flatMap((input, size) => {
    if (size === 2 && design) return [''];
    const { seconds, megabytes } = qmc(...command(input));
    const cli = duration(seconds) + (size ? `, ${Math.round(megabytes)} MB` : '');
    return size === 2 ? [cli] : [cli, call ? duration(time(() => call(input), 1)) : ''];
  });
  row(name, ...cells);
}
