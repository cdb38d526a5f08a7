import { sum } from '../lists.js';
import { InputError, UsageError } from '../errors.js';
import { classifiedCount, type Classification } from '../estimation/classification.js';
import { publishedProfiles } from '../estimation/mcmc/settings.js';
import { quietly, type Context } from '../numeric/threads.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import { evidenceOf, type Responses } from '../responses/coded.js';
import { listed } from '../wording.js';
import { estimate } from './estimate.js';
import { inputsOf, noticesOf, requireAnswers, statisticsOf, type Provenance } from './fit.js';
import { defaultMethod, isParametric, resolveSettings, suitableMethods } from './methods.js';
import type { ComparedFit, Comparison } from './result.js';
import type { FitSettings, Method } from './settings.js';

export interface CompareSettings extends Omit<FitSettings, 'method'> {
  /** By default, the methods made for this kind of test. */
  methods?: Method[];
}

interface Entry {
  row: ComparedFit;
  profiles: Classification['profiles'];
  pointwise?: Float64Array | null;
}

function usualMethods(test: Test): Method[] {
  const graded = defaultMethod(test) === 'ordm';
  const choice = analysedItems(test).some((item) => item.kind === 'choice');
  const unusual: Method[] = graded ? ['mc-npc', 'npc'] : ['nrdm', 'ordm', 'mordm', choice ? 'npc' : 'mc-npc'];
  return suitableMethods(test)
    .map(({ method }) => method)
    .filter((method) => !unusual.includes(method));
}

/** A request for each method. Settings reach the models only; a named model that cannot take one is refused. */
export function comparedRequests(test: Test, { methods, ...settings }: CompareSettings): FitSettings[] {
  fittableProfiles(test.attributes);
  const takesCore = (method: Method): boolean => !settings.core || method.endsWith('rdm');
  const hasPriors = (method: Method): boolean => !settings.priors || publishedProfiles(method) !== undefined;
  const usual = usualMethods(test);
  const willing = usual.filter((method) => takesCore(method) && hasPriors(method));
  const chosen = [...new Set(methods ?? (willing.length ? willing : usual))];
  if (methods && chosen.length < 2) throw new UsageError('--methods needs at least two methods to compare.');
  const requests = chosen.map((method) =>
    isParametric(method) || !chosen.some(isParametric) ? { ...settings, method } : { method },
  );
  for (const request of requests.length ? requests : [{}]) resolveSettings(test, request);
  return requests;
}

/** Fits each method to the same responses, ranks the fits of the same data, and sees how far they classify alike. */
export function compareResponses(
  test: Test,
  responses: Responses,
  settings: CompareSettings,
  provenance: Provenance,
  context: Context = quietly,
): Comparison {
  const requests = comparedRequests(test, settings);
  const evidence = evidenceOf(test, responses);
  const warnings = noticesOf(responses);
  const entries = requests.flatMap((request, done): Entry[] => {
    const progress: Context['progress'] = ({ message, fraction = 0 }) =>
      context.progress({ message: `${request.method}: ${message}`, fraction: (done + fraction) / requests.length });
    progress({ message: 'Fitting' });
    let found;
    try {
      found = estimate(test, evidence, request, { ...context, progress });
    } catch (error) {
      if (settings.methods || !done || !(error instanceof InputError)) throw error;
      warnings.push(`${request.method} is left out. ${error.message}`);
      return [];
    }
    requireAnswers(found.classification, responses);
    const {
      warnings: own,
      accuracy,
      iterations: _i,
      worstPairs: _w,
      ppp: _p,
      ...figures
    } = statisticsOf(test, evidence, found);
    warnings.push(...own);
    const row = {
      method: found.settings.method,
      ...figures,
      accuracy: accuracy?.profile ?? null,
      rank: null,
      recommended: false,
    };
    return [{ row, profiles: found.classification.profiles, pointwise: found.fit?.mcmc?.pointwise }];
  });

  const criterion = settings.estimator === 'mcmc' ? 'looic' : 'bic';
  warnings.push(...rank(entries, criterion));
  const students = classifiedCount(entries[0].profiles);
  return {
    format: 1,
    kind: 'comparison',
    title: test.title,
    estimator: settings.estimator ?? 'map',
    criterion,
    inputs: inputsOf(responses, provenance),
    attributes: test.attributes.map(({ name }) => name),
    students,
    fits: entries.map(({ row }) => row).sort((a, b) => a.data.localeCompare(b.data) || (a.rank ?? 99) - (b.rank ?? 99)),
    agreement: entries.flatMap((one, at) =>
      entries.slice(at + 1).map((other) => agreementOf(one, other, test.attributes.length, students)),
    ),
    warnings: [...new Set(warnings)],
  };
}

/** Sets each row's rank, and gives the notes that go with the ranking. */
function rank(entries: Entry[], criterion: Comparison['criterion']): string[] {
  const leagues = (['options', 'right/wrong'] as const)
    .map((data) => entries.filter(({ row }) => row.data === data && row.converged && row[criterion] !== null))
    .filter((league) => league.length);
  for (const league of leagues) {
    league.sort((a, b) => a.row[criterion]! - b.row[criterion]!);
    league.forEach(({ row, pointwise }, place) => {
      row.rank = place + 1;
      if (pointwise && league[0].pointwise) row.elpdDifference = difference(pointwise, league[0].pointwise);
    });
  }
  // Options hold all that right/wrong scores do, and more.
  if (leagues.length) leagues[0][0].row.recommended = true;

  const stopped = entries.filter(({ row }) => !row.converged).map(({ row }) => row.method);
  return [
    ...(leagues.length > 1
      ? [
          'Fits of the options chosen and fits of right/wrong scores are likelihoods of different data, so each kind is ranked on its own.',
        ]
      : []),
    ...(stopped.length
      ? [
          `${listed(stopped)} did not converge, and so ${stopped.length > 1 ? 'are' : 'is'} neither ranked nor recommended.`,
        ]
      : []),
  ];
}

function difference(own: Float64Array, best: Float64Array): ComparedFit['elpdDifference'] {
  const gaps = own.map((value, i) => value - best[i]);
  const estimate = sum(gaps);
  const squares = gaps.reduce((sum, gap) => sum + (gap - estimate / gaps.length) ** 2, 0);
  return { estimate, se: Math.sqrt((gaps.length * squares) / Math.max(1, gaps.length - 1)) };
}

function agreementOf(one: Entry, other: Entry, attributes: number, students: number): Comparison['agreement'][number] {
  const apart = new Int32Array(attributes);
  let differing = 0;
  for (let i = 0; i < one.profiles.length; i++) {
    const gap = one.profiles[i] ^ other.profiles[i];
    if (!gap) continue;
    differing++;
    for (let k = 0; k < attributes; k++) apart[k] += (gap >> k) & 1;
  }
  return {
    methods: [one.row.method, other.row.method],
    profiles: 1 - differing / students,
    attributes: [...apart].map((count) => 1 - count / students),
  };
}
