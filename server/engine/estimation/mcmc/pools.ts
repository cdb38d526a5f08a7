// Priors of the values in logit blocks. A chain's state is the model's values, then the hyperparameters.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { TESTLET_SD, type Model } from '../../models/model.js';

export const SLIP_LOGIT = 'slip-logit';

/** Adds a hyperparameter with a normal prior to the state, and returns its index and that prior's log density. */
export type AddHyper = (mean: number, sd: number) => Hyper;

export interface Hyper {
  index: number;
  logDensity(state: Float64Array): number;
}

/** The values that have one role, and their prior. */
export interface Pool {
  members: number[];
  /** Indices of the members' common departure from the start, and of the log of their standard deviation. */
  mean?: number;
  spread?: number;
  /** Where a member's prior peaks. */
  centre(state: Float64Array, member: number): number;
  /** About the prior's standard deviation. */
  scale(state: Float64Array): number;
  /** A member's log density, but for what the hyperparameters alone decide. */
  logMember(state: Float64Array, member: number): number;
  /** Of the members and the hyperparameters together. */
  logDensity: (state: Float64Array) => number;
}

const MEAN_SD = 1.5;
const USUAL_SPREAD = 0.7;
const USUAL_TESTLET_SD = 1;
const LOG_SPREAD_SD = 0.6;

/** Normal about the start plus a common departure, cut at 0 where a value may not be negative. */
export function hierarchicalPool(model: Model, role: string, members: number[], addHyper: AddHyper): Pool {
  const { start, lower } = model;
  // A testlet's standard deviation is half-normal, so that its variance can reach 0.
  const mean = role === TESTLET_SD ? undefined : addHyper(0, MEAN_SD);
  const spread = addHyper(Math.log(mean ? USUAL_SPREAD : USUAL_TESTLET_SD), LOG_SPREAD_SD);
  const centre = (state: Float64Array, member: number): number => (mean ? start[member] + state[mean.index] : 0);
  const scale = (state: Float64Array): number => Math.exp(state[spread.index]);
  const logNormal = (state: Float64Array, member: number, sd: number): number =>
    state[member] < lower[member] ? -Infinity : -0.5 * ((state[member] - centre(state, member)) / sd) ** 2;

  function logDensity(state: Float64Array): number {
    const sd = scale(state);
    let sum = spread.logDensity(state) + (mean?.logDensity(state) ?? 0) - members.length * state[spread.index];
    let [lastCentre, logUncut] = [NaN, 0];
    for (const member of members) {
      sum += logNormal(state, member, sd);
      if (lower[member] < 0) continue;
      if (centre(state, member) !== lastCentre) {
        lastCentre = centre(state, member);
        logUncut = Math.log(Math.max(Number.MIN_VALUE, normalCdf(lastCentre / sd, 0, 1)));
      }
      sum -= logUncut;
    }
    return sum;
  }
  const logMember: Pool['logMember'] = (state, member) => logNormal(state, member, scale(state));
  return { members, mean: mean?.index, spread: spread.index, centre, scale, logMember, logDensity };
}

interface Published {
  centre: number;
  scale: number;
  log(value: number): number;
}

const PUBLISHED: Record<string, Published> = {
  // Guo, Zhou and Li (2023): U(−10, 10), and InvGamma(1, 1) on the variance, here as a density of its root.
  [SLIP_LOGIT]: { centre: 0, scale: 6, log: (value) => (Math.abs(value) <= 10 ? 0 : -Infinity) },
  [TESTLET_SD]: { centre: 0.8, scale: 1, log: (sd) => (sd > 0 ? -3 * Math.log(sd) - 1 / (sd * sd) : -Infinity) },
};
// Liu and Jiang (2018).
const WIDE: Published = { centre: 0, scale: 20, log: (value) => -0.5 * (value / 20) ** 2 };

export function publishedPool({ lower }: Model, role: string, members: number[]): Pool {
  const prior = PUBLISHED[role] ?? WIDE;
  const logMember: Pool['logMember'] = (state, member) =>
    state[member] < lower[member] ? -Infinity : prior.log(state[member]);
  return {
    members,
    centre: () => prior.centre,
    scale: () => prior.scale,
    logMember,
    logDensity: (state) => members.reduce((sum, member) => sum + logMember(state, member), 0),
  };
}
