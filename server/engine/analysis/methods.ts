import { InputError, UsageError } from '../errors.js';
import { checkSampling, publishedProfiles } from '../estimation/mcmc/settings.js';
import { DEFAULT_SEED } from '../numeric/random.js';
import { analysedItems, type Item, type Test } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import { DISTRIBUTIONS, ESTIMATORS, METHODS, type FitSettings, type Method, type ModelSettings } from './settings.js';

export interface MethodGuide {
  method: Method;
  /** A line on when to choose it. */
  when: string;
  parametric: boolean;
}

const NEEDS = {
  nothing: () => true,
  'choice items': (item: Item) => item.kind === 'choice',
  'choice items in a testlet': (item: Item) => item.kind === 'choice' && item.testlet !== undefined,
  'choice or right/wrong items': (item: Item) => !isGraded(item),
  'scored items': (item: Item) => item.kind === 'scored',
};

const GUIDE: Record<Method, [keyof typeof NEEDS, string]> = {
  'mc-npc': ['nothing', 'Good for any class, and instant: the profile nearest to the options chosen.'],
  npc: ['nothing', 'To see what the distractors add: the nearest profile from right and wrong alone.'],
  'mc-dina': ['choice items', 'The usual choice. Learns how strongly each option draws, and gives probabilities.'],
  'mc-s-dina1': ['choice items', 'For few students and exactly coded distractors: one slip rate an item.'],
  'mc-s-dina2': ['choice items', 'For distractors that differ in pull: one slip rate for each coded option.'],
  'mc-cdt': ['choice items in a testlet', 'For items that share a passage or figure; otherwise like mc-s-dina1.'],
  dina: ['choice or right/wrong items', 'Right and wrong alone. An item needs every one of its attributes.'],
  dino: ['choice or right/wrong items', 'Right and wrong alone. Any one of its attributes is enough for an item.'],
  gdina: [
    'choice or right/wrong items',
    'For several hundred students. Right and wrong alone; each attribute helps in part.',
  ],
  nrdm: ['nothing', 'For a thousand students or so. Each category has its own effects, in no order.'],
  ordm: ['scored items', 'The usual choice for partial credit and Likert scales: mastery moves answers up.'],
  mordm: ['scored items', 'For scales and few students: like ordm, with steps shared by similar items.'],
};

function isGraded(item: Item): boolean {
  return item.kind === 'scored' && item.scale.labels.length > 2;
}

export const isParametric = (method: Method): method is ModelSettings['method'] =>
  method !== 'mc-npc' && method !== 'npc';

export const defaultMethod = (test: Test): Method => (analysedItems(test).some(isGraded) ? 'ordm' : 'mc-npc');

export function suitableMethods(test: Test): MethodGuide[] {
  return METHODS.filter((method) => analysedItems(test).some(NEEDS[GUIDE[method][0]])).map((method) => ({
    method,
    when: GUIDE[method][1],
    parametric: isParametric(method),
  }));
}

function requireSuitable(test: Test, method: Method): void {
  if (!test.attributes.length)
    throw new InputError('The test has no attributes, so there is nothing to tell. Declare some.');
  const suitable = suitableMethods(test).map((guide) => guide.method);
  if (!suitable.length) throw new InputError('The test has no items, or omits them all.');
  if (!suitable.includes(method))
    throw new InputError(
      `${method} needs ${GUIDE[method][0]}, and this test has none. It suits ${listed(suitable, 'and', Infinity)}.`,
    );
}

/** As the CLI spells a setting, which is how messages name it. */
export const flagOf = (setting: string): string =>
  `--${setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const CHOICES = {
  method: METHODS,
  estimator: ESTIMATORS,
  profiles: DISTRIBUTIONS,
  core: ['dina'],
  priors: ['published'],
};
const LEAST = { seed: 0, maxIterations: 1, chains: 1, iterations: 1, burnIn: 0 };
const SAMPLING = ['priors', 'chains', 'iterations', 'burnIn'] as const;

function requireKnown(settings: FitSettings): void {
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    const choices: readonly string[] | undefined = CHOICES[name as keyof typeof CHOICES];
    const least: number | undefined = LEAST[name as keyof typeof LEAST];
    if (!choices && least === undefined) throw new UsageError(`There is no setting "${name}".`);
    if (choices ? choices.includes(value) : Number.isSafeInteger(value) && value >= least) continue;
    const allowed = choices ? listed(choices, 'or', Infinity) : `a whole number from ${least}`;
    throw new UsageError(`${flagOf(name)} must be ${allowed}, not ${value}.`);
  }
}

/** The settings with their defaults. Those that do not go together are refused by name, never changed. */
export function resolveSettings(test: Test, settings: FitSettings): ModelSettings | { method: 'mc-npc' | 'npc' } {
  requireKnown(settings);
  const method = settings.method ?? defaultMethod(test);
  function refuse(names: readonly (keyof FitSettings)[], reason: string): void {
    const name = names.find((setting) => settings[setting] !== undefined);
    if (name) throw new UsageError(`${flagOf(name)} ${settings[name]} does not go with ${reason}.`);
  }
  if (!isParametric(method)) {
    refuse(
      ['estimator', 'profiles', 'core', 'maxIterations', ...SAMPLING],
      `${method}, which has no parameters. Choose a model with --method`,
    );
    requireSuitable(test, method);
    return { method };
  }
  const { estimator = 'map', seed = DEFAULT_SEED } = settings;
  if (!['nrdm', 'ordm', 'mordm'].includes(method)) refuse(['core'], `${method}: it is for nrdm, ordm and mordm`);
  if (estimator === 'mcmc') refuse(['maxIterations'], '--estimator mcmc: use --iterations');
  else refuse(SAMPLING, `--estimator ${estimator}: it is for --estimator mcmc`);
  checkSampling({ ...settings, method });
  requireSuitable(test, method);
  const implied = settings.priors && publishedProfiles(method);
  return { ...settings, method, estimator, seed, profiles: settings.profiles ?? implied ?? 'free' };
}
