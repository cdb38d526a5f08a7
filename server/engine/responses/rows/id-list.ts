import type { Rows } from '../../analysis/result.js';
import { detached } from '../table.js';

const PAGE_BITS = 11;
const PAGE = 1 << PAGE_BITS;

/** FNV-1a. */
export function hashOf(text: string, from = 0, to = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Ids packed into a few long strings. A million strings of their own would keep the garbage collector busy. */
export class IdList implements Rows<string> {
  length = 0;
  /** How many are empty. */
  nameless = 0;
  private readonly pages: { text: string; ends: Int32Array }[] = [];
  private readonly open: string[] = [];

  static of(ids: Iterable<string>): IdList {
    const list = new IdList();
    for (const id of ids) list.push(id);
    return list;
  }

  /** Gives the new id's position. */
  push(id: string): number {
    if (!id) this.nameless++;
    if (this.open.push(detached(id)) === PAGE) {
      const ends = new Int32Array(PAGE + 1);
      for (let at = 0; at < PAGE; at++) ends[at + 1] = ends[at] + this.open[at].length;
      this.pages.push({ text: this.open.join(''), ends });
      this.open.length = 0;
    }
    return this.length++;
  }

  at(position: number): string {
    const place = position & (PAGE - 1);
    if (position >> PAGE_BITS === this.pages.length) return this.open[place];
    const { text, ends } = this.pages[position >> PAGE_BITS];
    return text.slice(ends[place], ends[place + 1]);
  }

  hashes(): Int32Array {
    const hashes = new Int32Array(this.length);
    this.pages.forEach(({ text, ends }, page) => {
      for (let at = 0; at < PAGE; at++) hashes[page * PAGE + at] = hashOf(text, ends[at], ends[at + 1]);
    });
    this.open.forEach((id, at) => (hashes[this.pages.length * PAGE + at] = hashOf(id)));
    return hashes;
  }

  *[Symbol.iterator](): Iterator<string> {
    for (let position = 0; position < this.length; position++) yield this.at(position);
  }
}
