import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The build under measurement. */
export const dist = resolve(process.env.QMC_DIST ?? 'dist');
export const library = () => import(pathToFileURL(join(dist, 'library.mjs')).href);

export const scratch = mkdtempSync(join(tmpdir(), 'qmc-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

/** Median seconds of `runs` calls. */
export function time(action, runs = 5) {
  const once = () => {
    const start = performance.now();
    action();
    return (performance.now() - start) / 1000;
  };
  return median(Array.from({ length: runs }, once));
}

// On Linux, maxRSS starts at the parent's peak, and VmHWM does not.
export const USAGE = `data:text/javascript,import{readFileSync,writeSync}from'node:fs';import{isMainThread}from'node:worker_threads';
const own=()=>process.platform==='linux'&&{maxRSS:+/VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status'))[1]};
if(isMainThread)process.on('exit',()=>writeSync(3,JSON.stringify({...process.resourceUsage(),...own()})))`;

/** Runs a script in a fresh process: its output, wall and CPU seconds, and peak memory. */
export function node(...args) {
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', USAGE, ...args.map(String)], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`${args.join(' ')}: ${run.stderr.toString()}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.output[3].toString());
  return { stdout: run.stdout.toString(), seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}
export const qmc = (...args) => node(join(dist, 'cli.mjs'), ...args);

export const duration = (seconds) =>
  seconds < 1 ? `${+(seconds * 1000).toPrecision(3)} ms` : `${+seconds.toPrecision(3)} s`;

/** Prints a Markdown table's head, and returns the function that prints a row. */
export function table(...headers) {
  const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log();
  row(...headers);
  row(...headers.map(() => '---'));
  return row;
}
