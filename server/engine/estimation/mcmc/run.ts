// How long the chains run.
import type { ModelSettings } from '../../analysis/settings.js';
import type { DrawSummary } from '../../evaluation/posterior/convergence.js';
import { valueOf, type Quantity } from '../../models/model.js';
import type { Context } from '../../numeric/threads.js';
import { counted, figure } from '../../wording.js';
import { Chains, SHORTEST_PILOT, type Posterior } from './chains.js';
import { Kept } from './kept.js';
import type { Workers } from './kernel.js';
import { DEFAULT_CHAINS } from './settings.js';
import { isBent } from './slide.js';
import { affordable, within } from './tuning.js';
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
/** Over all chains, before the first look. */
const FIRST_DRAWS = 1_200;
/** A run this many times too short is worth tuning again, though its draws so far are then lost. */
const WORTH_RETUNING = 5;
const MOST_RETUNINGS = 2;
/** Iterations in which steps adapt to such a tuning. */
const READJUSTING = 60;
/** Each chain's iterations after the first burn-in. */
const CAP = { least: 2_500, most: 25_000, nanoseconds: 6e10 };
/** Draws over all chains once a long tail is known. It is seldom visited, and LOO feels that more than ESS shows. */
const FOR_LONG_TAILS = { least: 0, most: 8_000, nanoseconds: 1e9 };

export function runChains(
  posterior: Posterior,
  quantities: Quantity[],
  settings: ModelSettings,
  workers: Workers,
  context: Context,
): Run {
  const { chains: count = DEFAULT_CHAINS, seed, iterations: asked } = settings;
  let burnIn = settings.burnIn ?? (asked ? Math.min(MOST_BURN_IN, asked >> 1) : USUAL_BURN_IN);
  let kept = new Kept(count);
  let unsettled: Quantity[] = [];
  const chains: Chains = new Chains(posterior, workers, count, seed, () => {
    const { done } = chains;
    const standing = unsettled.length ? `, ${counted(unsettled.length, 'parameter')} still to settle` : '';
    const message =
      done < burnIn
        ? `Burn-in: iteration ${figure(done)} of ${figure(burnIn)}`
        : `Sampling: iteration ${figure(done)}${standing}`;
    context.progress({ message, fraction: asked && done / asked });
  });
  const summaryOf = (quantity: Quantity): DrawSummary => kept.summaryOf((draw) => valueOf(quantity, draw));
  const finished = (summaries = quantities.map(summaryOf)): Run => ({
    kept,
    iterations: chains.done,
    burnIn,
    summaries,
  });

  burnInChains(chains, burnIn);
  if (asked) {
    chains.sample(asked, kept);
    return finished();
  }

  const cap = burnIn + affordable(posterior.eStep, CAP);
  let retunings = settings.burnIn === undefined ? MOST_RETUNINGS : 0;
  for (let length = Math.max(SHORTEST_PILOT, Math.ceil(FIRST_DRAWS / count)); ;) {
    chains.sample(Math.min(cap, burnIn + length), kept);
    if (chains.done === cap) return finished();
    // While the last look's laggards still lag, the others need no look.
    let summaries = unsettled.map(summaryOf);
    if (summaries.every((summary) => shortfallOf(summary) < 1)) summaries = (unsettled = quantities).map(summaryOf);
    const shortfalls = summaries.map(shortfallOf);
    const worst = shortfalls.reduce((a, b) => Math.max(a, b), 0);
    unsettled = unsettled.filter((_, q) => shortfalls[q] >= 1);

    if (worst < 1) {
      const enough = chains.tuning.slides.some(isBent) ? affordable(posterior.eStep, FOR_LONG_TAILS) / count : 0;
      if (length >= enough) return finished(summaries);
      length = Math.ceil(enough);
    } else if (worst > WORTH_RETUNING && retunings && chains.done < cap / 4) {
      retunings--;
      chains.retune(kept);
      chains.burn((burnIn = chains.done + READJUSTING));
      kept = new Kept(count);
      length *= 2;
    } else length = within(length * worst, 1.2 * length, 1.6 * length);
  }
}

/** The first iterations find the posterior's bulk, and the last adapt the steps. A long burn-in is tuned in stages. */
function burnInChains(chains: Chains, burnIn: number): void {
  const tunings = [Math.floor(0.85 * burnIn)];
  while (tunings[0] > 2 * USUAL_BURN_IN) tunings.unshift(Math.floor(tunings[0] / 3));
  chains.burn(Math.floor(0.2 * tunings[0]));
  for (const iteration of tunings) chains.retune(chains.burn(iteration));
  chains.burn(burnIn);
}
