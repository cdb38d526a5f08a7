import type { Classes } from '../../models/model.js';
import type { Kernel } from '../../numeric/threads.js';
import type { Matrix } from '../../responses/coded.js';
import { chunkOf, share, type Chunk } from './chunk.js';
import { classifier, type Columns } from './classify.js';
import type { Plan } from './plan.js';
import { Posterior } from './posterior.js';
import { foldTables } from './tables.js';

export interface Setup {
  plan: Plan;
  evidence: Matrix;
  classes: Classes;
  attributes: number;
}

/** The classes worth revisiting in each row that has several. */
export interface Shortlist {
  /** For each such row: [its place in the chunk, the end of its classes]. */
  rows: Int32Array;
  classes: Uint16Array;
  /** The share that they had between them. */
  masses: Float64Array;
  /** The entries of the testlets' tables that they read. */
  needed?: Uint8Array;
}

export interface Task {
  index: number;
  /** Made by the first task on it. */
  chunk?: Chunk;
  terms: Float64Array;
  /** Go over this shortlist alone. */
  among?: Shortlist;
  /** Draw up a shortlist of the classes with at least this share, unless there are more than `most` a row. */
  list?: { least: number; most: number };
  /** Write each row's classification here. */
  into?: Columns;
}

export interface Output {
  chunk?: Chunk;
  logLikelihood: number;
  /** By term. With a new shortlist, of what it leaves out. */
  counts: Float64Array;
  listed?: { shortlist: Shortlist; counts: Float64Array };
}

/** Smaller shares count for their class, but are not worth carrying to every item. */
const FAINT = 1e-7;

class Pass {
  readonly posterior: Posterior;
  private readonly factors: number;
  private readonly groupOf: Uint16Array;
  private readonly classesAt: number;
  private readonly spare: Float64Array[] = [];

  constructor(private readonly setup: Setup) {
    const { plan } = setup;
    this.posterior = new Posterior(plan);
    this.factors = plan.factors.length;
    this.groupOf = plan.groupOf;
    this.classesAt = plan.terms - plan.classes;
  }

  run({ index, chunk: known, terms, among, list, into }: Task): Output {
    const chunk = known ?? chunkOf(this.setup.plan, this.setup.evidence, index);
    this.posterior.load(chunk, terms, among?.needed);
    const output = among
      ? this.revisit(chunk, among)
      : list
        ? this.shortlist(chunk, list.least, list.most)
        : this.exact(chunk, into);
    return known ? output : { ...output, chunk };
  }

  private emptyMasses(which: number, { size }: Chunk): Float64Array {
    if (!(this.spare[which]?.length >= size)) this.spare[which] = new Float64Array(this.posterior.arena.length);
    return this.spare[which].fill(0, 0, size);
  }

  /** Adds `weight` × the row's shares from `least` up to but not including `limit`. */
  private add(
    slots: Int32Array,
    r: number,
    weight: number,
    least: number,
    limit: number,
    masses: Float64Array,
    counts: Float64Array,
  ): void {
    const { factors, groupOf, classesAt } = this;
    const { classes, shares, count } = this.posterior;
    for (let k = 0; k < count; k++) {
      if (shares[k] < least || shares[k] >= limit) continue;
      const mass = weight * shares[k];
      counts[classesAt + classes[k]] += mass;
      if (mass < FAINT) continue;
      for (let f = 0, slot = r * factors, group = classes[k] * factors; f < factors; f++)
        masses[slots[slot++] + groupOf[group++]] += mass;
    }
  }

  private folded(chunk: Chunk, masses: Float64Array, counts: Float64Array): Float64Array {
    foldTables(this.setup.plan, chunk, this.posterior.arena, masses, counts);
    return counts;
  }

  private exact(chunk: Chunk, into: Task['into']): Output {
    const { posterior } = this;
    const { rows, slots } = chunk;
    const masses = this.emptyMasses(0, chunk);
    const counts = new Float64Array(this.setup.plan.terms);
    const classify = into && (this.classify ??= classifier(this.setup.classes, this.setup.attributes));
    let logLikelihood = 0;
    for (let r = 0; r < rows.length; r++) {
      posterior.ofRow(r);
      logLikelihood += posterior.logLikelihood;
      this.add(slots, r, 1, 0, 2, masses, counts);
      classify?.(posterior, rows[r], into!);
    }
    return { logLikelihood, counts: this.folded(chunk, masses, counts) };
  }

  private classify?: ReturnType<typeof classifier>;

  private shortlist(chunk: Chunk, least: number, most: number): Output {
    const { posterior } = this;
    const { classes, shares } = posterior;
    const { rows, slots } = chunk;
    const [restMasses, listedMasses] = [this.emptyMasses(0, chunk), this.emptyMasses(1, chunk)];
    const [rest, counts] = [new Float64Array(this.setup.plan.terms), new Float64Array(this.setup.plan.terms)];
    const room = Math.ceil(rows.length * most);
    const listed = new Uint16Array(room + classes.length);
    const ends = new Int32Array(2 * rows.length);
    const masses = new Float64Array(rows.length);
    // A row with one likely class has nothing left to learn, unless it is its testlet effects.
    const fewest = chunk.mixtures.length ? 1 : 2;
    let logLikelihood = 0;
    let kept = 0;
    let end = 0;
    for (let r = 0; r < rows.length; r++) {
      posterior.ofRow(r);
      logLikelihood += posterior.logLikelihood;
      let next = end;
      let mass = 0;
      for (let k = 0; k < posterior.count && end <= room; k++)
        if (shares[k] >= least) {
          listed[next++] = classes[k];
          mass += shares[k];
        }
      const keep = next - end >= fewest;
      this.add(slots, r, 1, 0, keep ? least : 2, restMasses, rest);
      if (!keep) continue;
      this.add(slots, r, 1, least, 2, listedMasses, counts);
      ends[2 * kept] = r;
      ends[2 * kept + 1] = end = next;
      masses[kept++] = mass;
    }
    const shortlist: Shortlist = {
      rows: share(ends.subarray(0, 2 * kept)),
      classes: new Uint16Array(new SharedArrayBuffer(2 * end)),
      masses: new Float64Array(new SharedArrayBuffer(8 * kept)),
    };
    shortlist.classes.set(listed.subarray(0, end));
    shortlist.masses.set(masses.subarray(0, kept));
    if (chunk.mixtures.length) {
      shortlist.needed = new Uint8Array(new SharedArrayBuffer(chunk.size));
      for (let entry = 0; entry < chunk.size; entry++) if (listedMasses[entry]) shortlist.needed[entry] = 1;
    }
    this.folded(chunk, restMasses, rest);
    this.folded(chunk, listedMasses, counts);
    if (end <= room) return { logLikelihood, counts: rest, listed: { shortlist, counts } };
    return { logLikelihood, counts: rest.map((count, term) => count + counts[term]) };
  }

  private revisit(chunk: Chunk, { rows, classes, masses: weights }: Shortlist): Output {
    const { posterior } = this;
    const masses = this.emptyMasses(0, chunk);
    const counts = new Float64Array(this.setup.plan.terms);
    let logLikelihood = 0;
    for (let k = 0, from = 0; k < weights.length; from = rows[2 * k++ + 1]) {
      posterior.among(rows[2 * k], classes, from, rows[2 * k + 1]);
      logLikelihood += weights[k] * posterior.logLikelihood;
      this.add(chunk.slots, rows[2 * k], weights[k], 0, 2, masses, counts);
    }
    return { logLikelihood, counts: this.folded(chunk, masses, counts) };
  }
}

export const eStepKernel: Kernel<Setup, Task, Output> = {
  name: 'e-step',
  create(setup) {
    const pass = new Pass(setup);
    return (task) => pass.run(task);
  },
};
