import { InputError } from '../errors.js';
import type { Review } from '../review/result.js';
import type { Check } from '../shape.js';
import type { Study } from '../study/result.js';
import type { Comparison, FitResult } from './result.js';
import { comparisonShape, fitShape, reviewShape, studyShape } from './saved-shapes.js';

export type Saved = FitResult | Comparison | Review | Study;

/** By `kind`, which a fit does not have. */
const SHAPES = new Map<unknown, (saved: Record<string, unknown>) => Record<string, Check>>([
  [undefined, fitShape],
  ['comparison', comparisonShape],
  ['review', reviewShape],
  ['study', studyShape],
]);

/** A result that QMC saved as JSON. */
export function parseSaved(text: string, path?: string): Saved {
  function refuse(message: string): never {
    throw new InputError({ path, message });
  }
  let saved: Record<string, unknown> | null;
  try {
    saved = JSON.parse(text);
  } catch {
    refuse('This is not a saved result: it is not JSON in UTF-8, or it was cut short.');
  }
  if (typeof saved?.format === 'number' && saved.format > 1)
    refuse(`This result has format ${saved.format}, and this release of QMC knows format 1. Update QMC.`);
  const shape = SHAPES.get(saved?.kind);
  if (saved?.format !== 1 || !shape)
    refuse('This is not a result that QMC saved. Make one with: qmc fit TEST --out result.json');
  for (const [field, check] of Object.entries(shape(saved)))
    if (!check(saved[field]))
      refuse(`This saved result is damaged: its "${field}" cannot be read. Run the analysis again, and save it anew.`);
  return saved as unknown as Saved;
}
