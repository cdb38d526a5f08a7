import type { Distribution, FitSettings, Method } from '../../analysis/settings.js';
import { UsageError } from '../../errors.js';
import { figure, listed } from '../../wording.js';

export const DEFAULT_CHAINS = 4;
export const MOST_CHAINS = 64;
const MOST_ITERATIONS = 10_000_000;
/** Each chain is judged by its halves, which fewer draws than this cannot fill. */
const FEWEST_DRAWS = 10;

/** The methods that have published priors, and the distribution over profiles that those priors imply. */
const PUBLISHED: Partial<Record<Method, Distribution>> = {
  'mc-s-dina1': 'uniform',
  'mc-s-dina2': 'uniform',
  'mc-cdt': 'uniform',
  nrdm: 'free',
  ordm: 'free',
  mordm: 'free',
};

export const publishedProfiles = (method: Method): Distribution | undefined => PUBLISHED[method];

/** Refuses by name the settings under which no chain can run. */
export function checkSampling(settings: FitSettings & { method: Method }): void {
  const { method, priors, profiles, chains, iterations, burnIn } = settings;
  requireWithin('--chains', chains, 1, MOST_CHAINS);
  requireWithin('--iterations', iterations, burnIn === undefined ? 2 * FEWEST_DRAWS : FEWEST_DRAWS, MOST_ITERATIONS);
  requireWithin('--burn-in', burnIn, 0, MOST_ITERATIONS);
  if (iterations !== undefined && burnIn !== undefined && iterations - burnIn < FEWEST_DRAWS)
    throw new UsageError(
      `--burn-in ${burnIn} does not go with --iterations ${iterations}: the iterations include the burn-in, and at least ${FEWEST_DRAWS} must be left after it.`,
    );
  if (!priors) return;
  const implied = publishedProfiles(method);
  if (!implied)
    throw new UsageError(
      `--priors published does not go with ${method}, which has none. These have: ${listed(Object.keys(PUBLISHED))}.`,
    );
  if (profiles && profiles !== implied)
    throw new UsageError(
      `--profiles ${profiles} does not go with --priors published, under which the profiles of ${method} are ${implied}.`,
    );
}

function requireWithin(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new UsageError(`${flag} must be a whole number from ${least} to ${figure(most)}, not ${value}.`);
}
