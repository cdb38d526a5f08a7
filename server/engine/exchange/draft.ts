import type { Test } from '../qmatrix/test.js';

/** A test as an import leaves it. Its keys may still be uncoded. */
export interface Draft {
  test: Test;
  /** Files to put beside the test, by relative path. */
  figures: Record<string, Uint8Array>;
  /** What was skipped, lost or assumed. */
  notices: string[];
  /** For the head of the `.qmc` file. */
  comments: string[];
}
