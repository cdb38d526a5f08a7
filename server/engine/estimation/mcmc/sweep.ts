// The update of a state given complete counts, at a cost that does not depend on the number of examinees.
import { randomGamma } from 'd3-random';
import type { Random } from '../../numeric/random.js';
import { logCollapsed, type Family } from './families.js';
import type { Pool } from './pools.js';
import type { JointPrior } from './prior.js';
import type { Regression } from './regression.js';
import { advanceAlong, type Line, type Walk } from './walk.js';

interface Move {
  indices: Int32Array;
  rows: Int32Array;
  /** Changes `indices`, and returns the log of the Jacobian. */
  take(state: Float64Array, step: number): number;
  /** All of the density that the move changes, but for the rows' likelihood. */
  logDensity(state: Float64Array): number;
}

/** A first guess at a hyperparameter's standard deviation. */
const HYPER_SD = 0.2;
/** A share's log stays finite. */
export const LEAST_SHARE = 1e-300;

export class Sweep {
  readonly moves: Move[];
  /** How many of the moves are made in every pass. Those of the families follow, once. */
  private readonly repeated: number;
  private readonly saved: Float64Array;
  /** By row: its log-likelihood now, and under the move being weighed. */
  private readonly current: Float64Array;
  private readonly proposed: Float64Array;
  private counts: Float64Array = new Float64Array(0);

  /** The moves along `lines` are made `passes` times. */
  constructor(
    private readonly prior: JointPrior,
    private readonly regression: Regression,
    lines: Line[],
    private readonly passes: number,
  ) {
    this.moves = [
      ...lines.map((line) => this.along(line, (state) => logMembers(prior, line.indices, state))),
      ...prior.pools.flatMap((pool) => this.movesOfPool(pool)),
      ...prior.families.flatMap((family) => this.movesOfFamily(family)),
    ];
    this.saved = new Float64Array(this.moves.reduce((most, move) => Math.max(most, move.indices.length), 0));
    this.current = new Float64Array(regression.rows.length);
    this.proposed = this.current.slice();
    this.repeated = this.moves.length - prior.families.reduce((sum, family) => sum + family.hypers.length, 0);
  }

  /** Forward or backward by lot, which makes the whole reversible: the caller may refuse it as one proposal. */
  update(state: Float64Array, counts: Float64Array, walk: Walk): void {
    const { regression, current, moves } = this;
    regression.load((this.counts = counts));
    for (let row = 0; row < current.length; row++) current[row] = regression.logLikelihood(row, state);
    const backward = walk.random() < 0.5;
    for (let pass = 0; pass < this.passes; pass++) this.run(0, this.repeated, backward, state, walk);
    this.run(this.repeated, moves.length, backward, state, walk);
    for (const family of this.prior.families) drawShares(family, state, counts, walk.random);
  }

  private run(from: number, to: number, backward: boolean, state: Float64Array, walk: Walk): void {
    const { regression, current, proposed, saved, moves } = this;
    let last: Move | undefined;
    let density = 0;
    for (let n = from; n < to; n++) {
      const m = backward ? from + to - 1 - n : n;
      const move = moves[m];
      const { indices, rows } = move;
      if (move.logDensity !== last?.logDensity) density = move.logDensity(state);
      last = move;
      for (let k = 0; k < indices.length; k++) saved[k] = state[indices[k]];
      let logRatio = move.take(state, walk.step(m));
      const reached = move.logDensity(state);
      logRatio += reached - density;
      if (reached > -Infinity)
        for (let k = 0; k < rows.length; k++)
          logRatio += (proposed[k] = regression.logLikelihood(rows[k], state)) - current[rows[k]];
      if (walk.accepts(m, logRatio)) {
        density = reached;
        for (let k = 0; k < rows.length; k++) current[rows[k]] = proposed[k];
      } else for (let k = 0; k < indices.length; k++) state[indices[k]] = saved[k];
    }
  }

  private along(line: Line, logDensity: Move['logDensity']): Move {
    function take(state: Float64Array, step: number): number {
      advanceAlong(line, state, step);
      return 0;
    }
    return { indices: line.indices, rows: this.regression.rowsOf(line.indices), take, logDensity };
  }

  private together(indices: number[], logDensity: Move['logDensity']): Move {
    const deltas = new Float64Array(indices.length).fill(HYPER_SD);
    return this.along({ indices: new Int32Array(indices), deltas }, logDensity);
  }

  /** Each hyperparameter moves alone, which suits strong data, and with its members, which suits weak data. */
  private movesOfPool(pool: Pool): Move[] {
    const { members, mean, spread, logDensity } = pool;
    if (spread === undefined) return [];
    function stretch(state: Float64Array, step: number): number {
      const growth = Math.expm1(step * HYPER_SD);
      for (const member of members) state[member] += growth * (state[member] - pool.centre(state, member));
      state[spread!] += step * HYPER_SD;
      return members.length * step * HYPER_SD;
    }
    return [
      ...(mean === undefined ? [] : [this.together([mean], logDensity), this.together([mean, ...members], logDensity)]),
      this.together([spread], logDensity),
      { ...this.together([spread, ...members], logDensity), take: stretch },
    ];
  }

  private movesOfFamily(family: Family): Move[] {
    const logDensity: Move['logDensity'] = (state) => logCollapsed(family, state, this.counts);
    return family.hypers.map(({ index }) => this.together([index], logDensity));
  }
}

function logMembers({ poolOf }: JointPrior, members: Int32Array, state: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < members.length; k++) sum += poolOf[members[k]]!.logMember(state, members[k]);
  return sum;
}

function drawShares(family: Family, state: Float64Array, counts: Float64Array, random: Random): void {
  const gamma = randomGamma.source(random);
  const concentrations = family.concentrations(state);
  for (const { from, size, at } of family.blocks) {
    let total = 0;
    for (let i = 0; i < size; i++) total += state[from + i] = gamma(concentrations[from + i] + counts[at + i])();
    for (let i = from; i < from + size; i++) state[i] = Math.max(LEAST_SHARE, state[i] / total);
  }
}
