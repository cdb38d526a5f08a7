import { detached } from './table.js';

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
    const cells = new Uint8Array(Math.max(students, 2 * this.cells.length));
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
  const counts = new Int32Array(OVERFLOW + 1);
  for (let at = 0; at < cells.length; at++) counts[cells[at]]++;
  return counts;
}

/** FNV-1a. */
function hashOf(id: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Finds earlier equals among millions of ids, in a fraction of a Map's time. */
export class IdIndex {
  /** Pairs of a hash and a position plus one. */
  private slots: Int32Array;
  private size = 0;

  constructor(
    private readonly ids: readonly string[],
    expected = 512,
  ) {
    this.slots = new Int32Array(4 * 2 ** Math.ceil(Math.log2(expected + 1)));
  }

  /** Where the id was first entered, or -1. */
  find(id: string): number {
    return this.slots[this.slotOf(id, hashOf(id)) + 1] - 1;
  }

  /** Where the id was first entered. If it is new, it is entered as standing at `position`. */
  enter(id: string, position: number): number {
    const hash = hashOf(id);
    const slot = this.slotOf(id, hash);
    if (this.slots[slot + 1]) return this.slots[slot + 1] - 1;
    this.slots[slot] = hash;
    this.slots[slot + 1] = position + 1;
    if (4 * ++this.size > this.slots.length) this.grow();
    return position;
  }

  private slotOf(id: string, hash: number): number {
    const { slots, ids } = this;
    let slot = (hash << 1) & (slots.length - 1);
    while (slots[slot + 1] && !(slots[slot] === hash && ids[slots[slot + 1] - 1] === id))
      slot = (slot + 2) & (slots.length - 1);
    return slot;
  }

  private grow(): void {
    const [old, slots] = [this.slots, new Int32Array(2 * this.slots.length)];
    for (let from = 0; from < old.length; from += 2) {
      if (!old[from + 1]) continue;
      let slot = (old[from] << 1) & (slots.length - 1);
      while (slots[slot + 1]) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
