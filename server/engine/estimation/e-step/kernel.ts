import type { Classes } from '../../models/model.js';
import type { Kernel } from '../../numeric/threads.js';
import type { Matrix } from '../../responses/coded.js';
import { chunkOf, type Chunk } from './chunk.js';
import { classifier, type Columns } from './classify.js';
import type { Plan } from './plan.js';
import { Posterior } from './posterior.js';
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

/** Smaller shares count for their class, but are not worth carrying to every item. */
const FAINT = 1e-6;

class Pass {
  private readonly posterior: Posterior;
  private readonly factors: number;
  private readonly groupOf: Uint16Array;
  /** The posterior mass on each entry of the arena, and on each class. */
  private masses = new Float64Array(0);
  private readonly classMasses: Float64Array;
  private readonly logLikelihood = new Float64Array(1);
  private classify: ReturnType<typeof classifier> | undefined = undefined;

  constructor(private readonly setup: Setup) {
    const { plan } = setup;
    this.posterior = new Posterior(plan);
    this.factors = plan.factors.length;
    this.groupOf = plan.groupOf;
    this.classMasses = new Float64Array(plan.classes);
  }

  run({ index, chunk: known, terms, among, listing, into }: Task): Output {
    const { plan, evidence, classes, attributes } = this.setup;
    const chunk = known ?? chunkOf(plan, evidence, index);
    this.posterior.load(chunk, terms, among?.needed);
    if (this.masses.length < chunk.size) this.masses = new Float64Array(this.posterior.arena.length);
    if (among) {
      this.revisit(among);
      return this.collect(chunk);
    }
    const lister = listing && new Lister(chunk.rows.length, listing);
    if (into) this.classify ??= classifier(classes, attributes);
    for (let r = 0; r < chunk.rows.length; r++) {
      this.posterior.ofRow(r);
      this.add(1);
      if (into) this.classify!(this.posterior, chunk.rows[r], into);
      else lister?.add(r, this.posterior);
    }
    const output: Output = { ...this.collect(chunk), chunk: known ? undefined : chunk };
    const shortlist = lister?.finish();
    if (!shortlist) return output;
    this.revisit(shortlist);
    if (chunk.mixtures.length) shortlist.needed = nonZero(this.masses, chunk.size);
    return { ...output, listed: { ...this.collect(chunk), shortlist } };
  }

  private revisit({ rows, classes, masses }: Shortlist): void {
    for (let k = 0, from = 0; k < masses.length; from = rows[2 * k++ + 1]) {
      this.posterior.among(rows[2 * k], classes, from, rows[2 * k + 1]);
      this.add(masses[k]);
    }
  }

  /** Adds `weight` × the present row, and drops its faint classes. */
  private add(weight: number): void {
    const { posterior, factors, groupOf, masses, classMasses } = this;
    const { classes, shares, places } = posterior;
    this.logLikelihood[0] += weight * posterior.logLikelihood;
    for (let k = 0; k < posterior.count; k++) classMasses[classes[k]] += weight * shares[k];
    posterior.keepAbove(posterior.count, FAINT);
    for (let k = 0; k < posterior.count; k++) {
      const mass = weight * shares[k];
      let f = 0;
      let g = Math.imul(classes[k], factors);
      for (; f + 3 < factors; f += 4, g = (g + 4) | 0) {
        masses[(places[f] + groupOf[g]) | 0] += mass;
        masses[(places[f + 1] + groupOf[(g + 1) | 0]) | 0] += mass;
        masses[(places[f + 2] + groupOf[(g + 2) | 0]) | 0] += mass;
        masses[(places[f + 3] + groupOf[(g + 3) | 0]) | 0] += mass;
      }
      for (; f < factors; f++) masses[(places[f] + groupOf[g++]) | 0] += mass;
    }
  }

  /** What has been added, leaving nothing behind. */
  private collect(chunk: Chunk): Sums {
    const { plan } = this.setup;
    const sums = { logLikelihood: this.logLikelihood[0], counts: new Float64Array(plan.terms) };
    foldTables(plan, chunk, this.posterior.arena, this.masses, sums.counts);
    sums.counts.set(this.classMasses, plan.terms - plan.classes);
    this.masses.fill(0, 0, chunk.size);
    this.classMasses.fill(0);
    this.logLikelihood[0] = 0;
    return sums;
  }
}

function nonZero(masses: Float64Array, size: number): Uint8Array {
  const marks = new Uint8Array(new SharedArrayBuffer(size));
  for (let entry = 0; entry < size; entry++) marks[entry] = +(masses[entry] > 0);
  return marks;
}

export const eStepKernel: Kernel<Setup, Task, Output> = {
  name: 'e-step',
  create(setup) {
    const pass = new Pass(setup);
    return (task) => pass.run(task);
  },
};
