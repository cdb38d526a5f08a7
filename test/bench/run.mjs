// Usage: npm run bench [-- WORD...]. Runs each *.bench.mjs whose name holds a word, one at a time, in its own process.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const words = process.argv.slice(2);
const files = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.mjs'))
  .filter((file) => !words.length || words.some((word) => file.includes(word)));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const file of files) {
  console.log(`\n## ${file.replace('.bench.mjs', '')}\n`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(file, import.meta.url))], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
