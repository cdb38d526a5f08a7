import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { mayRead } from '../../server/runner/files.js';
import { deLaTorre } from '../engine/analysis/support.js';
import { cliPath, folderWith, qmc } from '../support.js';

const files = { 't.qmc': deLaTorre, 'out ü.csv': 'old' };
const simulate = (examinees) => ['simulate', 't.qmc', '--examinees', examinees, '--out', 'out ü.csv', '--force'];
const stateOf = (folder) => [readdirSync(folder).length, readFileSync(join(folder, 'out ü.csv'), 'utf8')];

describe.skipIf(process.platform === 'win32')(
  'a write that ends part-way keeps the old file, and leaves no other',
  () => {
    it.each(['SIGINT', 'SIGTERM'] as const)('on %s', async (signal) => {
      const folder = folderWith(files);
      const child = spawn(process.execPath, [cliPath, ...simulate('300000')], { cwd: folder });
      const watcher = watch(folder, () => {
        watcher.close();
        child.kill(signal);
      });
      expect(await once(child, 'close')).toEqual([null, signal]);
      expect(stateOf(folder)).toEqual([2, 'old']);
    });

    it('when there is no more room', () => {
      const folder = folderWith(files);
      const args = ['-c', 'ulimit -f 20; exec "$@"', 'sh', process.execPath, cliPath, ...simulate('3000')];
      expect(spawnSync('sh', args, { cwd: folder, encoding: 'utf8' })).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^error: out ü.csv: .*nothing was written/),
      });
      expect(stateOf(folder)).toEqual([2, 'old']);
    });
  },
);

it('refuses a folder as the output before it runs', () => {
  const folder = folderWith({ 's.yaml': 'examinees: 20\nmethods: npc' });
  mkdirSync(join(folder, 'out.json'));
  expect(qmc(folder, 'study', 's.yaml', '--out', 'out.json')).toMatchObject({
    status: 1,
    stderr: 'error: out.json: This is a folder, not a file.\n',
  });
});

it('says so when a worker dies with a task in hand, long before the other tasks could be done', () => {
  const folder = folderWith({
    's.yaml': 'examinees: 2000\nreplications: 50000\nmethods: mc-dina',
    'die.mjs': `import { workerData } from 'node:worker_threads';
      if (workerData?.work) workerData.work.port.postMessage = () => process.exit(1);`,
  });
  const args = ['--import', pathToFileURL(join(folder, 'die.mjs')).href, cliPath, 'study', 's.yaml', '--threads', '2'];
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  expect(spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8', timeout: 60_000 })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/error: A worker thread stopped/),
  });
});

it('trusts what lies in a folder, with links followed', () => {
  const folder = folderWith({ 'work/a.csv': '', 'workshop/b.csv': '' });
  symlinkSync(join(folder, 'workshop'), join(folder, 'work', 'out'), 'junction');
  const paths = ['work/a.csv', 'work/missing.csv', 'workshop/b.csv', 'work/out/b.csv', 'missing.csv'];
  expect(paths.filter((path) => mayRead(join(folder, path), [join(folder, 'work')]))).toEqual(paths.slice(0, 2));
});
