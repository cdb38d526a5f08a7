// The CLI, the library and its declarations work outside the checkout, installed from `npm pack` and from a git URL.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const SAMPLE = 'node_modules/qmc/samples/fractions';
const COMPILER = {
  compilerOptions: {
    module: 'nodenext',
    target: 'es2023',
    strict: true,
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  },
};
const PROGRAM = `
import { readFileSync } from 'node:fs';
import { fit, type FitResult } from 'qmc';
import { workerThreads } from 'qmc/node';

const [test, responses] = ['qmc', 'csv'].map((ending) => readFileSync('${SAMPLE}.' + ending, 'utf8'));
const result: FitResult = fit(test, responses, { method: 'mc-dina' }, { threads: workerThreads(2) });
console.log(JSON.stringify(result.examinees));

// @ts-expect-error The declarations know the methods.
export const wrong = () => fit(test, responses, { method: 'none' });
`;

// An optional package of vsce would otherwise fetch a binary from outside the registry.
const env = { ...process.env, npm_config_build_from_source: 'true' };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8' });

const scratch = mkdtempSync(join(tmpdir(), 'qmc installé '));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

run('.', 'npm', 'pack', '--silent', '--pack-destination', scratch);
const sources = { 'npm pack': join(scratch, readdirSync(scratch)[0]), git: `git+${pathToFileURL('.').href}` };

for (const [name, source] of Object.entries(sources)) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify(COMPILER));
  writeFileSync(join(project, 'program.ts'), PROGRAM);
  run(project, 'npm', 'install', '--loglevel=error', '--no-audit', '--no-fund', source);

  const qmc = (...args) => run(project, join(project, 'node_modules', '.bin', 'qmc'), ...args);
  const { examinees } = JSON.parse(
    qmc('fit', `${SAMPLE}.qmc`, '--method', 'mc-dina', '--json', '--out', 'report.html'),
  );
  assert.equal(examinees.length, 30);
  assert.match(readFileSync(join(project, 'report.html'), 'utf8'), /Subtracting fractions/);

  execFileSync(resolve('node_modules/.bin/tsc'), ['-p', project], { stdio: 'inherit' });
  assert.deepEqual(JSON.parse(run(project, process.execPath, 'program.js')), examinees);
  console.log(`Installed from ${name}: the CLI and the library agree, and the declarations hold.`);
}
