import { InputError } from '../errors.js';
import { classifiedCount, SLOTS, type Classification } from '../estimation/classification.js';
import type { FittedItem, ModelFit } from '../estimation/fitted.js';
import { estimatedAccuracy } from '../evaluation/accuracy.js';
import { findDif } from '../evaluation/dif.js';
import { asObserved, idealItems } from '../evaluation/ideal-items.js';
import { describeItem, difficultyOf, latentGroups, overGroups, rmsd } from '../evaluation/items.js';
import { membershipOf } from '../evaluation/membership.js';
import { pairFit } from '../evaluation/pairs.js';
import { judgeOf, type Judge } from '../evaluation/person-fit.js';
import { scoresOf, shareTable } from '../evaluation/scores.js';
import { summarise } from '../evaluation/summary.js';
import { discriminations, tallyGroups } from '../evaluation/tally.js';
import { verdictsOf } from '../evaluation/verdicts.js';
import { quietly, type Context } from '../numeric/threads.js';
import { analysedItems, namesIn, type Test } from '../qmatrix/test.js';
import { evidenceOf, type Matrix, type Responses } from '../responses/coded.js';
import { VERSION } from '../version.js';
import { cautions } from './cautions.js';
import { estimate, type Estimate, type Request } from './estimate.js';
import { examineeRows } from './examinees.js';
import { completenessUnder } from './identified.js';
import type { FitResult, FitStatistics, ItemResult, LazyResult, Source } from './result.js';

/** What only the door knows. */
export interface Provenance {
  test: Source;
  calibration?: Source;
  images?: Record<string, string>;
  warnings?: string[];
  secondsReading?: number;
}

export const inputsOf = ({ accounts }: Responses, { test, calibration }: Provenance): FitResult['inputs'] => ({
  test,
  responses: accounts.map(({ path, hash }) => ({ path, hash })),
  calibration,
});

export const noticesOf = ({ accounts }: Responses): string[] =>
  accounts.flatMap(({ path, notices }) => notices.map((text) => (accounts.length > 1 ? `${path}: ${text}` : text)));

export function requireAnswers({ profiles }: Classification, { accounts }: Responses): void {
  if (!classifiedCount(profiles))
    throw new InputError({
      path: accounts[0]?.path,
      message: 'No student answered any item, so there is nobody to classify.',
    });
}

/** Classifies the examinees, and works out all that a report shows. */
export function fitResponses(
  test: Test,
  responses: Responses,
  request: Request,
  provenance: Provenance,
  context: Context = quietly,
): { result: LazyResult; fit?: ModelFit } {
  const start = performance.now();
  const evidence = evidenceOf(test, responses);
  const found = estimate(test, evidence, request, context);
  const seconds = { read: provenance.secondsReading ?? 0, fit: (performance.now() - start) / 1000 };
  const { settings, classification, fit } = found;
  requireAnswers(classification, responses);

  context.progress({ message: 'Summarising' });
  const attributes = test.attributes.map(({ name }) => name);
  const classified = { ...classification, ...verdictsOf(classification, attributes.length) };
  const { items, grouped, judge } = evaluateItems(test, responses, found, context);
  const { summary, warnings: ofSummary } = summarise(test, responses, classified);
  const { warnings: ofFit, ...statistics } = statisticsOf(test, evidence, found);
  if (fit) context.progress({ message: 'Standard errors' });
  const { parameters, warnings: ofParameters } = fit?.parameters() ?? { parameters: [], warnings: [] };

  const head: Omit<LazyResult, 'warnings' | 'seconds' | 'examinees'> = {
    format: 1,
    version: VERSION,
    method: settings.method,
    estimator: 'estimator' in settings ? settings.estimator : null,
    settings,
    inputs: inputsOf(responses, provenance),
    attributes,
    test: {
      title: test.title,
      text: test.text,
      blanks: test.blanks,
      attributes: test.attributes.map(({ name, text, requires }) => ({
        name,
        text,
        requires: namesIn(requires, test.attributes),
      })),
      misconceptions: test.misconceptions.map(({ name, text }) => ({ name, text })),
      testlets: test.testlets.map(({ name, text }) => ({ name, text })),
      images: provenance.images,
    },
    completeness: completenessUnder(test, grouped),
    accounts: responses.accounts,
    summary,
    items,
    fit: statistics,
    parameters,
    sampling: fit?.mcmc?.sampling,
    calibration: fit?.calibration,
  };
  const warnings = [
    noticesOf(responses),
    cautions(head, classification, judge.unjudged),
    fit?.warnings ?? [],
    ofFit,
    ofParameters,
    ofSummary,
    provenance.warnings ?? [],
  ].flat();
  const examinees = examineeRows(responses, classified, judge.persons, attributes.length);
  return { result: { ...head, warnings: [...new Set(warnings)], seconds, examinees }, fit };
}

function evaluateItems(
  test: Test,
  responses: Responses,
  { classification: { profiles }, settings, fit }: Estimate,
  context: Context,
): { items: ItemResult[]; grouped: FittedItem[]; judge: Judge } {
  const items = analysedItems(test);
  const ideal = fit ? undefined : idealItems(test, settings.method);
  const grouped = fit?.model.items ?? ideal!;
  const membership = membershipOf(grouped, profiles, test.attributes.length);
  const tallies = tallyGroups(grouped, responses, membership, context);
  const shares = shareTable(items, test.blanks);
  const discrimination = discriminations(responses, membership, shares);
  // A student who sat twice is one student, so only the last occasion enters the test of DIF.
  const { groups, occasions } = responses;
  const last = [...new Set(occasions)].at(-1);
  const latest = groups?.map((group, i) => (occasions?.[i] === last ? group : ''));
  const dif = latest && findDif(responses, shares, profiles, latest);
  return {
    grouped,
    judge: judgeOf(
      ideal?.map((item, j) => asObserved(item, tallies[j])) ?? grouped,
      items.map(scoresOf),
      responses,
      membership,
      context,
    ),
    items: items.map((item, j) => ({
      ...describeItem(item, overGroups(tallies[j]), test.attributes.length),
      difficulty: difficultyOf(tallies[j], shares.subarray(j * SLOTS)),
      discrimination: discrimination[j],
      groups: latentGroups(grouped[j], tallies[j]).map((group, g) =>
        ideal ? { ...group, expected: null, ideal: ideal[j].ideal[g] } : group,
      ),
      rmsd: fit && rmsd(grouped[j], fit.counts[j]),
      dif: dif?.[j],
    })),
  };
}

export function statisticsOf(
  test: Test,
  evidence: Matrix,
  { settings, classification, fit }: Estimate,
): FitStatistics & { warnings: string[] } {
  const students = classifiedCount(classification.profiles);
  const loo = fit?.mcmc?.sampling.loo;
  return {
    converged: fit?.converged ?? true,
    iterations: fit?.iterations ?? null,
    data: fit?.data ?? (settings.method === 'npc' ? 'right/wrong' : 'options'),
    deviance: fit?.deviance ?? null,
    parameters: fit?.parameterCount ?? null,
    aic: fit ? fit.deviance + 2 * fit.parameterCount : null,
    bic: fit ? fit.deviance + Math.log(students) * fit.parameterCount : null,
    accuracy: fit ? estimatedAccuracy(classification, fit.model, test.attributes.length) : null,
    looic: loo ? -2 * loo.elpd : null,
    ppp: fit?.mcmc?.ppp ?? null,
    ...(fit ? pairFit(analysedItems(test), fit.model, evidence) : { srmsr: null, worstPairs: [], warnings: [] }),
  };
}
