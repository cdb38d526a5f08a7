import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fit, simulate } from '../../server/engine/index.js';
import { runChild } from '../../server/runner/child.js';
import { deLaTorre } from '../engine/analysis/support.js';
import { cliPath, folderWith, qmc } from '../support.js';

const test = `${deLaTorre}\nresponses "class.csv"\n`;
const csv = (examinees, seed = 1) => `${simulate(test, { examinees, seed }).responses.join('\n')}\n`;
const classOf = (examinees, more = {}) => folderWith({ 't.qmc': test, 'class.csv': csv(examinees), ...more });
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const json = (...args) => JSON.parse(qmc(...args, '--json').stdout);
const timeless = (result) => ({ ...result, seconds: null });

describe('qmc fit', () => {
  it('gives what the library gives, and the same again from a saved result', () => {
    const folder = classOf(25);
    const result = json(folder, 'fit', 't.qmc', '--method', 'mc-dina', '--out', 'saved.json');
    const {
      examinees,
      parameters,
      fit: statistics,
    } = JSON.parse(JSON.stringify(fit(test, csv(25), { method: 'mc-dina' })));
    expect(result).toMatchObject({ examinees, parameters, fit: statistics });
    qmc(folder, 'report', 'saved.json', '--out', 'again.json');
    expect(JSON.parse(read(folder, 'again.json'))).toEqual(result);
  });

  it('gives one result on one thread and on two', () => {
    const wide = `${Array.from({ length: 14 }, (_, k) => `attribute a${k}\nitem I${k}\n*A a${k}\nB -\nitem J${k}\n*A a${k} a${(k + 5) % 14}\nB -`).join('\n')}`;
    const folder = folderWith({ 't.qmc': wide, 'r.csv': simulate(wide, { examinees: 5000 }).responses.join('\n') });
    const [one, two] = ['1', '2'].map((threads) =>
      timeless(json(folder, 'fit', 't.qmc', '--responses', 'r.csv', '--threads', threads)),
    );
    expect(JSON.stringify(two)).toBe(JSON.stringify(one));
  });

  it('scores a new class with a calibration, unless the coding has changed', () => {
    const folder = classOf(300, {
      'one.csv': csv(300).split('\n', 2).join('\n'),
      'u.qmc': test.replace('*A 10000', '*A 10001'),
    });
    const saved = json(folder, 'fit', 't.qmc', '--method', 'mc-dina', '--out', 'saved.json');
    const scored = json(folder, 'fit', 't.qmc', '--calibration', 'saved.json', '--responses', 'one.csv');
    expect(scored).toMatchObject({ method: 'mc-dina', examinees: [{ mastery: saved.examinees[0].mastery }] });
    expect(qmc(folder, 'fit', 'u.qmc', '--calibration', 'saved.json')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/coding of I1 has changed/),
    });
    expect(qmc(folder, 'fit', 't.qmc', '--calibration', 'saved.json', '--method', 'dina').status).toBe(2);
  });

  it.each([
    [['fit', 'nowhere.qmc'], 1, /nowhere.qmc: There is no such file/],
    [['fit', 'broken.qmc'], 1, /broken.qmc:3:4: /],
    [['fit', 't.qmc', '--out', 'class.csv'], 1, /one of the inputs/],
    [['fit', 't.qmc', '--out', 'alias.csv'], 1, /one of the inputs/],
    [['fit', 't.qmc', '--out', 'no/such.csv'], 1, /folder does not exist/],
    [['fit', 't.qmc', '--out', 'result.doc'], 2, /must end in .csv, .xlsx, .json or .html/],
    [['fit', 't.qmc', '--estimator', 'mcmc'], 2, /does not go with mc-npc/],
    [['fit', 't.qmc', '--seed', 'x'], 2, /--seed/],
    [['fit', 't.qmc', '--calibration', 'class.csv'], 1, /not a saved result/],
    [['report', 'later.json', '--out', 'x.html'], 1, /format 2/],
    [['simulate', 't.qmc', '--examinees', '5', '--out', 'class.csv'], 1, /exists/],
    [['classify'], 2, /unknown command/],
  ])('refuses %j, and changes no file', (args, status, message) => {
    const folder = classOf(5, { 'broken.qmc': 'attribute a\nitem I\n*A b\nB -', 'later.json': '{"format":2}' });
    symlinkSync(join(folder, 'class.csv'), join(folder, 'alias.csv'));
    const before = readdirSync(folder);
    const run = qmc(folder, ...args);
    expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect(run.stderr).not.toMatch(/\n\s+at /);
    expect([readdirSync(folder), read(folder, 'class.csv')]).toEqual([before, csv(5)]);
  });
});

it('qmc simulate writes responses and the profiles behind them', () => {
  const folder = folderWith({ 't.qmc': test });
  qmc(
    folder,
    'simulate',
    't.qmc',
    '--examinees',
    '40',
    '--hit-rate',
    '1',
    '--out',
    'class.csv',
    '--truth',
    'truth.csv',
  );
  const truth = read(folder, 'truth.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const { examinees } = json(folder, 'fit', 't.qmc');
  // Nobody slips at this hit rate, so no student loses an attribute that they have.
  truth.forEach(([id, profile], i) =>
    expect([examinees[i].id, examinees[i].profile]).toEqual([id, expect.stringMatching(profile.replaceAll('0', '.'))]),
  );
});

describe('qmc study', () => {
  const files = { 't.qmc': test, 's.yaml': 'test: t.qmc\nexaminees: [30, 60]\nreplications: 40\nmethods: [mc-dina]' };
  const accuracies = (text) => JSON.parse(text).cells.map(({ accuracy, se, recovery }) => [accuracy, se, recovery]);

  it('states its size, resumes after a kill, and comes to the same figures on any threads', async () => {
    const folder = folderWith(files);
    const env = { ...process.env, XDG_CACHE_HOME: folder, QMC_MESSAGES: 'json' };
    async function run(threads, until) {
      const child = spawn(process.execPath, [cliPath, 'study', 's.yaml', '--json', '--threads', threads], {
        cwd: folder,
        env,
      });
      const heard = { stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr'])
        child[stream].on('data', (chunk) => (heard[stream] += chunk).includes(until ?? '\0') && child.kill('SIGKILL'));
      await once(child, 'close');
      return heard;
    }
    expect((await run('1', 'Replication')).stderr).toMatch(/^.*2 conditions × 1 method × 40 replications: 80 fits/);
    const resumed = await run('2');
    expect(resumed.stderr).toMatch(/Resuming after \d+ finished/);
    expect(readdirSync(join(folder, 'qmc'))).toEqual([]);
    expect(accuracies(resumed.stdout)).toEqual(accuracies((await run('1')).stdout));
  });
});

describe('a run in a child process', () => {
  it('reports a fault with its place', async () => {
    const path = join(classOf(5), 't.qmc');
    const run = runChild(cliPath, ['fit', path, '--stdin'], { input: 'attribute a\nitem I\n*A b\nB -' });
    await expect(run).rejects.toMatchObject({ problems: [{ path, line: 3, column: 4 }] });
  });

  it('leaves nothing behind when it is cancelled', async () => {
    const folder = classOf(20_000);
    const stop = new AbortController();
    const args = ['fit', join(folder, 't.qmc'), '--method', 'gdina', '--out', join(folder, 'out.json')];
    await expect(runChild(cliPath, args, { signal: stop.signal, progress: () => stop.abort() })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(readdirSync(folder).sort()).toEqual(['class.csv', 't.qmc']);
  });
});
