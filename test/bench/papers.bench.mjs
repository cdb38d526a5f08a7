// Runs the study files in samples/studies and sets each figure beside the published one: the tables of docs/papers.md.
import { readFileSync } from 'node:fs';
import { deLaTorre } from './designs.mjs';
import { duration, library, qmc, table } from './measure.mjs';
import { explainDina } from './papers/dina.mjs';
import { mean, rightByLot, short } from './papers/figures.mjs';
import { varyRandomTests } from './papers/random-tests.mjs';
import { repeatSurvey } from './papers/survey.mjs';

const only = process.env.QMC_STUDIES?.split(',');
const wanted = (name) => !only || only.includes(name);
const span = (values) => `${short(Math.min(...values))} to ${short(Math.max(...values))}`;
const beside = (ours, published) => short(ours) + (published === undefined ? '' : ` (${short(published / 1000)})`);
const recovered = (cell, name) => cell.recovery.find((entry) => entry.name === name);

/** Runs a study, and gives the function that picks its cells. */
function run(name, show) {
  if (!wanted(name)) return;
  const { stdout, seconds, cpu } = qmc('study', `samples/studies/${name}.yaml`, '--json');
  const { cells } = JSON.parse(stdout);
  const [fits, failed] = ['replications', 'failed'].map((field) => cells.reduce((sum, cell) => sum + cell[field], 0));
  console.log(
    `\n### ${name}: ${duration(seconds)} (${duration(cpu)} of CPU), ${failed} of ${fits} fits failed, simulation errors ${span(cells.map(({ se }) => se))}`,
  );
  show((fields) => cells.filter((cell) => Object.entries(fields).every(([field, value]) => cell[field] === value)));
}

const NPC_METHODS = ['mc-npc', 'npc', 'dina ml', 'mc-dina ml', 'mc-dina', 'truth'];

// Published shares of profiles right, in thousandths. Wang, Chiu and Köhn (2023), Table 4.
const TABLE_4 = {
  uniform: [
    [869, 695, 618, 457],
    [895, 738, 658, 789],
    [891, 733, 663, 879],
    [884, 718, 683, 868],
    [884, 728, 729, 907],
  ],
  correlated: [
    [828, 647, 619, 380],
    [801, 607, 588, 753],
    [871, 702, 671, 850],
    [835, 666, 679, 852],
    [843, 671, 706, 878],
  ],
};
run('mc-npc-1', (pick) => {
  const row = table('Profiles', 'N', ...NPC_METHODS);
  for (const [profiles, mastery] of [['uniform'], ['correlated', 0.5], ['correlated', 'graded']])
    [20, 30, 50, 100, 1000].forEach((examinees, n) => {
      const figures = NPC_METHODS.map((label, m) =>
        beside(pick({ profiles, mastery, examinees, label })[0].accuracy, TABLE_4[profiles][n][m]),
      );
      row([profiles, mastery].filter(Boolean).join(', '), examinees, ...figures);
    });
});

if (wanted('ties')) {
  const { fit, simulate } = await library();
  const row = table(
    'Profiles',
    'Method',
    "QMC's tie rule",
    'Ties broken at random',
    'Its standard deviation between profiles',
  );
  for (const correlation of [undefined, 0.3, 0.5]) {
    const { responses, truth } = simulate(deLaTorre, { examinees: 100_000, correlation });
    for (const method of ['mc-npc', 'npc']) {
      const { examinees } = fit(deLaTorre, responses, { method });
      const byLot = rightByLot(examinees, truth);
      const byProfile = {};
      byLot.forEach((share, i) => (byProfile[truth[i + 1][1]] ??= []).push(share));
      const overall = mean(byLot);
      const variance =
        Object.values(byProfile).reduce((sum, own) => sum + own.length * (mean(own) - overall) ** 2, 0) / byLot.length;
      const named = mean(examinees.map(({ profile }, i) => +(profile === truth[i + 1][1])));
      row(
        correlation ? `correlated ${correlation}, 0.5` : 'uniform',
        method,
        short(named),
        short(overall),
        short(Math.sqrt(variance)),
      );
    }
  }
}

// Tables 6 and 7: mc-npc, npc and dina, each at N = 20, 30, 50 and 100.
const TABLES_6_7 = [
  [4, 3, 'uniform', [862, 934, 872, 915], [720, 841, 800, 764], [703, 798, 772, 767]],
  [4, 3, 'correlated', [821, 910, 916, 879], [705, 803, 860, 757], [704, 779, 863, 753]],
  [4, 5, 'uniform', [771, 827, 836, 792], [488, 554, 612, 517], [418, 509, 577, 491]],
  [4, 5, 'correlated', [775, 685, 789, 746], [547, 494, 600, 604], [521, 481, 590, 596]],
  [5, 3, 'uniform', [925, 940, 945, 940], [802, 858, 840, 867], [730, 831, 815, 861]],
  [5, 3, 'correlated', [942, 935, 950, 937], [803, 827, 878, 845], [790, 804, 873, 848]],
  [5, 5, 'uniform', [876, 901, 853, 910], [663, 689, 591, 673], [611, 685, 523, 661]],
  [5, 5, 'correlated', [744, 850, 845, 881], [606, 641, 631, 655], [604, 639, 613, 661]],
];
run('mc-npc-2', (pick) => {
  const row = table('Options', 'K', 'Profiles', ...NPC_METHODS, 'sd of mc-npc between tests');
  for (const [options, attributes, profiles, ...published] of TABLES_6_7) {
    const cells = (label) => pick({ options, attributes, profiles, label });
    const figures = NPC_METHODS.map((label, m) =>
      beside(mean(cells(label).map(({ accuracy }) => accuracy)), published[m] && mean(published[m])),
    );
    const { se, replications } = cells('mc-npc').at(-1);
    row(options, attributes, profiles, ...figures, short(se * Math.sqrt(replications)));
  }
});

run('mc-npc-2-printed', (pick) => {
  const labels = NPC_METHODS.slice(0, 3);
  const row = table('Profiles', ...labels);
  for (const [, , profiles, ...published] of TABLES_6_7.slice(0, 2))
    row(profiles, ...labels.map((label, m) => beside(pick({ profiles, label })[0].accuracy, mean(published[m]))));
});

if (wanted('random-tests'))
  await varyRandomTests(
    TABLES_6_7.filter(([, , profiles]) => profiles === 'uniform').map(([options, attributes, , ...published]) => ({
      options,
      attributes,
      items: attributes === 3 ? 20 : 30,
      published: published.slice(0, 2).map(mean),
    })),
  );

if (wanted('dina')) {
  const printed = readFileSync('samples/studies/wang-chiu-koehn.qmc', 'utf8');
  const designs = (name, test, profiles, gaps) =>
    gaps.map((gap, n) => ({
      name: `${name}, ${profiles}`,
      test,
      examinees: [20, 30, 50, 100, 1000][n],
      correlation: profiles === 'correlated' ? 0.4 : undefined,
      published: gap / 1000,
    }));
  await explainDina([
    ...Object.entries(TABLE_4).flatMap(([profiles, rows]) =>
      designs(
        'Study I',
        deLaTorre,
        profiles,
        rows.map(([, npc, dina]) => dina - npc),
      ),
    ),
    ...TABLES_6_7.slice(0, 2).flatMap(([, , profiles, , npc, dina]) =>
      designs(
        'Study II',
        printed,
        profiles,
        dina.map((figure, n) => figure - npc[n]),
      ),
    ),
  ]);
}

const CDT_METHODS = ['mc-cdt uniform', 'mc-s-dina1 uniform', 'mc-s-dina1', 'truth'];
const QUALITIES = { high: '0.85..0.95', moderate: '0.75..0.85', low: '0.65..0.75' };

function recovery(pick, labels, names) {
  const row = table('Method', 'Parameter', 'Bias, over the cells', 'RMSE, over the cells');
  for (const label of labels)
    for (const name of names) {
      const found = pick({ label }).flatMap((cell) => recovered(cell, name) ?? []);
      if (found.length)
        row(label, name, span(found.map(({ bias }) => bias.mean)), span(found.map(({ rmse }) => rmse.mean)));
    }
}

/** Guo, Zhou and Li (2023): rows of quality, variance, and MC-CDT and MC1 with three testlets and with six. */
const testlets = (published) => (pick) => {
  const row = table('Item quality', 'Variance', 'Testlets', ...CDT_METHODS);
  for (const [quality, variance, ...byTestlets] of published)
    [3, 6].forEach((count, t) => {
      const cell = (label) =>
        pick({ 'hit-rate': QUALITIES[quality], 'testlet-variance': variance, testlets: count, label })[0];
      row(quality, variance, count, ...CDT_METHODS.map((label, m) => beside(cell(label).accuracy, byTestlets[t][m])));
    });
  recovery(pick, CDT_METHODS.slice(0, 2), ['slip-logit', 'testlet-variance']);
};
run(
  'mc-cdt-1',
  testlets([
    ['high', 0.25, [973, 922], [972, 920]],
    ['high', 0.5, [964, 916], [958, 915]],
    ['high', 1, [942, 906], [943, 895]],
    ['moderate', 0.25, [931, 883], [929, 878]],
    ['moderate', 0.5, [917, 853], [914, 860]],
    ['moderate', 1, [919, 843], [916, 847]],
    ['low', 0.25, [823, 748], [819, 742]],
    ['low', 0.5, [808, 717], [806, 715]],
    ['low', 1, [787, 705], [788, 703]],
  ]),
);
run(
  'mc-cdt-2',
  testlets([
    ['high', 0, [969, 977], [970, 977]],
    ['moderate', 0, [920, 925], [921, 925]],
    ['low', 0, [821, 829], [823, 829]],
  ]),
);

run('mc-cdt-small', (pick) => {
  const labels = CDT_METHODS.toSpliced(2, 1);
  const row = table('Items', 'Item quality', ...labels.map((label) => `${label}, N = 250 to 2,000`));
  for (const items of [15, 30])
    for (const [quality, rate] of Object.entries(QUALITIES))
      row(
        items,
        quality,
        ...labels.map((label) => span(pick({ items, 'hit-rate': rate, label }).map(({ accuracy }) => accuracy))),
      );
});

const everyCell = (names) => (pick) => {
  const row = table(
    'Data from',
    'Method',
    'Profiles right',
    'Attributes right',
    ...names.map((name) => `${name}: bias, RMSE`),
  );
  for (const cell of pick({})) {
    const errors = names
      .map((name) => recovered(cell, name))
      .map((found) => (found ? `${short(found.bias.mean)}, ${short(found.rmse.mean)}` : ''));
    row(
      cell.model,
      cell.label,
      `${short(cell.accuracy)} ± ${short(cell.se)}`,
      short(cell.attributeAccuracy.mean),
      ...errors,
    );
  }
};
run('mc-cdt-mcmc', everyCell(['slip-logit', 'testlet-variance']));
for (const name of ['ordinal', 'ordinal-mcmc', 'ordinal-mcmc-ordm'])
  run(name, everyCell(['intercept', 'effect', 'profile-share']));
if (wanted('survey')) await repeatSurvey();
