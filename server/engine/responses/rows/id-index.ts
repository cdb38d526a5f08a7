import type { Rows } from '../../analysis/result.js';
import { hashOf, type IdList } from './id-list.js';

/** Finds earlier equals among millions of ids, in a fraction of a Map's time. */
export class IdIndex {
  /** Pairs of a hash and a position plus one. */
  private slots = new Int32Array(1024);
  private size = 0;

  constructor(private readonly ids: Rows<string>) {}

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
    while (slots[slot + 1] && !(slots[slot] === hash && ids.at(slots[slot + 1] - 1) === id))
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

/** A bit for each hash, set where two or more share it. The bits fit in the cache, and clear most ids at once. */
function sharedBits(hashes: Int32Array, mask: number): Uint8Array {
  // Each byte of "once" has its "twice" beside it.
  const bits = new Uint8Array(2 * ((mask >> 3) + 1));
  for (let at = 0; at < hashes.length; at++) {
    const place = ((hashes[at] & mask) >> 3) << 1;
    const bit = 1 << (hashes[at] & 7);
    bits[place + 1] |= bits[place] & bit;
    bits[place] |= bit;
  }
  return bits;
}

/** The positions of the hashes that stand more than once, and of a few others. */
function suspectsOf(hashes: Int32Array): number[] {
  const mask = 2 ** Math.min(26, Math.ceil(Math.log2(16 * hashes.length + 8))) - 1;
  const bits = sharedBits(hashes, mask);
  const suspects: number[] = [];
  for (let at = 0; at < hashes.length; at++)
    if (bits[(((hashes[at] & mask) >> 3) << 1) + 1] & (1 << (hashes[at] & 7))) suspects.push(at);
  return suspects;
}

/** The positions of each id that stands more than once. Empty ids are nobody's. */
export function repeatsIn(ids: IdList): number[][] {
  const hashes = ids.hashes();
  const first = suspectsOf(hashes);
  // Other bits of the same hashes clear nearly all who were suspected by chance.
  const second = suspectsOf(Int32Array.from(first.map((at) => (hashes[at] >>> 12) | (hashes[at] << 20))));
  const index = new IdIndex(ids);
  const repeats = new Map<number, number[]>();
  for (const at of second.map((place) => first[place])) {
    const id = ids.at(at);
    const earliest = id ? index.enter(id, at) : at;
    if (earliest !== at && !repeats.get(earliest)?.push(at)) repeats.set(earliest, [earliest, at]);
  }
  return [...repeats.values()];
}
