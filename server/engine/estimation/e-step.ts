// The one E-step. It sees only cells, and it alone deals with blanks, testlet effects and underflow.
import { LEAST_PROBABILITY } from '../models/blocks.js';
import type { Model } from '../models/model.js';
import { oneThread, type Session, type Threads } from '../numeric/threads.js';
import type { Matrix } from '../responses/coded.js';
import type { Classification } from './classification.js';
import { chunkOf, type Chunk } from './e-step/chunk.js';
import { emptyColumns } from './e-step/classify.js';
import { eStepKernel, posteriorOf, type Output, type Setup, type Sums, type Task } from './e-step/kernel.js';
import { planOf, type Plan } from './e-step/plan.js';
import type { Posterior } from './e-step/posterior.js';
import { countsByCell, writeTerms } from './e-step/terms.js';

export interface Expectation {
  logLikelihood: number;
  /** By cell. */
  counts: Float64Array;
}

/** An E-step, exact or not. */
export type Surface = (cells: Float64Array) => Expectation;

/** A row's posterior: `count` classes with their shares. The others have under 1e-9 each. It is reused for the next row. */
export type RowPosterior = Readonly<Pick<Posterior, 'classes' | 'shares' | 'count' | 'logLikelihood'>>;

const NEGLIGIBLE = 1e-10;
/** Classes on all shortlists together. */
const MOST_LISTED = 40_000_000;

export class EStep {
  private readonly plan: Plan;
  private readonly session: Session<Task, Output>;
  private readonly chunks: (Chunk | undefined)[];
  private readonly terms: Float64Array;
  private readonly setup: Setup;
  private posterior?: Posterior;

  /** Results do not depend on the threads: chunks depend on the job alone, and are added up in order. */
  constructor(
    readonly model: Model,
    readonly evidence: Matrix,
    threads: Threads = oneThread,
  ) {
    const { classes } = model;
    this.plan = planOf(model, evidence.examinees);
    const attributes = 32 - Math.clz32(classes.profiles[classes.profiles.length - 1]);
    this.chunks = Array.from({ length: this.plan.chunks }, () => undefined);
    this.terms = new Float64Array(new SharedArrayBuffer(8 * this.plan.terms));
    const { examinees, items, codes } = evidence;
    this.setup = { plan: this.plan, evidence: { examinees, items, codes }, classes, attributes };
    this.session = (this.isLarge ? threads : oneThread).open(eStepKernel, this.setup);
  }

  get isLarge(): boolean {
    return this.plan.chunks > 1;
  }

  /** Over a fair sample of at least `rows` rows; by default, over all. */
  expect(cells: Float64Array, rows = Infinity): Expectation {
    return this.total(
      cells,
      this.run(cells, rows, () => ({})),
    );
  }

  classify(cells: Float64Array): Expectation & { classification: Classification } {
    const into = emptyColumns(this.evidence.examinees, this.setup.attributes);
    return {
      ...this.total(
        cells,
        this.run(cells, Infinity, () => ({ into })),
      ),
      classification: into,
    };
  }

  /**
   * An exact E-step that notes each row's likely classes: those with a share of `least`, or less where classes
   * are many. Given exact counts, here or close by, `around` then makes a
   * cheap E-step that revisits only those classes and keeps the shares of the rest (Neal and Hinton 1998). Up to a
   * constant its log-likelihood is a lower bound that touches the true one. There is none when posteriors are diffuse.
   */
  shortlist(
    cells: Float64Array,
    least: number,
  ): Expectation & { around?: (cells: Float64Array, exact: Float64Array) => Surface } {
    const { classes } = this.plan;
    const listing = {
      least: least / Math.max(1, classes / 32) ** 0.7,
      // A row with one likely class has nothing left to learn, unless it is its testlet effects.
      fewest: this.model.testlets.length ? 1 : 2,
      most: Math.min(Math.max(8, classes / 2), 1000, MOST_LISTED / this.evidence.examinees),
    };
    const outputs = this.run(cells, Infinity, () => ({ listing }));
    const exact = this.total(cells, outputs);
    const listed = outputs.flatMap((output) => output.listed ?? []);
    if (listed.length < outputs.length) return exact;
    const shortlists = listed.map((entry) => entry.shortlist);
    const revisit: Surface = (at) =>
      this.total(
        at,
        this.run(at, Infinity, (index) => ({ among: shortlists[index] })),
      );
    const around = (at: Float64Array, counts: Float64Array): Surface => {
      const own = at === cells ? this.total(cells, listed) : revisit(at);
      return withKept(
        revisit,
        own.counts.map((count, cell) => Math.max(0, counts[cell] - count)),
      );
    };
    return { ...exact, around };
  }

  /** Each row that has an answer, in no set order, on this thread. */
  visit(cells: Float64Array, see: (row: number, posterior: RowPosterior) => void): void {
    const posterior = (this.posterior ??= posteriorOf(this.plan));
    writeTerms(this.model, cells, this.terms);
    for (let index = 0; index < this.plan.chunks; index++) {
      const chunk = (this.chunks[index] ??= chunkOf(this.plan, this.evidence, index));
      posterior.load(chunk, this.terms);
      for (let r = 0; r < chunk.rows.length; r++) {
        posterior.ofRow(r, NEGLIGIBLE);
        see(chunk.rows[r], posterior);
      }
    }
  }

  /** Frees the other threads. `visit` still works. */
  close(): void {
    this.session.close();
  }

  private chunksFor(rows: number): number {
    return Math.min(this.plan.chunks, Math.ceil((rows * this.plan.chunks) / this.evidence.examinees));
  }

  private run(cells: Float64Array, rows: number, extra: (index: number) => Partial<Task>): Output[] {
    const { terms } = this;
    writeTerms(this.model, cells, terms);
    const tasks = this.chunks
      .slice(0, this.chunksFor(rows))
      .map((chunk, index) => ({ index, chunk, terms, ...extra(index) }));
    const outputs = this.session.map(tasks);
    outputs.forEach((output, index) => (this.chunks[index] ??= output.chunk));
    return outputs;
  }

  private total(cells: Float64Array, parts: Sums[]): Expectation {
    const byTerm = new Float64Array(this.plan.terms);
    let logLikelihood = 0;
    for (const part of parts) {
      logLikelihood += part.logLikelihood;
      addTo(byTerm, part.counts);
    }
    return { logLikelihood, counts: countsByCell(this.model, cells, byTerm) };
  }
}

function withKept(surface: Surface, kept: Float64Array): Surface {
  return (cells) => {
    const { counts, logLikelihood } = surface(cells);
    let bound = 0;
    for (let cell = 0; cell < counts.length; cell++)
      bound += kept[cell] * Math.log(Math.max(LEAST_PROBABILITY, cells[cell]));
    addTo(counts, kept);
    return { logLikelihood: logLikelihood + bound, counts };
  };
}

function addTo(sums: Float64Array, numbers: Float64Array): void {
  for (let i = 0; i < sums.length; i++) sums[i] += numbers[i];
}
