// The one sampler loop. An iteration draws every examinee's class from the E-step, with testlet effects summed out,
// tries the directions in which that alone would creep, and then updates the parameters given the classes.
import { cellsOf, LEAST_PROBABILITY } from '../../models/blocks.js';
import type { SimplexBlock } from '../../models/model.js';
import { randomStream, type Random } from '../../numeric/random.js';
import type { EStep } from '../e-step.js';
import { Completion, drawClass } from './completion.js';
import { holds, type Gain } from './orientation.js';
import type { JointPrior } from './prior.js';
import { Regression } from './regression.js';
import { slideBy, type Slide } from './slide.js';
import { Sweep } from './sweep.js';
import type { Tuning } from './tuning.js';
import { Walk } from './walk.js';

/** All that a chain carries from one leg to the next. */
export interface Position {
  state: Float64Array;
  /** For `Walk`: the sweep's moves, then the slides. */
  stretches: Float64Array;
}

/** Some iterations of one chain. */
export interface Leg extends Position {
  /** The keys of its random stream. */
  keys: number[];
  tuning: Tuning;
  /** The chain's iterations so far, and in this leg. */
  done: number;
  iterations: number;
  adapts: boolean;
}

export interface Travelled extends Position {
  /** For each iteration: the state, then the deviance given classes and testlet effects. */
  draws: Float64Array[];
}

/** A state with the E-step's findings there. */
interface Point {
  state: Float64Array;
  cells: Float64Array;
  /** By examinee; negative for someone who answered nothing. */
  classes: Int32Array;
  logLikelihood: number;
}

/** Chains start apart: each from the posterior of a thinned class, which is about twice as wide. */
const START_SHARE = 0.25;
const START_SWEEPS = 5;

export class Sampler {
  private readonly completion: Completion;
  private readonly regression: Regression;
  private readonly simplexes: SimplexBlock[];
  private readonly counts: Float64Array;
  private here: Point;
  private there: Point;
  private tuned?: { since: number; sweep: Sweep };

  constructor(
    private readonly eStep: EStep,
    private readonly prior: JointPrior,
    private readonly gains: Gain[],
  ) {
    const { model, evidence } = eStep;
    this.completion = new Completion(model, evidence);
    this.regression = new Regression(model);
    this.simplexes = model.blocks.filter((block) => block.kind === 'simplex');
    this.counts = new Float64Array(model.constants.length);
    [this.here, this.there] = [0, 1].map(() => ({
      state: prior.stateOf(model.start),
      cells: model.constants.slice(),
      classes: new Int32Array(evidence.examinees).fill(-1),
      logLikelihood: NaN,
    }));
  }

  travel({ state, stretches, keys, tuning, done, iterations, adapts }: Leg): Travelled {
    if (this.tuned?.since !== tuning.since)
      this.tuned = { since: tuning.since, sweep: new Sweep(this.prior, this.regression, tuning.lines, tuning.passes) };
    const { sweep } = this.tuned;
    const random = randomStream(...keys);
    const walk = new Walk(random, new Float64Array(sweep.moves.length + tuning.slides.length));
    // A new tuning has new slides.
    walk.stretches.set(done === tuning.since ? stretches.subarray(0, sweep.moves.length) : stretches);
    this.here.state.set(state);
    cellsOf(this.eStep.model, state, this.here.cells);
    if (!done) this.scatter(sweep, walk);

    const draws: Float64Array[] = [];
    for (let iteration = done; iteration < done + iterations; iteration++) {
      walk.gain = adapts ? 1.5 / Math.sqrt(4 + iteration - tuning.since) : 0;
      this.drawClasses(this.here, random);
      this.trySlides(tuning.slides, sweep.moves.length, walk);
      const draw = new Float64Array(state.length + 1);
      draw.set(this.here.state);
      draw[state.length] = this.tally(random);
      draws.push(draw);
      this.update(sweep, walk);
    }
    return { state: this.here.state.slice(), stretches: walk.stretches, draws };
  }

  private scatter(sweep: Sweep, walk: Walk): void {
    this.drawClasses(this.here, walk.random);
    this.tally(walk.random);
    this.counts.forEach((count, cell) => (this.counts[cell] = Math.floor(count * START_SHARE + walk.random())));
    for (let n = 0; n < START_SWEEPS; n++) this.update(sweep, walk);
  }

  private drawClasses(point: Point, random: Random): void {
    const { classes } = point;
    let logLikelihood = 0;
    this.eStep.visit(point.cells, (row, posterior) => {
      logLikelihood += posterior.logLikelihood;
      classes[row] = drawClass(random, posterior);
    });
    point.logLikelihood = logLikelihood;
  }

  /** Metropolis on the marginal posterior. Each try costs an E-step, which draws the classes that go with it. */
  private trySlides(slides: Slide[], firstMove: number, walk: Walk): void {
    let density: number | undefined;
    slides.forEach((slide, l) => {
      if (walk.random() >= slide.frequency) return;
      const { here, there } = this;
      density ??= this.prior.logDensity(here.state);
      const logJacobian = slideBy(slide, walk.turn(firstMove + l), this.simplexes, here.state, there.state);
      const reached = this.prior.logDensity(there.state);
      there.logLikelihood = -Infinity;
      if (Number.isFinite(reached) && this.isOriented(there)) this.drawClasses(there, walk.random);
      if (!walk.accepts(firstMove + l, logJacobian + reached + there.logLikelihood - density - here.logLikelihood))
        return;
      density = reached;
      [this.here, this.there] = [there, here];
    });
  }

  /** Fills the point's cells too. */
  private isOriented({ state, cells }: Point): boolean {
    cellsOf(this.eStep.model, state, cells);
    return this.gains.every((gain) => holds(gain, cells));
  }

  /** Counts the completed data, and returns their deviance. */
  private tally(random: Random): number {
    const { counts, completion } = this;
    const { rows, outcomes } = completion;
    const { classes, cells } = this.here;
    const { classesAt } = this.eStep.model;
    let logLikelihood = 0;
    counts.fill(0);
    for (let examinee = 0; examinee < classes.length; examinee++) {
      if (classes[examinee] < 0) continue;
      logLikelihood -= completion.draw(examinee, classes[examinee], cells, random);
      for (let j = 0; j < rows.length; j++) if (outcomes[j] >= 0) counts[rows[j] + outcomes[j]]++;
      counts[classesAt + classes[examinee]]++;
    }
    for (let cell = 0; cell < classesAt; cell++)
      if (counts[cell]) logLikelihood += counts[cell] * Math.log(Math.max(LEAST_PROBABILITY, cells[cell]));
    return -2 * logLikelihood;
  }

  private update(sweep: Sweep, walk: Walk): void {
    const { here, there } = this;
    there.state.set(here.state);
    sweep.update(there.state, this.counts, walk);
    if (this.isOriented(there)) [this.here, this.there] = [there, here];
  }
}
