// Texts that are written a million times, kept as bytes in one array.

/** A copy may write this many bytes past its phrase's end. */
export const OVERSHOOT = 16;

const NUMBER_SLOTS = 1 << 14;

/** A phrase is known by its place, where its length in bytes stands before its words. */
export class Phrases {
  /** No UTF-8 spells a NaN, whose bits a copy might change. */
  private words = new Float64Array(1 << 12);
  private lengths = new Int32Array(this.words.buffer);
  private size = 0;

  add(text: string): number {
    const bytes = Buffer.from(text);
    const phrase = this.size;
    this.size += 1 + 2 * Math.ceil(bytes.length / 16);
    if (this.size > this.words.length) {
      const words = new Float64Array(2 * this.size);
      words.set(this.words);
      [this.words, this.lengths] = [words, new Int32Array(words.buffer)];
    }
    this.lengths[2 * phrase] = bytes.length;
    new Uint8Array(this.words.buffer).set(bytes, 8 * (phrase + 1));
    return phrase;
  }

  /** Gives where the copy ends. */
  copy(phrase: number, into: DataView, at: number): number {
    const { words } = this;
    const end = at + this.lengths[2 * phrase];
    for (let word = phrase + 1, to = at; to < end; word += 2, to += 16) {
      const first = words[word];
      const second = words[word + 1];
      into.setFloat64(to, first, true);
      into.setFloat64(to + 8, second, true);
    }
    return end;
  }
}

/** Finds the phrases of numbers, which come again and again: turning a fraction into text is slow. NaN stands for null. */
export function numberPhrases(
  phrases: Phrases,
  write: (value: number | null) => string,
): (values: Float64Array, into: Int32Array) => void {
  const all = new Map<number, number>();
  const recent = new Float64Array(NUMBER_SLOTS).fill(NaN);
  const theirs = new Int32Array(NUMBER_SLOTS);
  function learn(value: number, slot: number): void {
    if (!all.has(value)) all.set(value, phrases.add(write(Number.isNaN(value) ? null : value)));
    [recent[slot], theirs[slot]] = [value, all.get(value)!];
  }
  return (values, into) => {
    for (let at = 0; at < values.length; at++) {
      const slot = (values[at] * 257) & (NUMBER_SLOTS - 1);
      if (recent[slot] !== values[at]) learn(values[at], slot);
      into[at] = theirs[slot];
    }
  };
}
