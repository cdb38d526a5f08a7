import { InputError, UsageError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { DEFAULT_SEED, randomStream } from '../numeric/random.js';
import { toBits } from '../qmatrix/mask.js';
import { analysedItems, labelsOf, type Test } from '../qmatrix/test.js';
import { BLANK } from '../responses/coded.js';
import { drawResponses, leaveBlank } from '../simulation/draw.js';
import { plausibleModel } from '../simulation/generating.js';
import { hitRateModel } from '../simulation/hit-rate.js';
import { correlatedShares } from '../simulation/population.js';
import { figure } from '../wording.js';
import { flagOf, isParametric, resolveSettings } from './methods.js';
import type { Method } from './settings.js';

export interface SimulationSettings {
  examinees: number;
  /** The model that the students follow. By default, the one that would classify them. */
  method?: Method;
  /** How often a student picks the option that their profile points to. */
  hitRate?: number;
  testletVariance?: number;
  /** Between attributes, each held by half. Without it, every permitted profile is as likely. */
  correlation?: number;
  /** The share of answers left blank. */
  blanks?: number;
  /** Students are dealt to these in turn. */
  groups?: string[];
  seed?: number;
}

/** Two tables, each with its header. Rows are made as they are read. */
export interface Simulation {
  responses: Iterable<string[]>;
  /** Each student's true profile, whole and an attribute a column. */
  truth: Iterable<string[]>;
}

export function simulateTest(test: Test, settings: SimulationSettings): Simulation {
  const { examinees, hitRate, testletVariance, correlation, blanks = 0, groups, seed = DEFAULT_SEED } = settings;
  if (!Number.isInteger(examinees) || examinees < 1) throw new UsageError('--examinees must be a whole number from 1.');
  for (const name of ['hitRate', 'correlation', 'blanks'] as const)
    if (!((settings[name] ?? 0) >= 0 && (settings[name] ?? 0) <= 1))
      throw new UsageError(`${flagOf(name)} must be from 0 to 1.`);
  if (groups && !groups.length) throw new UsageError('--groups needs at least one name.');
  const { method } = resolveSettings(test, { method: settings.method, seed });
  if (isParametric(method) && (hitRate === 0 || hitRate === 1))
    throw new UsageError(`--hit-rate must lie between 0 and 1 under ${method}.`);
  if (testletVariance !== undefined && !(method === 'mc-cdt' && testletVariance >= 0))
    throw new UsageError('--testlet-variance goes only with --method mc-cdt, and is never negative.');
  const items = analysedItems(test);
  if (examinees * items.length > LIMITS.cells)
    throw new InputError(
      `${figure(examinees)} students × ${figure(items.length)} items is past the limit of ${figure(LIMITS.cells)} responses.`,
    );

  const random = randomStream(seed);
  const model = isParametric(method)
    ? plausibleModel(test, { method, profiles: 'uniform' }, { hitRate, testletVariance })
    : hitRateModel(test, hitRate);
  const mastery = test.attributes.map(() => 0.5);
  const weights = correlation === undefined ? model.weights : correlatedShares(test.attributes, correlation, mastery);
  const drawn = drawResponses({ ...model, weights }, examinees, random);
  const { codes, profiles } = drawn;
  leaveBlank(drawn, blanks, random);

  const labels = items.map(labelsOf);
  const idOf = (i: number): string => `s${String(i + 1).padStart(String(examinees).length, '0')}`;
  const table = (header: string[], row: (i: number) => string[]): Iterable<string[]> => ({
    *[Symbol.iterator]() {
      yield header;
      for (let i = 0; i < examinees; i++) yield row(i);
    },
  });
  return {
    responses: table(['id', ...(groups ? ['group'] : []), ...items.map(({ id }) => id)], (i) => {
      const row = groups ? [idOf(i), groups[i % groups.length]] : [idOf(i)];
      for (let j = 0; j < items.length; j++)
        row.push(codes[i * items.length + j] === BLANK ? '' : labels[j][codes[i * items.length + j]]);
      return row;
    }),
    truth: table(['id', 'profile', ...test.attributes.map(({ name }) => name)], (i) => {
      const bits = toBits(profiles[i], test.attributes.length);
      return [idOf(i), bits, ...bits.split('')];
    }),
  };
}
