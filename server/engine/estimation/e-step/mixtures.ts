// A testlet's table: for each pattern and group, the likelihood summed over the effect. Neighbouring groups differ in
// the last bundle alone, so the product of the others, the head, is made once for them all.
import type { Chunk } from './chunk.js';
import type { Mixture, Plan } from './plan.js';

/** At each node: weight × the head's likelihood, and the posterior mass of the groups that share the head. */
const HEAD = new Float64Array(64);
const HEAD_MASS = new Float64Array(64);

/** `needed` lists the entries that will be read, when they are not all. */
export function fillMixtures(
  { factors }: Plan,
  { mixtures }: Chunk,
  arena: Float64Array,
  inLogs: boolean,
  needed?: Int32Array,
): void {
  for (let m = 0, n = 0; m < mixtures.length;) {
    const mixture = factors[mixtures[m + 1]].mixture!;
    n = fillPattern(mixture, mixtures, m, arena, inLogs, needed, n);
    m += 2 + mixture.width;
  }
}

/** Returns how far it has got in `needed`. */
function fillPattern(
  mixture: Mixture,
  mixtures: Int32Array,
  m: number,
  arena: Float64Array,
  inLogs: boolean,
  needed: Int32Array | undefined,
  n: number,
): number {
  const { heads, columns, width, weights } = mixture;
  const place = mixtures[m];
  const tails = mixtures[m + 1 + width];
  for (let next = 0, head = -1, logScale = 0; ; n++) {
    const group = needed ? needed[n] - place : next++;
    if (group >= heads.length) return n;
    if (heads[group] !== head) logScale = weighHead(mixture, group, mixtures, m + 2, arena);
    head = heads[group];
    const sum = withTail(arena, tails + columns[(group + 1) * width - 1], weights.length);
    arena[place + group] = inLogs ? Math.log(sum) + logScale : logScale ? sum * Math.exp(logScale) : sum;
  }
}

/** Returns the logarithm of a factor that it took out of the head, lest it underflow. */
function weighHead(
  { weights, columns, width }: Mixture,
  group: number,
  mixtures: Int32Array,
  places: number,
  arena: Float64Array,
): number {
  const nodes = weights.length;
  const head = HEAD;
  let logScale = 0;
  for (let b = 0, source = weights; b + 1 < width; b += 2, source = head) {
    const first = mixtures[places + b] + columns[group * width + b];
    const second = mixtures[places + b + 1] + columns[group * width + b + 1];
    let total = 0;
    for (let q = 0; q < nodes; q++) total += head[q] = source[q] * arena[(first + q) | 0] * arena[(second + q) | 0];
    if (total < 1e-100) {
      for (let q = 0; q < nodes; q++) head[q] /= total;
      logScale += Math.log(total);
    }
  }
  return logScale;
}

function withTail(arena: Float64Array, tail: number, nodes: number): number {
  const head = HEAD;
  let sum = 0;
  let q = 0;
  for (; q + 4 < nodes; q += 5, tail = (tail + 5) | 0)
    sum +=
      head[q] * arena[tail] +
      head[q + 1] * arena[(tail + 1) | 0] +
      (head[q + 2] * arena[(tail + 2) | 0] + head[q + 3] * arena[(tail + 3) | 0]) +
      head[q + 4] * arena[(tail + 4) | 0];
  for (; q < nodes; q++) sum += head[q] * arena[tail++];
  return sum;
}

/** The entries of the testlets' tables that have mass, in order, and then one past them all. */
export function entriesWithMass({ factors }: Plan, { mixtures, size }: Chunk, masses: Float64Array): Int32Array {
  const entries = new Int32Array(mixtures.length ? size + 1 : 1);
  let count = 0;
  for (let m = 0; m < mixtures.length;) {
    const { heads, width } = factors[mixtures[m + 1]].mixture!;
    for (let entry = mixtures[m], end = entry + heads.length; entry < end; entry++) {
      entries[count] = entry;
      count = (count + +(masses[entry] > 0)) | 0;
    }
    m += 2 + width;
  }
  entries[count] = size;
  return entries.subarray(0, count + 1);
}

/** Passes the mass of those entries on to the bundles' tables, node by node. */
export function foldMixtures(
  { factors }: Plan,
  { mixtures }: Chunk,
  arena: Float64Array,
  masses: Float64Array,
  entries: Int32Array,
): void {
  for (let m = 0, n = 0; m < mixtures.length;) {
    const mixture = factors[mixtures[m + 1]].mixture!;
    const { heads, columns, width, weights } = mixture;
    const place = mixtures[m];
    const end = place + heads.length;
    while (entries[n] < end) {
      const first = entries[n] - place;
      weighHead(mixture, first, mixtures, m + 2, arena);
      for (; entries[n] < end && heads[entries[n] - place] === heads[first]; n++) {
        const tail = mixtures[m + 1 + width] + columns[(entries[n] - place + 1) * width - 1];
        spreadTail(arena, tail, weights.length, masses[entries[n]], masses);
      }
      spreadHead(mixture, first, mixtures, m + 2, masses);
    }
    m += 2 + width;
  }
}

function spreadTail(arena: Float64Array, tail: number, nodes: number, mass: number, masses: Float64Array): void {
  const scale = mass / withTail(arena, tail, nodes);
  for (let q = 0, head = HEAD, headMass = HEAD_MASS; q < nodes; q++, tail = (tail + 1) | 0) {
    const share = scale * head[q] * arena[tail];
    masses[tail] += share;
    headMass[q] += share;
  }
}

function spreadHead(
  { weights, columns, width }: Mixture,
  group: number,
  mixtures: Int32Array,
  places: number,
  masses: Float64Array,
): void {
  const headMass = HEAD_MASS;
  for (let b = 0; b + 1 < width; b += 2) {
    const first = mixtures[places + b] + columns[group * width + b];
    const second = mixtures[places + b + 1] + columns[group * width + b + 1];
    for (let q = 0, nodes = weights.length, isLast = b + 3 === width; q < nodes; q++) {
      const mass = headMass[q];
      masses[(first + q) | 0] += mass;
      masses[(second + q) | 0] += mass;
      if (isLast) headMass[q] = 0;
    }
  }
}
