import { InputError, UsageError } from '../errors.js';
import type { FittedModel } from '../estimation/fitted.js';
import { classifyNearest } from '../estimation/nearest.js';
import type { NearestMethod } from '../estimation/nearest/costs.js';
import { DEFAULT_SEED, randomStream } from '../numeric/random.js';
import { quietly, type Context } from '../numeric/threads.js';
import { completenessOf } from '../qmatrix/completeness.js';
import { codingOf } from '../qmatrix/levels.js';
import { analysedItems, labelsOf, type Item, type Test } from '../qmatrix/test.js';
import { drawResponses } from '../simulation/draw.js';
import { DEFAULT_HIT_RATE, hitRateModel } from '../simulation/hit-rate.js';
import { figure, listed } from '../wording.js';
import { bestErrors, knownModel } from './best.js';
import { confusionsOf, type Confusion } from './confusions.js';
import { contributionsOf, type ItemContribution } from './contributions.js';
import { candidateItems, nextItems, type Mistake, type NextItem } from './next-item.js';
import { Tally } from './tally.js';
import { Trial } from './trial.js';

export interface ForecastSettings {
  /** How often a student picks the option that their attributes lead to. */
  hitRate?: number;
  seed?: number;
}

/** mc-npc; the same on right/wrong scores; and the most probable profile under the true probabilities. */
export type Classifier = 'mc-npc' | 'npc' | 'best';

export interface Forecast {
  hitRate: number;
  seed: number;
  /** Simulated students, spread evenly over the permitted profiles. */
  examinees: number;
  profiles: number;
  /** The profiles that the test tells apart when nobody slips. */
  distinct: number;
  /** The share of students whose whole profile is right. */
  accuracy: Record<Classifier, number>;
  /** The largest simulation error of any share. */
  se: number;
  /** The share right on each attribute: `accuracy` is mc-npc's. */
  attributes: { name: string; accuracy: number; npc: number; best: number }[];
  items: ItemContribution[];
  confusions: Confusion[];
  /** The items that would help most if added, the best first. None when no item would measurably help. */
  next: NextItem[];
  warnings: string[];
}

/** The simulation error to reach. Where each student is costly, it is only just under .003. */
const targetFor = (profiles: number): number => (profiles > 4_096 ? 0.0028 : 0.0022);
const MISTAKES = 2_000;
/** Bounds the time spent on contributions, in profiles looked at. */
const TRIAL_WORK = 4e8;

/** Simulates in rounds, each classifier until its error is small enough, so that a long and sure test is soon done. */
function simulate(
  test: Test,
  model: FittedModel,
  { hitRate, seed }: Required<ForecastSettings>,
  context: Context,
): { tallies: Record<Classifier, Tally> } & Pick<Forecast, 'items' | 'next'> {
  const { threads } = context;
  const K = test.attributes.length;
  const tallies = { 'mc-npc': new Tally(K), npc: new Tally(K), best: new Tally(K) };
  const known = knownModel(
    model,
    analysedItems(test).map((item) => codingOf(item).involved),
  );
  const target = targetFor(model.profiles.length);
  const size = Math.min(8_192, Math.ceil(5e6 / model.items.length));
  const contributions = contributionsOf(test);
  let candidates: Item[] = [];
  let trial: Trial | undefined;

  for (let round = 0, se = Infinity; se > target; round++) {
    context.progress({ message: 'Simulating students', fraction: (target / se) ** 2 });
    const drawn = drawResponses(model, size, randomStream(seed, round));
    const nearest = (method: NearestMethod): Int32Array =>
      classifyNearest(test, drawn, method, { ...quietly, threads }).profiles;
    const named = nearest('mc-npc');
    tallies['mc-npc'].addVerdicts(drawn.profiles, named);
    if (tallies.npc.se > target) tallies.npc.addVerdicts(drawn.profiles, nearest('npc'));
    if (tallies.best.se > target) tallies.best.addChances(bestErrors(known, K, drawn, threads));

    if (!trial) {
      const mistakes: Mistake[] = [];
      for (let i = 0; i < size && mistakes.length < MISTAKES; i++)
        if (named[i] !== drawn.profiles[i]) mistakes.push([drawn.profiles[i], named[i]]);
      candidates = candidateItems(test, mistakes);
      const variants = [...contributions.variants, ...candidates.map((item) => ({ item }))];
      trial = new Trial(test, model.profiles, hitRate, variants);
    }
    trial.run(drawn, named, randomStream(seed, round, 1), TRIAL_WORK);
    const open = trial.work < TRIAL_WORK ? trial.gains() : [];
    se = [...Object.values(tallies), ...open].reduce((largest, part) => Math.max(largest, part.se), 0);
  }
  const gains = trial!.gains();
  const next = nextItems(test, candidates, gains.slice(contributions.variants.length));
  return { tallies, items: contributions.read(gains, tallies['mc-npc'].accuracy(0)), next };
}

function warningsOn({ hitRate, profiles, distinct, items }: Omit<Forecast, 'warnings'>, test: Test): string[] {
  const guessed = analysedItems(test).filter((item) => hitRate <= 1 / labelsOf(item).length);
  const worths = items.flatMap((item) => [item, ...item.distractors]);
  const se = worths.reduce((largest, worth) => Math.max(largest, worth.se), 0);
  return [
    distinct < profiles &&
      `The test tells only ${figure(distinct)} of its ${figure(profiles)} profiles apart, even if nobody slips. A repair would close the gaps.`,
    guessed.length > 0 &&
      `A hit rate of ${hitRate} is no better than guessing on ${listed(guessed.map(({ id }) => id))}.`,
    se > 0.003 &&
      `So many profiles are near each other that contributions have a simulation error of up to ${(100 * se).toFixed(1)} points.`,
  ].filter((warning) => warning !== false);
}

/** How well a test will classify, by simulation, before anybody sits it. */
export function forecast(test: Test, settings: ForecastSettings = {}, context: Context = quietly): Forecast {
  const { hitRate = DEFAULT_HIT_RATE, seed = DEFAULT_SEED } = settings;
  if (!(hitRate > 0 && hitRate <= 1))
    throw new UsageError('The hit rate must be a share above 0 and at most 1, such as 0.82.');
  const codings = analysedItems(test).map(codingOf);
  if (!codings.length)
    throw new InputError('There is nothing to forecast yet: the test needs an item that is not omitted.');
  const model = hitRateModel(test, hitRate);
  const { tallies, items, next } = simulate(test, model, { hitRate, seed }, context);
  function shares(at: number): Record<Classifier, number> {
    const [options, scores, best] = Object.values(tallies).map((tally) => tally.accuracy(at));
    // Where the classifiers are as good as each other, chance alone could put the best one behind.
    return { 'mc-npc': options, npc: scores, best: Math.max(options, scores, best) };
  }
  const result = {
    hitRate,
    seed,
    examinees: tallies['mc-npc'].examinees,
    profiles: model.profiles.length,
    distinct: completenessOf(codings, test.attributes).distinct,
    accuracy: shares(0),
    se: Math.max(...Object.values(tallies).map((tally) => tally.se)),
    attributes: test.attributes.map(({ name }, k) => {
      const { 'mc-npc': accuracy, npc, best } = shares(1 + k);
      return { name, accuracy, npc, best };
    }),
    items,
    confusions: confusionsOf(test, model.profiles, hitRate),
    next,
  };
  return { ...result, warnings: warningsOn(result, test) };
}
