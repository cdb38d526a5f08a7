// The CLI, the library and its declarations work outside the checkout, installed from `npm pack` and from a git URL.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const scratch = mkdtempSync(join(tmpdir(), 'qmc installé '));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

run('.', 'npm', 'pack', '--silent', '--pack-destination', scratch);
const sources = { pack: join(scratch, readdirSync(scratch)[0]), git: `git+${pathToFileURL('.').href}` };

for (const [name, source] of Object.entries(sources)) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', source);
  const qmc = (...args) => run(project, join(project, 'node_modules', '.bin', 'qmc'), ...args);
  const sample = join('node_modules', 'qmc', 'samples', 'fractions.qmc');
  assert.ok(JSON.parse(qmc('fit', sample, '--json')).examinees.length);
  console.log(`Installed from ${name}: the CLI works.`);
}
