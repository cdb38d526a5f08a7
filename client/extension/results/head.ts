import type { Comparison, FitResult } from '../../../server/engine/analysis/result.js';
import type { Review } from '../../../server/engine/review/result.js';
import type { Study } from '../../../server/engine/study/result.js';

/** A result without its students: all that the editor needs to know of it. */
export type Head = (Omit<FitResult, 'examinees'> & { kind?: undefined }) | Comparison | Review | Study;

/** The first line of a fit's JSON ends where its students begin, so they need not be parsed. */
export function headOf(json: Uint8Array): Head {
  const decoder = new TextDecoder();
  const first = decoder.decode(json.subarray(0, json.indexOf(0x0a)));
  return JSON.parse(first.endsWith('"examinees":[') ? `${first}]}` : decoder.decode(json)) as Head;
}
