import { Unzip, UnzipInflate, unzipSync } from 'fflate';
import { InputError } from '../errors.js';
import { figure } from '../wording.js';

const MOST_ENTRIES = 20_000;
/** Deflate expands at most about a thousandfold. */
const MOST_EXPANSION = 1032;
const STEP = 1 << 14;

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8;

/** Whether the wanted entries really pass `limit` bytes, whatever sizes they declare. Nothing is kept. */
function expandsPast(bytes: Uint8Array, wanted: (name: string) => boolean, limit: number): boolean {
  let size = 0;
  const stream = new Unzip((entry) => {
    if (!wanted(entry.name)) return;
    entry.ondata = (_, data) => void (size += data?.length ?? 0);
    entry.start();
  });
  stream.register(UnzipInflate);
  for (let start = 0; start < bytes.length && size <= limit; start += STEP)
    stream.push(bytes.subarray(start, start + STEP));
  return size > limit;
}

/** The wanted entries of a zip file by name, unless it is damaged or they expand past `limit` bytes. */
export function unzipWithin(
  bytes: Uint8Array,
  wanted: (name: string) => boolean,
  limit: number,
): Record<string, Uint8Array> {
  const tooLarge = new InputError(
    `This file expands past the limit of ${figure(limit)} bytes or ${figure(MOST_ENTRIES)} parts.`,
  );
  try {
    let [entries, declared] = [0, 0];
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (wanted(name)) declared += originalSize;
        if (++entries > MOST_ENTRIES || declared > limit) throw tooLarge;
        return false;
      },
    });
    if (bytes.length * MOST_EXPANSION > limit && expandsPast(bytes, wanted, Math.min(limit, declared))) throw tooLarge;
    return unzipSync(bytes, { filter: ({ name }) => wanted(name) });
  } catch (error) {
    if (error === tooLarge) throw error;
    throw new InputError('This file is damaged, cut short or protected by a password. Save or export it again.');
  }
}
