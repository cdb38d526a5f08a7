import type { Parameter, Sampling } from '../../analysis/result.js';
import type { ModelSettings } from '../../analysis/settings.js';
import { paretoLimit, totalCriteria } from '../../evaluation/posterior/leave-one-out.js';
import { meanOf, varianceOf } from '../../evaluation/posterior/moments.js';
import { WHOLE_TEST } from '../../evaluation/posterior/predictive.js';
import { sumOver } from '../../models/blocks.js';
import { buildModel } from '../../models/build.js';
import { PROFILE_FAMILY } from '../../models/distribution.js';
import { valueOf, type Model, type Quantity } from '../../models/model.js';
import { describeLabel } from '../../models/named.js';
import type { Context } from '../../numeric/threads.js';
import type { Test } from '../../qmatrix/test.js';
import type { Matrix } from '../../responses/coded.js';
import { counted, listed } from '../../wording.js';
import { NO_PROFILE } from '../classification.js';
import { EStep } from '../e-step.js';
import { unansweredItems } from '../fit-em.js';
import type { ModelFit } from '../fitted.js';
import { findMode } from '../mode.js';
import { fitAt, type FitAt } from '../model-fit.js';
import { listedQuantities } from '../standard-errors.js';
import { drawsCsv } from './draws-csv.js';
import { replay, type Replayed } from './examinees.js';
import { evenly, meanDraw, type Kept } from './kept.js';
import { mcmcKernel } from './kernel.js';
import { orient } from './orientation.js';
import { jointPrior, startingState } from './prior.js';
import { withAlikeMerged } from './recode.js';
import { runChains, type Run } from './run.js';
import { checkSampling } from './settings.js';
import { shortfallOf, verdictOn } from './verdict.js';

const TRACES = 8;
const TRACE_POINTS = 200;
/** In examinees: a value that fewer bear on keeps its prior. */
const NOBODY = 0.01;

/** `mcmc`, for every parametric method. The chains start from around the `map` fit. */
export function fitMcmc(test: Test, evidence: Matrix, settings: ModelSettings, context: Context): ModelFit {
  checkSampling(settings);
  const unanswered = unansweredItems(evidence);
  const model = buildModel(test, settings, { unanswered });
  const eStep = new EStep(model, evidence, context.threads);
  try {
    const finding: Context = { ...context, progress: () => context.progress({ message: 'Finding where to start' }) };
    const mode = findMode(eStep, { estimator: 'map', seed: settings.seed }, finding);
    const { gains, values, reversed } = orient(test, model, mode.values, evidence.examinees);
    const prior = jointPrior(model, settings);
    const start = startingState(model, prior, values);
    const { quantities, warnings } = listedQuantities(model, values);

    const setup = { test, evidence: withAlikeMerged(model, evidence), settings, unanswered, gains };
    const workers = context.threads.open(mcmcKernel, setup);
    try {
      const run = runChains({ eStep, prior, start }, quantities, settings, workers, context);
      const replayed = replay(setup, eStep, run.kept, workers, context);
      const means = meanDraw(run.kept.chains.flat()).slice(0, values.length);
      return described(
        eStep,
        settings,
        fitAt(test, settings, eStep, means),
        { ...run, ...replayed, quantities, reversed },
        warnings,
      );
    } finally {
      workers.close();
    }
  } finally {
    eStep.close();
  }
}

function described(
  eStep: EStep,
  settings: ModelSettings,
  { cellCounts, calibration, ...fit }: FitAt,
  posterior: Run & Replayed & { quantities: Quantity[]; reversed: string[] },
  omissions: string[],
): ModelFit {
  const { kept, summaries, quantities, classification, pointwise, iterations, burnIn, checks } = posterior;
  const informed = informedValues(eStep.model, cellCounts);
  const parameters = quantities.map(({ label, terms }, q): Parameter => {
    const { mean, sd, ...diagnostics } = summaries[q];
    const priorOnly = terms.some(([value]) => !informed[value]);
    return { ...label, estimate: mean, se: sd, ...diagnostics, ...(priorOnly && { priorOnly }) };
  });

  const shortfalls = summaries.map(shortfallOf);
  const worstFirst = [...shortfalls.keys()].sort((a, b) => shortfalls[b] - shortfalls[a] || a - b);
  const unsettled = worstFirst.filter((q) => shortfalls[q] >= 1);
  const verdict = verdictOn(
    unsettled.map((q) => describeLabel(parameters[q])),
    iterations,
    !settings.iterations,
  );
  const variances = worstFirst.filter((q) => quantities[q].squared).slice(0, TRACES / 2);
  const traced = [...new Set([...worstFirst.slice(0, TRACES / 2), ...variances, ...worstFirst])].slice(0, TRACES);

  const answered = [...classification.profiles.keys()].filter((i) => classification.profiles[i] !== NO_PROFILE);
  const sampling: Sampling = {
    chains: kept.chains.length,
    iterations,
    burnIn,
    verdict,
    unsettled,
    traces: traced.map((parameter) => ({ parameter, chains: traceOf(kept, quantities[parameter]) })),
    checks,
    ...totalCriteria(pointwise, answered, posterior.draws),
    conditional: answered.length ? conditionalCriteria(kept, fit.parameterCount, answered.length) : null,
  };
  const ppp = checks.find(({ name }) => name === WHOLE_TEST)?.p ?? null;

  const warnings = unsettled.length ? [verdict] : [];
  const uninformed = parameters.filter(({ priorOnly }) => priorOnly).map(describeLabel);
  if (uninformed.length)
    warnings.push(
      `The data say nothing about ${counted(uninformed.length, 'parameter')}, for which the prior is shown: ${listed(uninformed, 'and', 4)}.`,
    );
  if (posterior.reversed.length)
    warnings.push(
      `Students who have ${listed(posterior.reversed)} score lower on the items concerned than those who do not. Check those items' keys and coding before trusting this mastery.`,
    );
  if (sampling.loo?.highK)
    warnings.push(
      `LOOIC is rough: for ${counted(sampling.loo.highK, 'student')}, Pareto k is above ${paretoLimit(posterior.draws).toFixed(2)}, so leaving them out would change the fit more than the draws can show.`,
    );
  if (ppp === null) warnings.push('The posterior predictive p-value is undefined: nobody answered two items.');
  if (
    settings.priors &&
    eStep.model.blocks.some((block) => block.kind === 'simplex' && block.family !== PROFILE_FAMILY)
  )
    warnings.push('The choice items follow mc-dina, which has no published priors, so they keep the default ones.');

  return {
    ...fit,
    classification,
    converged: !unsettled.length,
    iterations,
    estimates: () => parameters,
    parameters: () => ({ parameters, warnings: omissions }),
    get calibration() {
      return calibration();
    },
    warnings,
    mcmc: { sampling, ppp, pointwise: pointwise.loo, draws: () => drawsCsv(eStep, kept, quantities, answered) },
  };
}

function informedValues({ start, blocks }: Model, counts: Float64Array): Uint8Array {
  const informed = new Uint8Array(start.length);
  for (const block of blocks)
    if (block.kind === 'simplex')
      informed.fill(+(sumOver(counts, block.at, block.size) > NOBODY), block.from, block.from + block.size);
    else {
      const answers = new Float64Array(block.size);
      for (const { at, offsets, columns } of block.rows)
        for (const column of columns) answers[column - block.from] += sumOver(counts, at, offsets.length);
      informed.set(
        answers.map((count) => +(count > NOBODY)),
        block.from,
      );
    }
  return informed;
}

const traceOf = ({ chains }: Kept, quantity: Quantity): number[][] =>
  chains.map((draws) => evenly(draws, TRACE_POINTS).map((draw) => +valueOf(quantity, draw).toPrecision(4)));

/** A profile has no mean at which to take the deviance, so DIC's penalty is half the deviance's variance. */
function conditionalCriteria(kept: Kept, parameters: number, examinees: number): Sampling['conditional'] {
  const deviances = kept.seriesOf((draw) => draw[draw.length - 1]);
  const mean = meanOf(deviances);
  return {
    aic: mean + 2 * parameters,
    bic: mean + (Math.log(examinees) - 1) * parameters,
    dic: mean + varianceOf(deviances) / 2,
  };
}
