import { EStep } from '../estimation/e-step.js';
import { findMode } from '../estimation/mode.js';
import { cellsOf } from '../models/blocks.js';
import { buildModel } from '../models/build.js';
import type { Model } from '../models/model.js';
import { DEFAULT_SEED } from '../numeric/random.js';
import { quietly, type Threads } from '../numeric/threads.js';
import type { Test } from '../qmatrix/test.js';
import { NOT_KEY, type Matrix } from '../responses/coded.js';

/** The students who answered an item, and what their other answers say of their profiles. */
export interface Sample {
  answers: Uint8Array;
  /** What one student counts for. */
  weight: number;
  /** The profiles that anybody may have. */
  profiles: Int32Array;
  /** Where each student's entries end. An entry is an index into `profiles`, with its probability. */
  ends: Int32Array;
  entries: Int32Array;
  shares: Float32Array;
  /** Profile × category: the weighted answers, shared out by those probabilities. */
  table: Float64Array;
}

/**
 * No model is exactly true, and a large cohort would make every small misfit certain. So more students than this
 * sharpen the counts but add no weight: a fault must be large enough for this many to show it.
 */
const FULL_WEIGHT = 1_500;
/** A class this much less probable than a student's best stays unlikely even with one item taken out. */
const NEGLIGIBLE = 2e-4;
const MOST_CLASSES = 100;
/** Keeps a quotient within single precision. */
const LEAST_SHARE = 1e-20;
/** Profiles that the test cannot tell apart are represented by this many, in turn. */
const MOST_MEMBERS = 8;

/** A fit of the test as now coded, from which any one item can be taken out. */
export class Beliefs {
  private readonly model: Model;
  private readonly cells: Float64Array;
  private readonly rows: number[] = [];
  private readonly ends: number[] = [];
  private readonly entries: Int32Array;
  private readonly shares: Float32Array;
  private readonly profiles: Int32Array;

  constructor(
    test: Test,
    private readonly matrix: Matrix,
    threads: Threads,
    exact: boolean,
  ) {
    this.model = buildModel(test, { method: exact ? 'mc-s-dina2' : 'mc-dina', profiles: 'free' });
    const eStep = new EStep(this.model, matrix, threads);
    const { values } = findMode(eStep, { estimator: 'map', seed: DEFAULT_SEED }, quietly);
    eStep.close();
    this.cells = cellsOf(this.model, values);

    const members = Array.from(this.model.classes.sizes, (): number[] => []);
    this.model.classes.profiles.forEach((profile, p) => members[this.model.classes.classOf[p]].push(profile));
    const places = new Map<number, number>();
    const [entries, shares]: number[][] = [[], []];
    eStep.visit(this.cells, (row, posterior) => {
      const own = posterior.shares.subarray(0, posterior.count);
      const sorted = own.length > MOST_CLASSES ? own.toSorted() : undefined;
      const least = Math.max(NEGLIGIBLE * own.reduce((a, b) => Math.max(a, b)), sorted?.at(-MOST_CLASSES) ?? 0);
      own.forEach((share, e) => {
        if (share < least) return;
        const alike = members[posterior.classes[e]];
        const taken = Math.min(alike.length, MOST_MEMBERS);
        for (let m = 0; m < taken; m++) {
          const profile = alike[(row + Math.floor((m * alike.length) / taken)) % alike.length];
          if (!places.has(profile)) places.set(profile, places.size);
          entries.push(places.get(profile)!);
          shares.push(share / taken);
        }
      });
      this.rows.push(row);
      this.ends.push(entries.length);
    });
    this.entries = Int32Array.from(entries);
    this.shares = Float32Array.from(shares);
    this.profiles = Int32Array.from(places.keys());
  }

  /** Judged by posteriors that include it, an item would always seem to agree with its own coding. */
  without(j: number): Sample {
    const { profiles, rows, cells, matrix } = this;
    const { width, at, groupOf } = this.model.items[j];
    const from = profiles.map((profile) => at + groupOf(profile) * width);
    const answered = [...rows.keys()].filter((r) => matrix.codes[rows[r] * matrix.items + j] < NOT_KEY);
    const sample: Sample = {
      answers: Uint8Array.from(answered, (r) => matrix.codes[rows[r] * matrix.items + j]),
      weight: Math.min(1, FULL_WEIGHT / answered.length),
      profiles,
      ends: new Int32Array(answered.length),
      entries: new Int32Array(this.entries.length),
      shares: new Float32Array(this.entries.length),
      table: new Float64Array(profiles.length * width),
    };
    const { answers, ends, entries, shares, table, weight } = sample;
    let end = 0;
    for (let i = 0; i < answers.length; i++) {
      const start = end;
      let total = 0;
      for (let e = answered[i] ? this.ends[answered[i] - 1] : 0, last = this.ends[answered[i]]; e < last; e++, end++) {
        entries[end] = this.entries[e];
        total += shares[end] = this.shares[e] / Math.max(LEAST_SHARE, cells[from[entries[end]] + answers[i]]);
      }
      for (let e = start; e < end; e++) table[entries[e] * width + answers[i]] += weight * (shares[e] /= total);
      ends[i] = end;
    }
    return sample;
  }
}
