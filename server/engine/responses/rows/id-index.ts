import type { Rows } from '../../analysis/result.js';

/** FNV-1a. */
function hashOf(id: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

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

/** The positions of each id that stands more than once. Empty ids are nobody's. */
export function repeatsIn(ids: Rows<string>): number[][] {
  // A bit for each hash fits in the cache, and clears most ids at once.
  const mask = 2 ** Math.min(26, Math.ceil(Math.log2(16 * ids.length + 8))) - 1;
  const [once, twice] = [new Uint8Array((mask >> 3) + 1), new Uint8Array((mask >> 3) + 1)];
  const hashes = new Int32Array(ids.length);
  for (let at = 0; at < ids.length; at++) hashes[at] = hashOf(ids.at(at)!) & mask;
  for (let at = 0; at < hashes.length; at++) {
    const bit = 1 << (hashes[at] & 7);
    (once[hashes[at] >> 3] & bit ? twice : once)[hashes[at] >> 3] |= bit;
  }
  const index = new IdIndex(ids);
  const repeats = new Map<number, number[]>();
  for (let at = 0; at < hashes.length; at++) {
    const id = twice[hashes[at] >> 3] & (1 << (hashes[at] & 7)) && ids.at(at);
    const first = id ? index.enter(id, at) : at;
    if (first !== at && !repeats.get(first)?.push(at)) repeats.set(first, [first, at]);
  }
  return [...repeats.values()];
}
