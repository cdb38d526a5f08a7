import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parseTest, study } from '../../../server/engine/index.js';
import { planStudy } from '../../../server/engine/study/plan.js';
import { deLaTorre, sample } from './support.js';

const tests = { 'a.qmc': deLaTorre };
const figures = ({ accuracy, se, recovery }) => ({ accuracy, se, recovery });
function problemsOf(text) {
  try {
    study(text, tests);
  } catch (error) {
    return error.problems.map(({ line, column, message }) => `${line}:${column} ${message}`);
  }
  return [];
}

it('gives the known accuracies of de la Torre’s items, with their simulation errors', () => {
  const { cells } = study('test: a.qmc\nexaminees: 500\nreplications: 20\nmethods: [mc-npc, npc, truth]', tests);
  [0.878, 0.721, 0.908].forEach((known, m) => {
    expect(Math.abs(cells[m].accuracy - known)).toBeLessThan(3 * cells[m].se);
    expect(cells[m].se / Math.sqrt((known * (1 - known)) / 10_000)).toBeCloseTo(1, 0);
  });
});

it('crosses conditions, and seeds each cell by its own', () => {
  const rest = 'replications: 3\nmethods: mc-dina';
  const crossed = study(
    `examinees: [20, 40]\ncases: [{attributes: 2, items: 8}, {attributes: 3, items: [9, 12]}]\n${rest}`,
  );
  expect(crossed.varied).toEqual(['examinees', 'attributes', 'items']);
  expect(crossed.cells).toHaveLength(6);
  const [alone] = study(`items: 12\nattributes: 3\nexaminees: 40\n${rest}`).cells;
  expect(figures(crossed.cells[5])).toEqual(figures(alone));
});

it('counts a condition that only one case gives among those that vary', () => {
  const { varied, fixed } = study('examinees: 20\nreplications: 1\nmethods: npc\ncases: [{}, { blanks: 0.2 }]');
  expect([varied, fixed.blanks]).toEqual([['blanks'], undefined]);
});

it('reads quoted numbers, pasted spaces and any line ends', () => {
  const [clean, pasted] = [
    'examinees: [20, 40]\nmethods: npc',
    'study: "1"\rexaminees:\u00A0["20", 40]\r\nmethods: npc',
  ];
  expect(planStudy(pasted, parseTest)).toEqual(planStudy(clean, parseTest));
});

it('loses accuracy to miscoding, blanks and poor items', () => {
  const accuracies = (condition) =>
    study(`test: a.qmc\nexaminees: 200\nreplications: 5\nmethods: mc-npc\n${condition}`, tests).cells.map(
      ({ accuracy }) => accuracy,
    );
  for (const condition of ['miscoded: [0, 0.3]', 'blanks: [0, 0.4]', 'hit-rate: [0.82, 0.6..0.7]']) {
    const [sound, harmed] = accuracies(condition);
    expect(harmed, condition).toBeLessThan(sound - 0.05);
  }
});

it('shows the bias of a model that ignores testlets', () => {
  const text =
    'test: a.qmc\nmodel: mc-cdt\ntestlets: 3\ntestlet-variance: 1\nexaminees: 800\nreplications: 3\nmethods: [mc-cdt, mc-s-dina1]';
  const [aware, blind] = study(text, tests).cells.map(
    ({ recovery }) => recovery.find(({ name }) => name === 'slip-logit').bias.mean,
  );
  expect(Math.abs(aware)).toBeLessThan(0.08);
  expect(blind).toBeGreaterThan(0.15);
});

it('counts and shows the fits that fail, with a reason', () => {
  const { cells, warnings } = study('attributes: 12\nitems: 20\nexaminees: 20\nreplications: 2\nmethods: nrdm');
  expect(cells).toMatchObject([{ replications: 2, failed: 2, accuracy: 0 }]);
  expect(warnings[0]).toMatch(/2 fits by nrdm failed.*the limit is 800/);
});

it.each([
  ['methods: [npc, nrdm]', { line: 3, column: 16 }],
  ['model: nrdm\nmethods: npc', { line: 3, column: 8 }],
])('refuses a model that is past its limits on the test before anything runs: %s', (rest, place) => {
  const wide = `${Array.from({ length: 11 }, (_, k) => `attribute a${k}`).join('\n')}\nitem I\n*A 11111111111\nB -`;
  expect(() => study(`test: w.qmc\nexaminees: 5\n${rest}`, { 'w.qmc': wide })).toThrow(
    expect.objectContaining({
      problems: [expect.objectContaining({ ...place, message: expect.stringMatching(/limit/) })],
    }),
  );
});

it.each([
  ['examines: 20\nmethods: npc', /^1:1 .*Did you mean examinees\?/],
  ['examinees: [20, many]\nmethods: npc', /^1:17 examinees must be a whole number/],
  ['examinees: 20\nmethods: [npc, dyna]', /^2:16 A method must be/],
  ['examinees: 20\nmethods: [npc ml]', /^2:11 .*does not go with npc/],
  ['examinees: 20\nmethods: mc-cdt', /^2:10 mc-cdt needs choice items in a testlet/],
  ['examinees: 20\nmethods: npc\nhit-rate: 0.9..0.7', /^3:11 hit-rate must be/],
  ['examinees: 20\nmethods: npc\ncorrelation: 0.3', /^3:14 correlation has no effect/],
  ['examinees: 20\nmethods: npc\ntest: b.qmc', /^3:7 b.qmc is not among/],
  ['examinees: 20\nexaminees: 30\nmethods: npc', /^2:1 /],
  ['study: 2\nexaminees: 20\nmethods: npc', /^1:8 .*knows only/],
  ['examinees: 20, 50\nmethods: npc', /^1:12 .*Put a list in brackets/],
  ['examinees: [20, 1,500]\nmethods: npc', /^1:17 Write no comma in a number/],
  ['examinees: 20\nmethods: npc\ncases: [{ examinees: 50 }]', /^3:11 examinees is also given outside/],
  ['examinees: [20, 30]\nreplications: 100000\nmethods: [npc, mc-npc, dina, dino, gdina, truth]', /^2:15 .*limit/],
  ['', /^1:1 A study file is YAML/],
])('places the fault in %j', (text, expected) => {
  expect(problemsOf(text)).toContainEqual(expect.stringMatching(expected));
});

it.each(readdirSync('samples/studies').filter((name) => name.endsWith('.yaml')))('plans %s', (name) => {
  const plan = planStudy(sample(`studies/${name}`), (path) => parseTest(sample(`studies/${path}`)));
  expect(plan.cells.length * plan.methods.length).toBeGreaterThan(1);
});
