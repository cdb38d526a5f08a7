import type { Classes } from '../../models/model.js';
import type { Kernel } from '../../numeric/threads.js';
import type { Matrix } from '../../responses/coded.js';
import { chunkOf, share, type Chunk } from './chunk.js';
import { classifier, type Columns } from './classify.js';
import { DensePosterior } from './dense.js';
import { JoinedPosterior } from './joined.js';
import { entriesWithMass } from './mixtures.js';
import type { Plan } from './plan.js';
import type { Posterior } from './posterior.js';
import { Lister, type Listing, type Shortlist } from './shortlist.js';
import { foldTables } from './tables.js';

export interface Setup {
  plan: Plan;
  evidence: Matrix;
  classes: Classes;
  attributes: number;
}

export interface Task {
  index: number;
  /** Made by the first task on it. */
  chunk?: Chunk;
  terms: Float64Array;
  /** Go over this shortlist alone. */
  among?: Shortlist;
  /** Draw up a shortlist too. */
  listing?: Listing;
  /** Write each row's classification here. */
  into?: Columns;
}

/** Counts are by term. */
export interface Sums {
  logLikelihood: number;
  counts: Float64Array;
}

export interface Output extends Sums {
  chunk?: Chunk;
  /** A new shortlist, and its part of the sums. */
  listed?: Sums & { shortlist: Shortlist };
}

export const posteriorOf = (plan: Plan): Posterior => new (plan.joins.length ? JoinedPosterior : DensePosterior)(plan);

class Pass {
  private readonly posterior: Posterior;
  /** The posterior mass on each entry of the arena. */
  private masses = new Float64Array(0);
  private classify: ReturnType<typeof classifier> | undefined = undefined;

  constructor(private readonly setup: Setup) {
    this.posterior = posteriorOf(setup.plan);
  }

  run({ index, chunk: known, terms, among, listing, into }: Task): Output {
    const { plan, evidence, classes, attributes } = this.setup;
    const { posterior } = this;
    const chunk = known ?? chunkOf(plan, evidence, index);
    posterior.load(chunk, terms, among?.needed);
    if (this.masses.length < chunk.size) this.masses = new Float64Array(posterior.arena.length);
    if (among) return this.collect(chunk, this.revisit(among), among.needed);

    const lister = listing && new Lister(chunk.rows.length, listing);
    const classify = into && (this.classify ??= classifier(classes, attributes));
    const see = classify
      ? (r: number) => classify(posterior, chunk.rows[r], into)
      : lister && ((r: number) => lister.add(r, posterior));
    const output: Output = {
      ...this.collect(chunk, this.visit(chunk.rows.length, see)),
      chunk: known ? undefined : chunk,
    };
    const shortlist = lister?.finish();
    if (!shortlist) return output;
    const logLikelihood = this.revisit(shortlist);
    shortlist.needed = share(entriesWithMass(plan, chunk, this.masses));
    return { ...output, listed: { ...this.collect(chunk, logLikelihood, shortlist.needed), shortlist } };
  }

  private visit(rows: number, see?: (r: number) => void): number {
    const { posterior, masses } = this;
    if (!see) return posterior.add(0, rows, masses);
    let logLikelihood = 0;
    for (let r = 0; r < rows; r++) {
      logLikelihood += posterior.add(r, r + 1, masses);
      see(r);
    }
    return logLikelihood;
  }

  private revisit({ rows, classes, masses }: Shortlist): number {
    const { posterior } = this;
    let logLikelihood = 0;
    for (let k = 0, from = 0; k < masses.length; from = rows[2 * k++ + 1]) {
      posterior.among(rows[2 * k], classes, from, rows[2 * k + 1], masses[k]);
      posterior.spread(this.masses);
      logLikelihood += masses[k] * posterior.logLikelihood;
    }
    return logLikelihood;
  }

  /** What has been added, leaving nothing behind. */
  private collect(chunk: Chunk, logLikelihood: number, entries?: Int32Array): Sums {
    const { plan } = this.setup;
    const { masses, posterior } = this;
    const counts = new Float64Array(plan.terms);
    foldTables(plan, chunk, posterior.arena, masses, entries ?? entriesWithMass(plan, chunk, masses), counts);
    counts.set(posterior.classCounts(masses), plan.terms - plan.classes);
    masses.fill(0, 0, chunk.size);
    return { logLikelihood, counts };
  }
}

export const eStepKernel: Kernel<Setup, Task, Output> = {
  name: 'e-step',
  create(setup) {
    const pass = new Pass(setup);
    return (task) => pass.run(task);
  },
};
