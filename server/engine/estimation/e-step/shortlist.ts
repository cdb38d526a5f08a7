import type { Posterior } from './posterior.js';

/** The classes worth revisiting in each row of a chunk. In shared memory. */
export interface Shortlist {
  /** For each row that has some: [its place in the chunk, the end of its classes]. */
  rows: Int32Array;
  classes: Uint16Array;
  /** The share that they had between them. */
  masses: Float64Array;
  /** The entries of the testlets' tables that they read. */
  needed?: Int32Array;
}

export interface Listing {
  /** The least share of a listed class. */
  least: number;
  /** The fewest classes for which a row is listed, and the most that rows may have on average. */
  fewest: number;
  most: number;
}

export class Lister {
  private readonly rows: Int32Array;
  private readonly classes: Uint16Array;
  private readonly masses: Float64Array;
  private listed = 0;
  private end = 0;
  private overflowed = false;

  constructor(
    rows: number,
    private readonly listing: Listing,
  ) {
    this.rows = new Int32Array(2 * rows);
    this.classes = new Uint16Array(Math.ceil(rows * listing.most) + 1);
    this.masses = new Float64Array(rows);
  }

  add(r: number, { classes, shares, count }: Posterior): void {
    const {
      classes: kept,
      listing: { least, fewest },
    } = this;
    let { end } = this;
    let mass = 0;
    for (let k = 0; k < count && end < kept.length; k++)
      if (shares[k] > least) {
        kept[end++] = classes[k];
        mass += shares[k];
      }
    this.overflowed ||= end === kept.length;
    if (this.overflowed || end - this.end < fewest) return;
    this.rows[2 * this.listed] = r;
    this.rows[2 * this.listed + 1] = this.end = end;
    this.masses[this.listed++] = mass;
  }

  finish(): Shortlist | undefined {
    if (this.overflowed) return undefined;
    const { listed, end } = this;
    const memory = new SharedArrayBuffer(16 * listed + 2 * end);
    const masses = new Float64Array(memory, 0, listed);
    const rows = new Int32Array(memory, 8 * listed, 2 * listed);
    const classes = new Uint16Array(memory, 16 * listed, end);
    masses.set(this.masses.subarray(0, listed));
    rows.set(this.rows.subarray(0, 2 * listed));
    classes.set(this.classes.subarray(0, end));
    return { rows, classes, masses };
  }
}
