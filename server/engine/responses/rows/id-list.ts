import type { Rows } from '../../analysis/result.js';
import { detached } from '../table.js';

const PAGE_BITS = 11;
const PAGE = 1 << PAGE_BITS;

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

  *[Symbol.iterator](): Iterator<string> {
    for (let position = 0; position < this.length; position++) yield this.at(position);
  }
}
