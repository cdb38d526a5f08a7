import { detached } from '../table.js';

/** No row gave this student a value. */
export const UNSET = 0;
const EMPTY = 1;
/** Stands for every value past the most that a column may have. */
export const OVERFLOW = 255;

/** A column's cells, a byte each. What the few distinct values mean is settled once they have all been seen. */
export class Tokens {
  readonly values = ['', ''];
  /** The row where each value first stood. */
  readonly lines = [0, 0];
  /** A token for each student. */
  cells = new Uint8Array(64);
  private readonly short = new Uint8Array(128);
  private readonly known = new Map([['', EMPTY]]);

  reserve(students: number): void {
    if (students <= this.cells.length) return;
    const cells = new Uint8Array(Math.max(students, 4 * this.cells.length));
    cells.set(this.cells);
    this.cells = cells;
  }

  /** The tokens of some entries, which ascend. */
  cellsOf(entries: Int32Array): Uint8Array {
    const { cells } = this;
    if (entries.at(-1)! - entries[0] === entries.length - 1)
      return cells.subarray(entries[0], entries[0] + entries.length);
    const some = new Uint8Array(entries.length);
    for (let at = 0; at < some.length; at++) some[at] = cells[entries[at]];
    return some;
  }

  tokenOf(cell: string, line: number): number {
    if (cell.length === 1) {
      const token = this.short[cell.charCodeAt(0)];
      if (token) return token;
    } else if (this.values.length < 12) {
      // Comparing with a few texts is quicker than hashing a new string.
      for (let token = EMPTY; token < this.values.length; token++) if (this.values[token] === cell) return token;
    }
    return this.known.get(cell) ?? this.add(cell, line);
  }

  private add(cell: string, line: number): number {
    // A large file can hold more kinds of double mark than there are tokens.
    if (this.values.length > 200 && /^[A-Z](?:,? ?[A-Z]){1,5}$/.test(cell)) return this.tokenOf('*', line);
    if (this.values.length > OVERFLOW) return OVERFLOW;
    const value = detached(cell);
    const token = this.values.push(value) - 1;
    this.lines.push(line);
    this.known.set(value, token);
    if (value.length === 1) this.short[value.charCodeAt(0)] = token;
    return token;
  }
}

export function countsOf(cells: Uint8Array): Int32Array {
  // Four tallies, since adding to the one just added to makes the processor wait.
  const counts = new Int32Array(4 * 256);
  const words = new DataView(cells.buffer, cells.byteOffset);
  let at = 0;
  for (const whole = cells.length & ~3; at < whole; at += 4) {
    const word = words.getInt32(at, true);
    counts[word & 255]++;
    counts[256 | ((word >> 8) & 255)]++;
    counts[512 | ((word >> 16) & 255)]++;
    counts[768 | (word >>> 24)]++;
  }
  for (; at < cells.length; at++) counts[cells[at]]++;
  for (let token = 256; token < counts.length; token++) counts[token & 255] += counts[token];
  return counts;
}
