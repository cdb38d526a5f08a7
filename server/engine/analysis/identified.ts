import { codingsFor } from '../estimation/nearest/costs.js';
import { completenessOf } from '../qmatrix/completeness.js';
import { toBits } from '../qmatrix/mask.js';
import type { Test } from '../qmatrix/test.js';
import type { Estimate } from './estimate.js';
import type { FitResult } from './result.js';

export function completenessOfEstimate(test: Test, found: Estimate): FitResult['completeness'] {
  const { complete, profiles, distinct, witnesses } = completenessOf(
    codingsFor(test, found.fit ? 'mc-npc' : found.settings.method),
    test.attributes,
  );
  const bits = (profile: number): string => toBits(profile, test.attributes.length);
  return {
    complete,
    profiles: profiles.length,
    distinct,
    witnesses: witnesses.flatMap((pair, k) =>
      pair ? [{ attribute: test.attributes[k].name, pair: [bits(pair[0]), bits(pair[1])] }] : [],
    ),
  };
}
