import { Unzip, UnzipInflate, unzipSync } from 'fflate';
import { InputError } from '../errors.js';
import { figure } from '../wording.js';

const MOST_ENTRIES = 20_000;
const STEP = 1 << 14;

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8;

class TooLarge extends InputError {
  constructor(limit: number) {
    super(`This file expands past the limit of ${figure(limit)} bytes or ${figure(MOST_ENTRIES)} parts.`);
  }
}

/** The wanted entries' sizes, as the zip's directory declares them. */
function declaredIn(bytes: Uint8Array, wanted: (name: string) => boolean, limit: number): Map<string, number> {
  const sizes = new Map<string, number>();
  let [entries, total] = [0, 0];
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (wanted(name)) total += sizes.set(name, originalSize).get(name)!;
      if (++entries > MOST_ENTRIES || total > limit) throw new TooLarge(limit);
      return false;
    },
  });
  return sizes;
}

/** Expands a step at a time, so as to stop at an entry that is larger than declared. Returns those that came out whole. */
function streamed(bytes: Uint8Array, sizes: Map<string, number>): Map<string, Uint8Array> {
  const whole = new Map<string, Uint8Array>();
  let overrun = false;
  const stream = new Unzip((entry) => {
    const size = sizes.get(entry.name);
    if (size === undefined || whole.has(entry.name)) return;
    const content = new Uint8Array(size);
    let filled = 0;
    entry.ondata = (error, data, final) => {
      overrun ||= !error && filled + data.length > size;
      if (error || overrun) return;
      content.set(data, filled);
      filled += data.length;
      if (final && filled === size) whole.set(entry.name, content);
    };
    entry.start();
  });
  stream.register(UnzipInflate);
  for (let start = 0; start < bytes.length; start += STEP) {
    stream.push(bytes.subarray(start, start + STEP));
    if (overrun) throw new InputError('This file expands past the size that it declares, so it is damaged or unsafe.');
  }
  return whole;
}

/** The wanted entries of a zip file by name, unless it is damaged or they expand past `limit` bytes. */
export function unzipWithin(
  bytes: Uint8Array,
  wanted: (name: string) => boolean,
  limit: number,
): Record<string, Uint8Array> {
  try {
    const sizes = declaredIn(bytes, wanted, limit);
    const whole = streamed(bytes, sizes);
    // A stream can lose its place where an entry's size is written only after it.
    const rest = unzipSync(bytes, { filter: ({ name }) => sizes.has(name) && !whole.has(name) });
    return Object.fromEntries([...sizes.keys()].map((name) => [name, whole.get(name) ?? rest[name]]));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError('This file is damaged, cut short or protected by a password. Save or export it again.');
  }
}
