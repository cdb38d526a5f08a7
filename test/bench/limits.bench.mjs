// Each stated limit, just under and just over, with a cap on memory and time.
// Usage: node test/bench/limits.bench.mjs [all | slow | WORD]. Without a word, the inputs that take minutes are left out.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from './limits/cases.mjs';
import { dist, duration, scratch, table, USAGE } from './measure.mjs';

const CAP = { megabytes: 2048, seconds: 300 };

/** What a run cost, or how it failed. It must succeed, or else be refused in words that match `refusal`. */
function attempt(make, size, refusal) {
  const cwd = mkdtempSync(join(scratch, 'limit-'));
  const run = (args, ...flags) =>
    spawnSync(process.execPath, [...flags, join(dist, 'cli.mjs'), ...args.split(' ')], {
      cwd,
      env: { ...process.env, XDG_CACHE_HOME: cwd },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      timeout: 1000 * CAP.seconds,
      killSignal: 'SIGKILL',
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
  const read = (name) => readFileSync(join(cwd, name));
  try {
    const args = make(size, { write: (name, content) => writeFileSync(join(cwd, name), content), read, run });
    const { status, stdout, stderr, output, error } = run(
      args,
      `--max-old-space-size=${CAP.megabytes}`,
      '--import',
      USAGE,
    );
    if (error || stderr.includes('out of memory')) return `FAILED: out of ${error ? 'time' : 'memory'}`;
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]);
    const cost = `${duration((userCPUTime + systemCPUTime) / 1e6)}, ${Math.round(maxRSS / 1024)} MB`;
    if (refusal ? !status || !refusal.test(stderr + stdout) : status)
      return `FAILED after ${cost}: ${(stderr || stdout).slice(0, 300).replaceAll('\n', ' ')}`;
    return cost;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [word] = process.argv.slice(2);
console.log(`CPU time and peak memory of the command, capped at a heap of ${CAP.megabytes} MB and ${CAP.seconds} s.`);
const row = table('Limit', 'Input', 'Just under', 'Just over: refused');
for (const { limit, input, sizes, refusal, make, slow } of LIMITS) {
  if (word ? word !== 'all' && ![limit, input, slow ? 'slow' : ''].join(' ').includes(word) : slow) continue;
  const [under, over] = sizes;
  const cells = [under ? attempt(make, under) : '', over ? attempt(make, over, refusal) : ''];
  if (cells.some((cell) => cell.startsWith('FAILED'))) process.exitCode = 1;
  row(limit, input, ...cells);
}
