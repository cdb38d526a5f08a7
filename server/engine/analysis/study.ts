import { groupBy, sum } from '../lists.js';
import { quietly, type Context } from '../numeric/threads.js';
import type { Test } from '../qmatrix/test.js';
import { APPLIES, RANDOM, type Conditions, type StudiedMethod } from '../study/conditions.js';
import type { Plan } from '../study/plan.js';
import { studyKernel, type Replication, type Trial } from '../study/replication.js';
import type { Mean, Study, StudyCell } from '../study/result.js';
import { counted, figure } from '../wording.js';
import { defaultMethod, suitableMethods } from './methods.js';
import type { Source } from './result.js';

/** Where finished replications are kept, so that a study can go on where it stopped. */
export interface Journal {
  finished: Replication[];
  keep(replication: Replication): void;
}

export function sizeOfStudy({ cells, methods, replications }: Plan): string {
  const fits = cells.length * methods.length * replications;
  const students = replications * cells.reduce((sum, { examinees }) => sum + examinees, 0);
  return `${counted(cells.length, 'condition')} × ${counted(methods.length, 'method')} × ${counted(replications, 'replication')}: ${counted(fits, 'fit')}, on ${figure(students)} simulated students.`;
}

/** The study file that tells how many students a test needs. */
export function studyOfTest(test: Test, path: string): string {
  const suitable = suitableMethods(test).map(({ method }) => method);
  const graded = defaultMethod(test) === 'ordm';
  const methods = graded ? ['ordm', 'mordm'] : ['mc-npc', suitable.includes('mc-dina') ? 'mc-dina' : 'dina'];
  return JSON.stringify({
    title: `How many students ${test.title ?? path} needs`,
    test: path,
    examinees: [20, 50, 100, 300, 1000],
    ...(graded && { model: 'ordm' }),
    'hit-rate': '0.74..0.9',
    profiles: 'correlated',
    replications: 50,
    methods: [...methods, 'truth'],
  });
}

export function runStudy(plan: Plan, source: Source, context: Context = quietly, journal?: Journal): Study {
  const start = performance.now();
  const trials = plan.cells.map((): Trial[][] => []);
  for (const { cell, replication, trials: own } of journal?.finished ?? []) trials[cell][replication] = own;
  // A replication of every cell in turn, so that progress is even.
  const all = plan.cells.length * plan.replications;
  const tasks = Array.from({ length: all }, (_, at) => ({
    cell: at % plan.cells.length,
    replication: Math.floor(at / plan.cells.length),
  })).filter(({ cell, replication }) => !trials[cell][replication]);

  let done = all - tasks.length;
  const session = context.threads.open(studyKernel, plan);
  session.map(tasks, (finished) => {
    trials[finished.cell][finished.replication] = finished.trials;
    journal?.keep(finished);
    context.progress({ message: `Replication ${figure(++done)} of ${figure(all)}`, fraction: done / all });
  });
  session.close();

  const cells = plan.cells.flatMap((cell, c) =>
    plan.methods.map((method, m) =>
      cellOf(
        cell,
        method,
        trials[c].map((own) => own[m]),
        cell.test === RANDOM ? undefined : plan.tests[cell.test],
      ),
    ),
  );
  const names = [...new Set(plan.cells.flatMap((cell) => Object.keys(cell) as (keyof Conditions)[]))];
  const valuesOf = (name: keyof Conditions): (string | number)[] => [
    ...new Set(plan.cells.flatMap((cell) => cell[name] ?? [])),
  ];
  // A condition that only some cases give differs too: the others have its default.
  const varies = (name: keyof Conditions): boolean =>
    valuesOf(name).length > 1 || plan.cells.some((cell) => !(name in cell) && APPLIES[name]?.[1](cell) !== false);
  const failing = groupBy(
    cells.filter(({ failed }) => failed),
    ({ label }) => label,
  );
  return {
    format: 1,
    kind: 'study',
    title: plan.title,
    inputs: { test: source, responses: [] },
    seed: plan.seed,
    varied: names.filter(varies),
    fixed: Object.fromEntries(names.filter((name) => !varies(name)).map((name) => [name, valuesOf(name)[0]])),
    cells,
    seconds: (performance.now() - start) / 1000,
    warnings: [
      ...[...failing].map(
        ([label, own]) =>
          `${counted(sum(own.map(({ failed }) => failed)), 'fit')} by ${label} failed. Each stays in its cell's figures. The first: ${own[0].failures[0]}`,
      ),
      ...(plan.replications === 1 ? ['One replication gives no simulation error.'] : []),
    ],
  };
}

function meanOf(values: number[]): Mean {
  const mean = sum(values) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, se: values.length > 1 ? Math.sqrt(squares / (values.length - 1) / values.length) : null };
}

function cellOf(cell: Conditions, { label, settings }: StudiedMethod, trials: Trial[], test?: Test): StudyCell {
  const method = settings?.method ?? label;
  const failures = trials.flatMap(({ failure }) => failure ?? []);
  const accuracy = meanOf(trials.map((trial) => trial.accuracy));
  return {
    ...cell,
    method,
    estimator: settings && !method.endsWith('npc') ? (settings.estimator ?? 'map') : null,
    label,
    replications: trials.length,
    failed: failures.length,
    failures: [...new Set(failures)].slice(0, 3),
    accuracy: accuracy.mean,
    se: accuracy.se,
    attributeAccuracy: meanOf(trials.map(({ attributes }) => meanOf(attributes).mean)),
    byAttribute: trials[0].attributes.map((_, k) => ({
      name: test?.attributes[k].name ?? `A${k + 1}`,
      ...meanOf(trials.map(({ attributes }) => attributes[k])),
    })),
    recovery: [...new Set(trials.flatMap(({ errors }) => Object.keys(errors)))].map((name) => {
      const errors = trials.map((trial) => trial.errors[name]).filter(Boolean);
      const squared = meanOf(errors.map(([, square]) => square));
      const rmse = Math.sqrt(squared.mean);
      return {
        name,
        bias: meanOf(errors.map(([error]) => error)),
        rmse: { mean: rmse, se: squared.se && squared.se / (2 * rmse) },
      };
    }),
    seconds: meanOf(trials.map(({ seconds }) => seconds)),
  };
}
