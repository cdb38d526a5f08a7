import type { FitStatistics } from '../analysis/result.js';
import { NO_PROFILE, type Classification } from '../estimation/classification.js';
import type { FittedModel } from '../estimation/fitted.js';
import { classesOf } from '../models/classes.js';

/**
 * The mean posterior probability of what was decided. An attribute counts only where the test determines it, and a
 * profile that the test cannot tell from others shares its probability equally with them.
 */
export function estimatedAccuracy(
  { profiles, mastery, undetermined, probability }: Classification,
  model: FittedModel,
  attributes: number,
): FitStatistics['accuracy'] {
  const right = new Float64Array(attributes);
  const decided = new Float64Array(attributes);
  const { classOf, sizes } = classesOf(model.profiles, model.items);
  const alike = new Int32Array(1 << attributes);
  model.profiles.forEach((profile, p) => (alike[profile] = sizes[classOf[p]]));
  let students = 0;
  let whole = 0;
  for (let i = 0; i < profiles.length; i++) {
    if (profiles[i] === NO_PROFILE) continue;
    students++;
    whole += probability![i] / alike[profiles[i]];
    for (let k = 0; k < attributes; k++) {
      if ((undetermined[i] >> k) & 1) continue;
      decided[k]++;
      right[k] += 1 - Math.abs(((profiles[i] >> k) & 1) - mastery[i * attributes + k]);
    }
  }
  if (!students) return null;
  return { profile: whole / students, attributes: [...right].map((sum, k) => (decided[k] ? sum / decided[k] : null)) };
}
