import { UsageError } from '../errors.js';
import { checkedCalibration } from '../estimation/calibration.js';
import type { Classification } from '../estimation/classification.js';
import { fitEm, scoreCalibrated } from '../estimation/fit-em.js';
import type { ModelFit } from '../estimation/fitted.js';
import { fitMcmc } from '../estimation/mcmc/fit-mcmc.js';
import { classifyNearest } from '../estimation/nearest.js';
import type { NearestMethod } from '../estimation/nearest/costs.js';
import type { Context } from '../numeric/threads.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import type { Test } from '../qmatrix/test.js';
import type { Matrix } from '../responses/coded.js';
import { flagOf, resolveSettings } from './methods.js';
import type { FitResult } from './result.js';
import type { FitSettings, ModelSettings } from './settings.js';

export interface Request extends FitSettings {
  /** A saved result whose parameters classify these examinees; nothing is estimated. */
  calibration?: Pick<FitResult, 'settings' | 'calibration'>;
}

export type Estimate = { classification: Classification } & (
  { settings: { method: NearestMethod }; fit?: undefined } | { settings: ModelSettings; fit: ModelFit }
);

/** The settings that a request comes to. It needs no responses, so a door calls it before reading any. */
export function requireWorkable(test: Test, { calibration, ...asked }: Request): Estimate['settings'] {
  const settings = calibration ? calibratedSettings(test, calibration, asked) : resolveSettings(test, asked);
  fittableProfiles(test.attributes);
  return settings;
}

function calibratedSettings(test: Test, saved: NonNullable<Request['calibration']>, asked: FitSettings): ModelSettings {
  const { method, profiles, core } = checkedCalibration(test, saved.calibration);
  const settings = { ...saved.settings, method, profiles, core } as ModelSettings;
  const other = (Object.keys(asked) as (keyof FitSettings)[]).find(
    (name) => name !== 'seed' && (asked[name] ?? settings[name]) !== settings[name],
  );
  if (other)
    throw new UsageError(
      `${flagOf(other)} ${asked[other]} does not go with --calibration, which takes its settings from the saved ${method} fit.`,
    );
  return settings;
}

/** The one place that chooses an estimator. */
export function estimate(test: Test, evidence: Matrix, request: Request, context: Context): Estimate {
  const settings = requireWorkable(test, request);
  if (!('estimator' in settings))
    return { settings, classification: classifyNearest(test, evidence, settings.method, context) };
  const fit = request.calibration
    ? scoreCalibrated(test, evidence, request.calibration.calibration, context)
    : (settings.estimator === 'mcmc' ? fitMcmc : fitEm)(test, evidence, settings, context);
  return { settings, classification: fit.classification, fit };
}
