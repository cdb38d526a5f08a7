// Telling columns of answers from scores and keys by what they hold, since their headers may not say.
import type { Item } from '../../qmatrix/test.js';
import { filled, mostly, type Job } from '../job.js';
import type { Columns } from './layout.js';
import { lookupsOf } from '../coding/options.js';
import type { Reference } from './references.js';
import { numberOf } from '../spelling.js';
import { RIGHT_OR_WRONG, type Aspect } from '../vocabulary.js';

/** A column whose header refers to a question. */
export interface Candidate extends Reference {
  column: number;
}

/** Columns that stand or fall together: one item's, or a numbered run such as `Stu1`, `Stu2`… */
export type Run = readonly Candidate[];

const RANKS: Record<Aspect, number> = { answer: 4, plain: 3, unknown: 2, score: 1, key: 0, other: 0 };
const SAMPLE = 40;

export class Evidence {
  private readonly choices: boolean;

  constructor(
    private readonly job: Job,
    private readonly columns: Columns,
  ) {
    this.choices = job.test.items.some(({ kind }) => kind === 'choice');
  }

  private cellsOf(run: Run): (string | undefined)[][] {
    return run.slice(0, SAMPLE).map(({ column }) => this.columns.sample(column).slice(0, SAMPLE));
  }

  private valuesOf(run: Run): string[] {
    return filled(this.job, this.cellsOf(run).flat());
  }

  /** Whether they hold options. Empty columns might. */
  fits(run: Run, item?: Item): boolean {
    const values = this.valuesOf(run);
    if (!values.length) return RANKS[run[0].aspect] > RANKS.unknown;
    if (item?.kind === 'scored') {
      const { labels, numbers } = lookupsOf(item);
      return mostly(values, (value) => labels(value).length || numbers(value).length);
    }
    const scores = values.every((value) => RIGHT_OR_WRONG.test(value.toLowerCase()));
    return mostly(values, this.job.isAnswer) && !(scores && this.choices);
  }

  /** A header that says "answer", or nothing, is believed, so that odd values are named. Any other needs proof. */
  mayAnswer(run: Run, item?: Item): boolean {
    const [{ aspect }] = run;
    const scored = item ? item.kind === 'scored' : !this.choices;
    return (
      RANKS[aspect] > RANKS.unknown ||
      ((aspect === 'unknown' || (aspect === 'score' && scored)) && this.fits(run, item))
    );
  }

  /** The same for every student, as a key is. */
  isConstant(run: Run): boolean {
    return this.cellsOf(run).every((cells) => cells.length > 2 && new Set(cells).size === 1);
  }

  /**
   * The likeliest to hold the answers. Among those that hold letters or texts the headers' words do not decide,
   * since "Answer" is the student's in one export and the key in another.
   */
  likeliest(runs: readonly Run[], item?: Item): Run[] {
    if (runs.length < 2) return [...runs];
    const longest = Math.max(...runs.map(({ length }) => length));
    const scores = runs.map((run) => {
      const fits = this.fits(run, item);
      const worded = fits && this.valuesOf(run).some((value) => numberOf(value) === undefined);
      const rank = RANKS[run[0].aspect];
      const signs = [fits, 2 * run.length > longest, worded, !this.isConstant(run)];
      return signs.reduce((score, sign) => 2 * score + +sign, 0) * 8 + (worded ? Math.min(rank, RANKS.plain) : rank);
    });
    return runs.filter((_, index) => scores[index] === Math.max(...scores));
  }

  haveSameCells(runs: readonly Run[]): boolean {
    return new Set(runs.map((run) => JSON.stringify(this.cellsOf(run)))).size === 1;
  }
}
