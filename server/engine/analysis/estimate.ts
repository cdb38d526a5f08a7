import { InputError } from '../errors.js';
import type { Classification } from '../estimation/classification.js';
import type { ModelFit } from '../estimation/fitted.js';
import { classifyNearest } from '../estimation/nearest.js';
import type { NearestMethod } from '../estimation/nearest/costs.js';
import type { Context } from '../numeric/threads.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import type { Test } from '../qmatrix/test.js';
import type { Matrix } from '../responses/coded.js';
import { resolveSettings } from './methods.js';
import type { FitResult } from './result.js';
import type { FitSettings, ModelSettings } from './settings.js';

export interface Request extends FitSettings {
  /** A saved result whose parameters classify these examinees; nothing is estimated. */
  calibration?: Pick<FitResult, 'method' | 'settings' | 'calibration'>;
}

export type Estimate = { classification: Classification } & (
  { settings: { method: NearestMethod }; fit?: undefined } | { settings: ModelSettings; fit: ModelFit }
);

/** The one place that chooses an estimator. */
export function estimate(test: Test, evidence: Matrix, { calibration, ...asked }: Request, context: Context): Estimate {
  const settings = resolveSettings(test, asked);
  if ('estimator' in settings || calibration) throw new InputError('Parametric fits are not built yet.');
  return { settings, classification: classifyNearest(test, evidence, settings.method, context) };
}

/** Refuses at once, before any response is read, what `estimate` would refuse. */
export function requireWorkable(test: Test, { calibration, ...asked }: Request): void {
  if (!calibration) resolveSettings(test, asked);
  fittableProfiles(test.attributes);
}
