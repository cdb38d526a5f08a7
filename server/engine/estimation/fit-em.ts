import type { ModelSettings } from '../analysis/settings.js';
import { buildModel } from '../models/build.js';
import { namedValues } from '../models/named.js';
import type { Context } from '../numeric/threads.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import { ABSENT, type Matrix } from '../responses/coded.js';
import { listed } from '../wording.js';
import { calibratedValues, checkedCalibration } from './calibration.js';
import { EStep } from './e-step.js';
import type { ModelFit } from './fitted.js';
import { findMode } from './mode.js';
import { fitAt, type FitAt } from './model-fit.js';
import { listedQuantities, withStandardErrors } from './standard-errors.js';

export function unansweredItems({ examinees, items, codes }: Matrix): number[] {
  const unanswered: number[] = [];
  for (let j = 0; j < items; j++) {
    let i = 0;
    while (i < examinees && codes[i * items + j] >= ABSENT) i++;
    if (i === examinees) unanswered.push(j);
  }
  return unanswered;
}

function completed(
  { calibration, ...fit }: Omit<FitAt, 'cellCounts'>,
  rest: Pick<ModelFit, 'converged' | 'iterations' | 'parameters' | 'warnings'>,
): ModelFit {
  let saved: ModelFit['calibration'] | undefined;
  return {
    ...fit,
    ...rest,
    // Studies and comparisons never ask for it.
    get calibration() {
      return (saved ??= calibration());
    },
  };
}

/** `map` and `ml`, for every parametric method. */
export function fitEm(test: Test, evidence: Matrix, settings: ModelSettings, context: Context): ModelFit {
  const model = buildModel(test, settings, { unanswered: unansweredItems(evidence) });
  const eStep = new EStep(model, evidence, context.threads);
  try {
    const { values, prior, converged, iterations, closing } = findMode(eStep, settings, context);
    const { cellCounts, ...fit } = fitAt(test, settings, eStep, values, closing);
    const parameters: ModelFit['parameters'] = () => withStandardErrors(eStep, values, prior, cellCounts);
    return completed(fit, { converged, iterations, parameters, warnings: [] });
  } finally {
    eStep.close();
  }
}

/** Classifies with saved parameters. Nothing is estimated, so a student's result does not depend on the others. */
export function scoreCalibrated(test: Test, evidence: Matrix, saved: unknown, context: Context): ModelFit {
  const calibration = checkedCalibration(test, saved);
  const model = buildModel(test, calibration);
  const values = calibratedValues(test, model, calibration);
  const present = new Set(analysedItems(test).map(({ id }) => id));
  const dropped = calibration.items.map(({ id }) => id).filter((id) => !present.has(id));
  const eStep = new EStep(model, evidence, context.threads);
  try {
    return completed(
      { ...fitAt(test, calibration, eStep, values), parameterCount: 0 },
      {
        converged: true,
        iterations: null,
        warnings: dropped.length ? [`The calibration also has ${listed(dropped)}, which this test leaves out.`] : [],
        parameters() {
          const { quantities, warnings } = listedQuantities(model, values);
          return {
            parameters: namedValues(quantities, values).map((parameter) => ({ ...parameter, se: null })),
            warnings: [
              'The parameters come from the calibration and were not estimated here, so they have no standard errors.',
              ...warnings,
            ],
          };
        },
      },
    );
  } finally {
    eStep.close();
  }
}
