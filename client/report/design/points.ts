import { decimal } from '../words.js';

/** A change in a share, in percentage points. */
export function points(gain: number): string {
  const size = decimal(100 * gain, 1);
  return /^[\d.]*[1-9]/.test(size) ? `+${size}` : size;
}
