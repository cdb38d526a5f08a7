import type { LogitRow, Model } from '../../models/model.js';

/**
 * The logit rows as a likelihood of the values given counts. Outcomes with one design are merged, and then equal rows,
 * so that all the groups and wrong options of a slip item cost one exponential.
 */
export class Regression {
  /** For each row: its outcomes are `at` onward in `counts`. */
  readonly rows: LogitRow[] = [];
  private readonly counts: Float64Array;
  private readonly totals: Float64Array;
  /** For each cell of a logit row: the cell, and its merged outcome. */
  private readonly links: Int32Array;
  private readonly rowsByValue: number[][];
  private readonly logits: Float64Array;

  constructor(model: Model) {
    const links: number[] = [];
    this.rowsByValue = Array.from(model.start, () => []);
    let outcomes = 0;
    for (const block of model.blocks) {
      if (block.kind !== 'logit') continue;
      const known = new Map<string, LogitRow>();
      for (const row of block.rows) {
        const { merged, places } = mergeOutcomes(row, outcomes);
        const key = [merged.columns, merged.design, merged.offsets].join(';');
        if (!known.has(key)) {
          known.set(key, merged);
          for (const column of merged.columns) this.rowsByValue[column].push(this.rows.length);
          this.rows.push(merged);
          outcomes += merged.offsets.length;
        }
        places.forEach((place, h) => links.push(row.at + h, known.get(key)!.at + place));
      }
    }
    this.links = new Int32Array(links);
    this.counts = new Float64Array(outcomes);
    this.totals = new Float64Array(this.rows.length);
    this.logits = new Float64Array(this.rows.reduce((most, row) => Math.max(most, row.offsets.length), 0));
  }

  /** The rows that depend on any of these places in the state. */
  rowsOf(indices: Iterable<number>): Int32Array {
    return Int32Array.from(new Set([...indices].flatMap((index) => this.rowsByValue[index] ?? [])));
  }

  load(byCell: Float64Array): void {
    const { counts, links, rows, totals } = this;
    counts.fill(0);
    for (let k = 0; k < links.length; k += 2) counts[links[k + 1]] += byCell[links[k]];
    for (let r = 0; r < rows.length; r++) {
      let total = 0;
      for (let h = 0; h < rows[r].offsets.length; h++) total += counts[rows[r].at + h];
      totals[r] = total;
    }
  }

  logLikelihood(row: number, values: Float64Array): number {
    if (!this.totals[row]) return 0;
    const { counts, logits } = this;
    const { at, offsets, columns, design } = this.rows[row];
    let largest = -Infinity;
    let sum = 0;
    for (let h = 0, d = 0; h < offsets.length; h++) {
      let logit = offsets[h];
      for (let k = 0; k < columns.length; k++) logit += design[d++] * values[columns[k]];
      sum += counts[at + h] * (logits[h] = logit);
      if (logit > largest) largest = logit;
    }
    let total = 0;
    for (let h = 0; h < offsets.length; h++) total += logits[h] === largest ? 1 : Math.exp(logits[h] - largest);
    return sum - this.totals[row] * (largest + Math.log(total));
  }
}

function mergeOutcomes({ offsets, columns, design }: LogitRow, at: number): { merged: LogitRow; places: number[] } {
  const designOf = (h: number): Float64Array => design.subarray(h * columns.length, (h + 1) * columns.length);
  const keys = Array.from(offsets, (_, h) => designOf(h).join());
  const placeOf = new Map([...new Set(keys)].sort().map((key, place) => [key, place]));
  const places = keys.map((key) => placeOf.get(key)!);
  const odds = new Float64Array(placeOf.size);
  const kept = new Float64Array(placeOf.size * columns.length);
  places.forEach((place, h) => {
    odds[place] += Math.exp(offsets[h]);
    kept.set(designOf(h), place * columns.length);
  });
  return { merged: { at, offsets: odds.map(Math.log), columns, design: kept }, places };
}
