import type { FitResult } from '../../../server/engine/analysis/result.js';

/** An analysis as it can be asked for again. Plain data, kept beside its result. */
export interface Request {
  command: 'fit' | 'compare' | 'review' | 'study';
  /** The URI of the test, or of the study file. */
  source: string;
  args: string[];
  /** What the tab and the progress bar call it, such as "mc-dina". */
  label: string;
  /** Of a result that was opened from a file: where its inputs are now. One that was not found has no hash. */
  inputs?: FitResult['inputs'];
}

/** Requests with one key share a panel. */
export const keyOf = ({ command, source, args, label }: Request): string =>
  JSON.stringify([command, source, args, label]);
