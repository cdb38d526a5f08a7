// The quick way through a large wide file. Most of a parser's time goes into making a string of every cell, so the
// plain rows of ordinary students go straight from text to tokens. Any other row is left to the parser.
import type { Layout } from '../layout/layout.js';
import type { Roster } from './roster.js';
import type { Skimmer } from '../table.js';
import type { Tokens } from './tokens.js';

const NEWLINE = 10;
const QUOTE = 34;
/** Stands for every character past ASCII. */
const OTHER = 127;
const MOST_SPELLINGS = 12;
const encoder = new TextEncoder();

/** A byte for each character, since bytes are read several times as fast. */
function bytesOf(text: string, bytes: Uint8Array): void {
  const { read, written } = encoder.encodeInto(text, bytes);
  if (read !== text.length || written !== read)
    for (let at = 0; at < text.length; at++) bytes[at] = Math.min(text.charCodeAt(at), OTHER);
}

/** A cell as the file writes it, with its quotes and the separator after it. */
interface Spelling {
  words: Int32Array;
  length: number;
  token: number;
}

class Cutter {
  /** Holds the cells that say who the row is. */
  readonly row: string[];
  /** A column of `height` tokens for each slot. */
  block = new Uint8Array();
  height = 0;
  private text = '';
  private bytes = new Uint8Array();
  private view = new DataView(this.bytes.buffer);
  private separator = 0;
  private readonly width: number;
  /** How many answers a string holds, or 0. */
  private readonly length: number;
  /** For each column: its slot (a string's first) or -1, whether its text is wanted, and where its run of answers ends. */
  private readonly slots: Int32Array;
  private readonly wanted: Uint8Array;
  private readonly ends: Int32Array;
  /** By slot, the token of each character that has been met alone. */
  private readonly short: Uint8Array;
  /** By slot, the first few longer values, which are compared without being made strings. */
  private readonly spellings: Spelling[][];

  constructor(
    { headers, roles, questions, strings = [] }: Layout,
    private readonly tokens: readonly Tokens[],
  ) {
    this.row = headers.map(() => '');
    this.length = strings.length && questions.length / strings.length;
    this.width = headers.length - this.length * strings.length;
    [this.slots, this.wanted, this.ends] = [
      new Int32Array(this.width).fill(-1),
      new Uint8Array(this.width),
      new Int32Array(this.width + 1),
    ];
    this.short = new Uint8Array(128 * tokens.length);
    this.spellings = tokens.map(() => []);
    const { ids, name, address, group, order, version, states } = roles;
    for (const column of [
      0,
      ...ids.flat(),
      ...name,
      address,
      group,
      order,
      version,
      ...states.map((state) => state.column),
    ])
      if (column !== undefined) this.wanted[column] = 1;
    questions.forEach(({ column }, slot) => (this.slots[column] = slot));
    strings.forEach((column, index) => (this.slots[column] = index * this.length));
    for (let column = this.width - 2; column >= 0 && !this.length; column--)
      if (this.slots[column] >= 0 && !this.wanted[column])
        this.ends[column] =
          this.slots[column + 1] === this.slots[column] + 1 && this.ends[column + 1]
            ? this.ends[column + 1]
            : column + 1;
  }

  /** Takes whole lines. */
  open(text: string, delimiter: string): void {
    [this.text, this.separator] = [text, delimiter.charCodeAt(0)];
    this.height = Math.ceil(text.length / (this.width + this.length)) + 1;
    // With room to read a word past the end.
    if (this.bytes.length < text.length + 8) this.bytes = new Uint8Array(2 * text.length + 8);
    if (this.block.length < this.height * this.tokens.length)
      this.block = new Uint8Array(2 * this.height * this.tokens.length);
    this.view = new DataView(this.bytes.buffer);
    bytesOf(text, this.bytes);
  }

  /** Writes a line's tokens at `index` in the block. Returns where the next starts, or 0 if it is not plain or has no answer. */
  cut(start: number, index: number): number {
    const { bytes, separator, slots, ends, short, block, height, width } = this;
    let at = start;
    let answered = false;
    for (let column = 0; column < width; column++) {
      // Most cells are a known character between separators.
      if (ends[column]) {
        const known = this.knownRun(slots[column], ends[column] - column, at, index);
        column += known;
        at += 2 * known;
        answered ||= known > 0;
      }
      const slot = slots[column];
      if (
        slot >= 0 &&
        this.length &&
        !this.wanted[column] &&
        this.knownString(slot, at, index, column === width - 1 ? NEWLINE : separator)
      ) {
        at += this.length + 1;
        answered = true;
        continue;
      }
      const spelling = slot < 0 ? undefined : this.spellingAt(slot, at);
      if (spelling) {
        block[slot * height + index] = spelling.token;
        at += spelling.length;
        answered = true;
        continue;
      }
      const begin = at;
      const quoted = bytes[at] === QUOTE;
      const from = quoted ? at + 1 : at;
      const closer = quoted ? QUOTE : separator;
      let to = from;
      while (bytes[to] !== closer && bytes[to] !== NEWLINE) to++;
      if (quoted && bytes[to] !== QUOTE) return 0;
      at = quoted ? to + 1 : to;
      if (bytes[at++] !== (column === width - 1 ? NEWLINE : separator)) return 0;

      if (this.wanted[column]) this.row[column] = this.text.slice(from, to);
      if (slot < 0) continue;
      if (to > from && (column > 0 || this.length > 0)) answered = true;
      if (this.length) {
        if (this.spread(slot, from, to, index)) continue;
        return 0;
      }
      const token = (to - from === 1 && short[(slot << 7) | bytes[from]]) || this.learn(slot, from, to);
      block[slot * height + index] = token;
      if (!this.wanted[column]) this.remember(slot, begin, at - begin, token);
    }
    return answered ? at : 0;
  }

  /** Takes up to `most` cells of one known character each, four to a step where it can. Gives how many. */
  private knownRun(first: number, most: number, from: number, index: number): number {
    const { bytes, view, separator } = this;
    const separators = (separator << 24) | (separator << 8);
    let taken = 0;
    for (; taken + 3 < most; taken += 4) {
      const low = view.getInt32(from + 2 * taken, true) ^ separators;
      const high = view.getInt32(from + 2 * taken + 4, true) ^ separators;
      if ((low | high) & 0xff00ff00 || !this.knownFour(first + taken, low | (high << 8), 16, index)) break;
    }
    while (
      taken < most &&
      bytes[from + 2 * taken + 1] === separator &&
      this.known(first + taken, from + 2 * taken, index)
    )
      taken++;
    return taken;
  }

  /** A string of answers that have all been met before, which is nearly every one. */
  private knownString(first: number, from: number, index: number, closer: number): boolean {
    const { bytes, view, length } = this;
    if (bytes[from + length] !== closer || bytes[from] === QUOTE) return false;
    let taken = 0;
    while (taken + 3 < length && this.knownFour(first + taken, view.getInt32(from + taken, true), 8, index)) taken += 4;
    while (taken < length && this.known(first + taken, from + taken, index)) taken++;
    return taken === length;
  }

  private known(slot: number, at: number, index: number): boolean {
    return (this.block[slot * this.height + index] = this.short[(slot << 7) | this.bytes[at]]) > 0;
  }

  /** The characters are the bytes of `word`. The second stands `shift` bits up, and the third in the other middle byte. */
  private knownFour(slot: number, word: number, shift: number, index: number): boolean {
    const { short, block, height } = this;
    const tokens = slot << 7;
    const a = short[tokens | (word & 127)];
    const b = short[(tokens + 128) | ((word >> shift) & 127)];
    const c = short[(tokens + 256) | ((word >> (24 - shift)) & 127)];
    const d = short[(tokens + 384) | (word >> 24)];
    let to = slot * height + index;
    block[to] = a;
    block[(to += height)] = b;
    block[(to += height)] = c;
    block[to + height] = d;
    return a > 0 && b > 0 && c > 0 && d > 0;
  }

  private spread(first: number, from: number, to: number, index: number): boolean {
    const { bytes, short, block, height } = this;
    if (to - from !== this.length) return false;
    for (let slot = first, at = from; at < to; slot++, at++) {
      const token = short[(slot << 7) | bytes[at]];
      if (!token && ',;|'.includes(this.text[at])) return false;
      block[slot * height + index] = token || this.learn(slot, at, at + 1);
    }
    return true;
  }

  private learn(slot: number, from: number, to: number): number {
    const token = this.tokens[slot].tokenOf(this.text.slice(from, to), 0);
    const byte = this.bytes[from];
    if (to - from === 1 && byte !== OTHER && byte !== this.separator) this.short[(slot << 7) | byte] = token;
    return token;
  }

  /** The known spelling that stands at `at`, compared four bytes at a time. */
  private spellingAt(slot: number, at: number): Spelling | undefined {
    const { view } = this;
    for (const spelling of this.spellings[slot]) {
      const { words, length } = spelling;
      if (at + length > this.text.length) continue;
      let word = 0;
      while (word < words.length && view.getInt32(at + Math.min(4 * word, length - 4), true) === words[word]) word++;
      if (word === words.length) return spelling;
    }
    return undefined;
  }

  private remember(slot: number, at: number, length: number, token: number): void {
    if (length < 4 || this.spellings[slot].length === MOST_SPELLINGS) return;
    for (let index = at; index < at + length; index++) if (this.bytes[index] === OTHER) return;
    const words = Int32Array.from({ length: Math.ceil(length / 4) }, (_, word) =>
      this.view.getInt32(at + Math.min(4 * word, length - 4), true),
    );
    this.spellings[slot].push({ words, length, token });
  }
}

/** `tokens` are those of the layout's questions. `lines` counts the rows that have been read, in either way. */
export function skimmerOf(
  layout: Layout,
  tokens: readonly Tokens[],
  roster: Roster,
  lines: { count: number },
): Skimmer {
  const cutter = new Cutter(layout, tokens);
  const { row } = cutter;
  const { screen } = roster;
  return (chunk, delimiter) => {
    const [before, first] = [lines.count, roster.size];
    if (before < layout.start || !/^[\t -~]$/.test(delimiter)) return { cursor: 0, rows: 0 };
    const text = chunk.slice(0, chunk.lastIndexOf('\n') + 1);
    cutter.open(text, delimiter);
    let cursor = 0;
    while (cursor < text.length) {
      const next = cutter.cut(cursor, roster.size - first);
      const id = screen.plainIdOf(row);
      if (!next || !(id || screen.hasUsualLabels(row))) break;
      if (!screen.skipsUnfinished(row, ++lines.count)) roster.add(row, lines.count, 'student', id);
      cursor = next;
    }
    const { block, height } = cutter;
    tokens.forEach((own, slot) => {
      own.reserve(roster.size);
      own.cells.set(block.subarray(slot * height, slot * height + roster.size - first), first);
    });
    return { cursor, rows: lines.count - before };
  };
}
