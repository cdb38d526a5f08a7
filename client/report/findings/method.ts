// What was run, in a paragraph that could go into a paper.
import type { LazyResult } from '../../../server/engine/analysis/result.js';
import type { Distribution, Method } from '../../../server/engine/analysis/settings.js';
import { decimal, fileName, percent, series, some, whole } from '../words.js';

const METHOD_NAMES: Record<Method, string> = {
  'mc-npc': 'the nonparametric classification method for multiple-choice items (MC-NPC; Wang, Chiu and Köhn, 2023)',
  npc: 'the nonparametric classification method (NPC) on right/wrong scores',
  'mc-dina': 'the multiple-choice DINA model (MC-DINA; de la Torre, 2009)',
  'mc-s-dina1':
    'the structured multiple-choice DINA model with one slip parameter for each item (MC-S-DINA1; Ozaki, 2015)',
  'mc-s-dina2':
    'the structured multiple-choice DINA model with one slip parameter for each coded option (MC-S-DINA2; Ozaki, 2015)',
  'mc-cdt': 'the multiple-choice cognitive diagnostic testlet model (MC-CDT; Guo, Zhou and Li, 2023)',
  dina: 'the DINA model on right/wrong scores',
  dino: 'the DINO model on right/wrong scores',
  gdina: 'the saturated G-DINA model on right/wrong scores',
  nrdm: 'the nominal response diagnostic model (NRDM)',
  ordm: 'the ordinal response diagnostic model (ORDM; Liu and Jiang, 2018)',
  mordm: 'the modified ordinal response diagnostic model (MORDM; Liu and Jiang, 2018)',
};

const DISTRIBUTIONS: Record<Distribution, string> = {
  free: 'a freely estimated distribution over profiles',
  uniform: 'a uniform distribution over profiles',
  independent: 'independent attributes',
};

type Sentence = string | false | null | undefined;

function data({ inputs, summary, items, test, completeness, attributes }: LazyResult): Sentence[] {
  const occasions = summary.cohorts.filter(({ group }) => group === undefined);
  const students = occasions.length
    ? series(occasions.map((cohort) => `${some(cohort.students, 'examinee')} on the occasion “${cohort.occasion}”`))
    : some(summary.students, 'examinee');
  const files = series([...new Set(inputs.responses.map(({ path }) => fileName(path)))]);
  const blanks = items.reduce((sum, item) => sum + item.blanks, 0);
  const given = items.reduce((sum, item) => sum + item.answered, blanks);
  return [
    `We analysed the responses of ${students} (${files}) to ${some(items.length, 'item')} (${fileName(inputs.test.path)}) that measure ${some(attributes.length, 'attribute')}: ${series(attributes, 20)}.`,
    summary.silent > 0 &&
      `Another ${whole(summary.silent)} answered no item${occasions.length > 1 ? ' on the last occasion' : ''} and ${summary.silent > 1 ? 'were' : 'was'} not classified.`,
    completeness.profiles < 2 ** attributes.length &&
      `Prerequisites among the attributes left ${whole(completeness.profiles)} permitted profiles.`,
    blanks > 0 &&
      `Omitted responses (${percent(blanks / given, 1)}) were ${test.blanks === 'wrong' ? 'scored as wrong' : 'treated as carrying no information'}.`,
  ];
}

function estimation({ estimator, settings, sampling, fit, inputs }: LazyResult): Sentence[] {
  if (inputs.calibration)
    return [
      `The parameters were not estimated here, but fixed at those saved in ${fileName(inputs.calibration.path)}.`,
    ];
  const assuming = DISTRIBUTIONS[settings.profiles ?? 'free'];
  const outcome = fit.converged ? 'converged' : 'did not converge';
  if (sampling)
    return [
      `The posterior was sampled by Markov chain Monte Carlo under ${settings.priors ? 'the published priors' : 'QMC’s default hierarchical priors'}, with ${assuming}, in ${some(sampling.chains, 'chain')} of ${whole(sampling.iterations)} iterations, the first ${whole(sampling.burnIn)} of each discarded (seed ${settings.seed}).`,
      `Judged by rank-normalised split R-hat (under 1.01) and bulk and tail effective sample sizes (over 400), the run ${outcome}.`,
    ];
  const target =
    estimator === 'ml'
      ? 'marginal maximum likelihood'
      : 'their posterior mode, under priors that shrink each item toward the whole test';
  return [
    `The parameters were estimated by ${target}, using the EM algorithm with ${assuming} (seed ${settings.seed}); it ${outcome}${fit.iterations ? ` in ${some(fit.iterations, 'iteration')}` : ''}.`,
  ];
}

function model(result: LazyResult): Sentence[] {
  const { fit, items, settings } = result;
  const figures = [
    fit.aic !== null && `AIC ${decimal(fit.aic, 1)}`,
    fit.bic !== null && `BIC ${decimal(fit.bic, 1)}`,
    fit.looic !== null && `LOOIC ${decimal(fit.looic, 1)}`,
    fit.srmsr !== null && `SRMSR ${decimal(fit.srmsr, 3)}`,
    fit.ppp !== null && `posterior predictive p = ${decimal(fit.ppp)}`,
  ].filter(Boolean);
  const shapes = new Set(items.map(({ kind, options }) => (kind === 'choice' ? kind : options.length > 2)));
  return [
    settings.core && 'Only the highest interaction of each item’s attributes was kept (a DINA core).',
    shapes.size > 1 &&
      'Items of a kind that this model does not cover followed MC-DINA (multiple-choice items) or ORDM (scored items).',
    ...estimation(result),
    fit.deviance !== null &&
      `The deviance was ${decimal(fit.deviance, 1)} with ${some(fit.parameters ?? 0, 'parameter')} (${figures.join('; ')}).`,
    'Each examinee was given the most probable profile. An attribute was reported as mastered where its posterior probability was at least 0.75 and that profile held it, as not mastered where it was at most 0.25 and that profile lacked it, and otherwise as undecided.',
    fit.accuracy && `The estimated share of profiles classified correctly was ${percent(fit.accuracy.profile)}.`,
  ];
}

export function methodParagraph(result: LazyResult): string {
  const { method, estimator, version, completeness } = result;
  const sentences: Sentence[] = [
    ...data(result),
    `Examinees were classified with ${METHOD_NAMES[method]}, as implemented in QMC ${version}.`,
    ...(estimator
      ? model(result)
      : [
          `Each was given the profile whose ideal responses were nearest to their own in ${method === 'npc' ? '' : 'weighted '}Hamming distance. Ties were not broken at random: an attribute on which the nearest profiles disagreed was reported as undecided.`,
        ]),
    completeness.complete
      ? 'The test is complete under this method: it tells every permitted profile from every other.'
      : `Under this method the test tells only ${whole(completeness.distinct)} of the ${whole(completeness.profiles)} profiles apart, and an attribute that it could not determine for an examinee was reported as such.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
