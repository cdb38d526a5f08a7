import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renderResult } from '../../../client/cli/outputs/index.js';
import { studyRows } from '../../../client/cli/texts/study.js';
import { InputError, UsageError } from '../../../server/engine/errors.js';
import { compare, fit, parseSaved, parseTest, review, simulate, study } from '../../../server/engine/index.js';
import { planStudy } from '../../../server/engine/study/plan.js';
import { deLaTorre, sample, unfinite } from './support.js';

const RUNS = { seed: 8, numRuns: 80 };

/** What the action gives, or nothing if it was refused in words for a user. */
function unlessRefused(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError || error instanceof UsageError) return undefined;
    throw error;
  }
}

describe('a saved result', () => {
  const test = sample('fractions.qmc');
  const rows = simulate(test, { examinees: 40, groups: ['a', 'b'], blanks: 0.1 }).responses;
  const faulty = deLaTorre.replace('*A 10000', '*A 00001');
  const results = {
    nearest: () => fit(test, rows),
    model: () => fit(test, rows, { method: 'mc-s-dina1' }),
    sampled: () => fit(test, rows, { method: 'dina', estimator: 'mcmc', iterations: 40, chains: 2 }),
    comparison: () => compare(test, rows, { methods: ['mc-npc', 'dina'] }),
    review: () => review(faulty, simulate(deLaTorre, { examinees: 200 }).responses),
    study: () => study('examinees: 20\nattributes: 2\nitems: 6\nreplications: 2\nmethods: [npc, dina]'),
  };
  const junk = fc.constantFrom(undefined, null, -1, 1e9, '', 'x', true, [], [null], {});

  /** Replaces the value that the steps lead to, each of which picks a field or an entry. */
  function damage(value, [step, ...steps], replacement) {
    const keys = value && typeof value === 'object' ? Object.keys(value) : [];
    if (step === undefined || !keys.length) return replacement;
    const key = keys[step % keys.length];
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
      [key]: damage(value[key], steps, replacement),
    });
  }

  it.each(Object.keys(results))('of kind %s opens whole, and when damaged is refused or still usable', async (kind) => {
    const text = JSON.stringify(results[kind]());
    const whole = parseSaved(text);
    expect(() => parseSaved(text.slice(0, -9))).toThrow(/cut short/);
    expect(() => parseSaved(JSON.stringify({ ...whole, inputs: {} }))).toThrow(/damaged: its "inputs"/);
    const steps = fc.array(fc.nat(9999), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(steps, junk, async (path, replacement) => {
        const saved = unlessRefused(() => parseSaved(JSON.stringify(damage(whole, path, replacement))));
        if (!saved) return;
        if (!('kind' in saved)) {
          expect([...((await renderResult(saved, 'csv')) as Iterable<string>)].join('')).not.toMatch(/undefined|NaN/);
          const scored = saved.calibration && unlessRefused(() => fit(test, rows.slice(0, 4), { calibration: saved }));
          expect(unfinite(scored)).toEqual([]);
        } else if (saved.kind === 'study') expect(studyRows(saved)).toHaveLength(saved.cells.length + 1);
      }),
      RUNS,
    );
  });
});

describe('a study file', () => {
  const tests = { 'f.qmc': parseTest(sample('fractions.qmc')) };
  const lines = Object.entries({
    test: ['random', 'f.qmc', 'constructor', '[f.qmc, random]'],
    attributes: [1, 2, '[1, 3]'],
    items: [1, 3, 7],
    options: [2, 26],
    model: ['hit-rate', 'mc-dina', 'mc-s-dina2', 'mc-cdt', 'gdina', 'dino', 'nrdm', 'ordm'],
    'hit-rate': [0.01, 0.99, '0.01..0.99'],
    profiles: ['uniform', 'correlated', 'given'],
    correlation: [0, 1],
    mastery: ['graded', 0.01],
    shares: ['1 0', '0 0 0 1'],
    testlets: [1, 3],
    'testlet-variance': [0, 9],
    miscoded: [0, 1],
    blanks: [0.99],
    cases: ['[{}]', '[{ items: 5 }, { blanks: 0.2 }]'],
    title: ['', '[a]', '&a x', '*a'],
  }).map(([name, values]) => fc.constantFrom<unknown>(...values).map((value) => `${name}: ${String(value)}`));
  const files = fc
    .tuple(
      fc.uniqueArray(fc.oneof(...lines), { maxLength: 5, selector: (line) => line.split(':')[0] }),
      fc.constantFrom(1, 8),
      fc.constantFrom('mc-npc', 'truth', 'dina ml', 'mc-dina'),
    )
    .map(([own, examinees, method]) =>
      [...own, `examinees: ${examinees}`, 'replications: 2', `methods: ${method}`].join('\n'),
    );

  it('with extreme values is refused, or gives finite figures', () => {
    fc.assert(
      fc.property(files, (text) => {
        expect(unfinite(unlessRefused(() => study(text, tests)))).toEqual([]);
      }),
      RUNS,
    );
  });

  it('with stray characters is refused, or planned', () => {
    const stray = fc.string({ unit: fc.constantFrom(...'[]{}:,-?&*!|>#"\' \t\n0a'.split('')), maxLength: 6 });
    fc.assert(
      fc.property(files, fc.nat(), stray, (text, place, typed) => {
        const at = place % text.length;
        const plan = unlessRefused(() => planStudy(text.slice(0, at) + typed + text.slice(at), () => tests['f.qmc']));
        expect(plan?.cells.length).not.toBe(0);
      }),
      { ...RUNS, numRuns: 4 * RUNS.numRuns },
    );
  });
});
