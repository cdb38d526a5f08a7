import type { Envelope } from './envelope.js';

/** A long vector of which few entries are set at a time. */
export class SparseVector {
  private readonly entries: Float64Array;
  private readonly isSet: Uint8Array;
  private readonly indices: Int32Array;
  private count = 0;

  constructor(length: number) {
    this.entries = new Float64Array(length);
    this.isSet = new Uint8Array(length);
    this.indices = new Int32Array(length);
  }

  private addAt(index: number, amount: number): void {
    if (!this.isSet[index]) this.indices[this.count++] = index;
    this.isSet[index] = 1;
    this.entries[index] += amount;
  }

  /** `pairs` is [index, entry, index, entry…]. */
  addPairs(weight: number, pairs?: readonly number[]): void {
    if (pairs) for (let k = 0; k < pairs.length; k += 2) this.addAt(pairs[k], weight * pairs[k + 1]);
  }

  add(weight: number, { indices, entries, count }: SparseVector): void {
    for (let k = 0; k < count; k++) this.addAt(indices[k], weight * entries[indices[k]]);
  }

  pairs(): number[] {
    const pairs: number[] = [];
    for (let k = 0; k < this.count; k++) pairs.push(this.indices[k], this.entries[this.indices[k]]);
    return pairs;
  }

  /** Entries mostly come in order, so a short list is sorted by insertion. */
  private sort(): void {
    const { indices, count } = this;
    if (count > 64) indices.subarray(0, count).sort();
    else
      for (let k = 1; k < count; k++) {
        const index = indices[k];
        let place = k;
        for (; place && indices[place - 1] > index; place--) indices[place] = indices[place - 1];
        indices[place] = index;
      }
  }

  /** Adds `weight` × its outer product to the entries within the matrix's envelope, and becomes zero. */
  spendOn({ first, rows, data }: Envelope, weight: number): void {
    const { entries, indices, isSet, count } = this;
    this.sort();
    for (let k = count - 1; k >= 0; k--) {
      const i = indices[k];
      const scaled = weight * entries[i];
      for (let l = k, row = rows[i], from = first[i]; l >= 0 && indices[l] >= from; l--)
        data[row + indices[l]] += scaled * entries[indices[l]];
      entries[i] = isSet[i] = 0;
    }
    this.count = 0;
  }
}
