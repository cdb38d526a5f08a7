// How long the chains run, and when they are tuned. Every decision is taken between legs from the draws of all
// chains, so no result depends on which thread ran what.
import type { ModelSettings } from '../../analysis/settings.js';
import type { DrawSummary } from '../../evaluation/posterior/convergence.js';
import { valueOf, type Quantity } from '../../models/model.js';
import type { Context } from '../../numeric/threads.js';
import { counted, figure } from '../../wording.js';
import type { EStep } from '../e-step.js';
import type { Position } from './chain.js';
import { evenly, Kept } from './kept.js';
import type { Workers } from './kernel.js';
import type { JointPrior } from './prior.js';
import { DEFAULT_CHAINS } from './settings.js';
import { learnSlides } from './slow.js';
import { conditionalLines, iterationCost, type Tuning } from './tuning.js';
import { shortfallOf } from './verdict.js';

export interface Run {
  kept: Kept;
  /** Of each chain, burn-in included. */
  iterations: number;
  burnIn: number;
  /** For each quantity. */
  summaries: DrawSummary[];
}

const USUAL_BURN_IN = 200;
const MOST_BURN_IN = 1_000;
/** Over all chains: before the first look, and the most that a tuning reads. */
const FIRST_DRAWS = 1_200;
const MOST_PILOT = 4_000;
const SHORTEST_PILOT = 30;
/** Iterations in which steps adapt to a later tuning. */
const READJUSTING = 60;
const MOST_RETUNINGS = 2;
/** A run this many times too short is worth tuning again, though its draws so far are then lost. */
const WORTH_RETUNING = 5;
/** The cap on each chain's iterations lies between these, and is lower where they cost more. */
const CAP = { least: 2_500, most: 25_000, nanoseconds: 6e10 };
const LEG = { most: 100, nanoseconds: 1e8 };

export function runChains(
  { eStep, prior, start, quantities }: { eStep: EStep; prior: JointPrior; start: Float64Array; quantities: Quantity[] },
  settings: ModelSettings,
  workers: Workers,
  context: Context,
): Run {
  const { chains = DEFAULT_CHAINS, seed, iterations: asked } = settings;
  const cost = iterationCost(eStep);
  const legLength = within(LEG.nanoseconds / cost, 1, LEG.most);
  let positions = Array.from({ length: chains }, (): Position => ({ state: start, stretches: new Float64Array(0) }));
  let tuning: Tuning = { since: 0, slides: [], ...conditionalLines(eStep, prior, start) };
  let burnIn = settings.burnIn ?? (asked ? Math.min(MOST_BURN_IN, asked >> 1) : USUAL_BURN_IN);
  let done = 0;
  let standing = '';

  function travel(until: number, kept = new Kept(chains)): Kept {
    while (done < until) {
      const adapts = done < burnIn;
      const iterations = Math.min(legLength, until - done);
      const stage = adapts
        ? `Burn-in: iteration ${figure(done)} of ${figure(burnIn)}`
        : `Sampling: iteration ${figure(done)}${standing}`;
      context.progress({ message: stage, fraction: asked && done / asked });
      const legs = positions.map((position, chain) => ({
        leg: { ...position, keys: [seed, chain, done], tuning, done, iterations, adapts },
      }));
      const travelled = workers.map(legs).map((output) => output.travelled!);
      positions = travelled.map(({ state, stretches }) => ({ state, stretches }));
      kept.add(travelled.map(({ draws }) => draws));
      done += iterations;
    }
    return kept;
  }

  function retune(kept: Kept): void {
    if (kept.length < SHORTEST_PILOT) return;
    const pilot = kept.chains.map((draws) => draws.slice(-Math.ceil(MOST_PILOT / chains)));
    const slides = learnSlides(eStep.model, pilot, tuning.slides);
    if ((globalThis as any).DBG)
      console.log(
        done,
        slides
          .map(
            (s) =>
              `${s.coordinate.indices[0]}:${s.time.toFixed(0)} f${s.frequency.toFixed(2)} n${s.byScore.indices.length}${s.byScore.deltas[0] ? 'b' : ''}`,
          )
          .join(' | '),
      );
    tuning = {
      since: done,
      slides,
      ...conditionalLines(eStep, prior, meanDraw(evenly(kept.chains.flat(), MOST_PILOT))),
    };
  }

  const tunings = [Math.floor(0.85 * burnIn)];
  while (tunings[0] > 2 * USUAL_BURN_IN) tunings.unshift(Math.floor(tunings[0] / 3));
  travel(Math.floor(0.2 * tunings[0]));
  for (const iteration of tunings) retune(travel(iteration));
  travel(burnIn);

  let kept = new Kept(chains);
  const summaryOf = (quantity: Quantity): DrawSummary => kept.summaryOf((draw) => valueOf(quantity, draw));
  const finished = (summaries = quantities.map(summaryOf)): Run => ({ kept, iterations: done, burnIn, summaries });
  if (asked) {
    travel(asked, kept);
    return finished();
  }

  const cap = burnIn + within(CAP.nanoseconds / cost, CAP.least, CAP.most);
  const first = Math.max(SHORTEST_PILOT, Math.ceil(FIRST_DRAWS / chains));
  let unsettled: Quantity[] = [];
  for (let until = burnIn + first, retunings = 0; ;) {
    travel(Math.min(cap, until), kept);
    if (done >= cap) return finished();
    // While the last look's laggards still lag, the others need no look.
    let shortfalls = unsettled.map((quantity) => shortfallOf(summaryOf(quantity)));
    if (shortfalls.every((shortfall) => shortfall < 1)) {
      const summaries = quantities.map(summaryOf);
      [unsettled, shortfalls] = [quantities, summaries.map(shortfallOf)];
      if (shortfalls.every((shortfall) => shortfall < 1)) return finished(summaries);
    }
    unsettled = unsettled.filter((_, q) => shortfalls[q] >= 1);
    standing = `, ${counted(unsettled.length, 'parameter')} still to settle`;
    const worst = shortfalls.reduce((a, b) => Math.max(a, b));
    const sampled = done - burnIn;
    if (worst > WORTH_RETUNING && settings.burnIn === undefined && retunings < MOST_RETUNINGS && done < cap / 4) {
      retunings++;
      retune(kept);
      travel((burnIn = done + READJUSTING));
      kept = new Kept(chains);
      until = burnIn + 2 * sampled;
    } else until = burnIn + within(sampled * worst, 1.2 * sampled, 1.6 * sampled);
  }
}

const within = (value: number, least: number, most: number): number =>
  Math.round(Math.max(least, Math.min(most, value)));

export function meanDraw(draws: Float64Array[]): Float64Array {
  const mean = new Float64Array(draws[0].length);
  for (const draw of draws) for (let i = 0; i < mean.length; i++) mean[i] += draw[i] / draws.length;
  return mean;
}
