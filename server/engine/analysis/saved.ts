import { InputError } from '../errors.js';
import type { Review } from '../review/result.js';
import type { Study } from '../study/result.js';
import type { Comparison, FitResult } from './result.js';

export type Saved = FitResult | Comparison | Review | Study;

const FIELDS = ['attributes', 'test', 'settings', 'summary', 'items', 'fit', 'parameters', 'examinees'];

/** A result that QMC saved as JSON. */
export function parseSaved(text: string, path?: string): Saved {
  const refuse = (message: string): never => {
    throw new InputError({ path, message });
  };
  let saved: Record<string, unknown> | null = null;
  try {
    saved = JSON.parse(text);
  } catch {
    refuse('This is not a saved result: it is not JSON, or it was cut short.');
  }
  if (typeof saved?.format === 'number' && saved.format > 1)
    refuse(`This result has format ${saved.format}, and this release of QMC knows format 1. Update QMC.`);
  if (saved?.format !== 1 || !(saved.kind ?? FIELDS.every((field) => saved[field])))
    refuse('This is not a result that QMC saved. Make one with: qmc fit TEST --out result.json');
  return saved as unknown as Saved;
}
