/** A set of attributes, as a profile or a vector. The attribute declared k-th (from 0) is bit `1 << k`. */
export type Mask = number;

export const contains = (profile: Mask, vector: Mask): boolean => (profile & vector) === vector;

export function sizeOf(mask: Mask): number {
  let size = 0;
  for (let rest = mask; rest; rest &= rest - 1) size++;
  return size;
}

/** The positions of the attributes in a mask, ascending. */
export function membersOf(mask: Mask): number[] {
  const members: number[] = [];
  for (let rest = mask; rest; rest &= rest - 1) members.push(31 - Math.clz32(rest & -rest));
  return members;
}

/** Bits in attribute order, as users write them: the first attribute is the leftmost. */
export function toBits(mask: Mask, attributes: number): string {
  let bits = '';
  for (let k = 0; k < attributes; k++) bits += (mask >> k) & 1 ? '1' : '0';
  return bits;
}

export function fromBits(bits: string): Mask {
  let mask = 0;
  for (let k = 0; k < bits.length; k++) if (bits[k] === '1') mask |= 1 << k;
  return mask;
}

/** Orders as the bit strings do: 011, 101, 110. */
export function compareBits(a: Mask, b: Mask): number {
  const differing = a ^ b;
  if (!differing) return 0;
  return a & differing & -differing ? 1 : -1;
}

/** Orders by number of attributes, then as the bit strings do. */
export const compareVectors = (a: Mask, b: Mask): number => sizeOf(a) - sizeOf(b) || compareBits(a, b);
