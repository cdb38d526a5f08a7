// Distances to all profiles, arranged so that an examinee costs a few operations for each 8 to 32 profiles.
//
// A *tile* is eight 32-bit words whose lanes hold the distances to every combination of the first 3 to 5 attributes.
// In the other attributes a distance is a sparse polynomial (its Möbius transform) whose coefficients, the *terms*,
// are tiles. A term is a sum of table look-ups, each for a *block* of up to four items. A straight-line program of
// tile additions, the subset transform with its zeros left out, then gives every tile that holds a permitted profile.
import { contains, type Mask } from '../../qmatrix/mask.js';
import { BLANK, NOT_KEY } from '../../responses/coded.js';
import { SLOTS } from '../classification.js';
import { cost, type Costs } from './costs.js';

export const WORDS = 8;
export const BLOCK = 4;

export interface Plan {
  /** The top bit of a lane is kept clear, for comparing all lanes at once. */
  laneBits: number;
  /** A mismatch, in the lanes' units. When that is not exact, a distance is short by less than `slack`. */
  unit: number;
  slack: number;
  /** Where each term's blocks end. Term t is register t. */
  termEnds: Int32Array;
  /** For each place in each block: its item, and by code the offset into `tables`. */
  columns: Int32Array;
  offsets: Int32Array;
  tables: Int32Array;
  /** Pairs of registers to add, as word offsets. Each sum is the next register. */
  additions: Int32Array;
  /** For each tile: its register's word offset, its attributes, and a bit for each permitted profile in it. */
  tiles: Int32Array;
  /** By position in such a bitmap: the profile within the tile. */
  members: Int32Array;
}

/** An item's part of one term: a tile for each code that it can have. */
interface Part {
  item: number;
  /** By slot, the index of its tile. */
  states: number[];
  tiles: Int32Array[];
}

export function planOf(costs: Costs, profiles: Int32Array, examinees: number, blanksWrong: boolean): Plan {
  const items = costs.codings.length;
  const laneBits = [8, 16].find((bits) => items * costs.unit < 2 ** (bits - 1)) ?? 32;
  const unit = Math.min(costs.unit, Math.floor(2 ** 30 / items));
  const size = (WORDS * 32) / laneBits;
  const position = (member: Mask): number => (member >> 3) * laneBits + laneBits - 1 - (member & 7);

  function tileOf(item: number, code: number, high: Mask): Int32Array {
    const tile = new Int32Array(WORDS);
    for (let member = 0; member < size; member++) {
      const value = Math.floor(cost(costs, item, code, high | member) * (unit / costs.unit));
      tile[member & 7] += value << ((member >> 3) * laneBits);
    }
    return tile;
  }

  const terms = new Map<Mask, Part[]>([[0, []]]);
  costs.codings.forEach(({ levels, vectors }, item) => {
    const codes = [BLANK, ...levels.keys(), ...(blanksWrong ? [NOT_KEY] : [])];
    const masks = unions(vectors.map((vector) => vector & -size));
    const coefficients = codes.map((code) => invert(masks, (high) => tileOf(item, code, high)));
    masks.forEach((mask, m) => {
      const part = partOf(
        item,
        codes,
        coefficients.map((tiles) => tiles[m]),
      );
      if (part.tiles.length === 1) return;
      if (!terms.has(mask)) terms.set(mask, []);
      terms.get(mask)!.push(part);
    });
  });

  const permitted = new Map<Mask, number>();
  for (const profile of profiles)
    permitted.set(profile & -size, (permitted.get(profile & -size) ?? 0) | (1 << position(profile & (size - 1))));
  const { additions, registers } = subsetSums([...terms.keys()], [...permitted.keys()]);
  const members = new Int32Array(32);
  for (let member = 0; member < size; member++) members[position(member)] = member;

  return {
    laneBits,
    unit,
    slack: unit === costs.unit ? 0 : items + 1,
    ...tabulate([...terms.values()], examinees),
    additions: Int32Array.from(additions, (register) => register * WORDS),
    tiles: Int32Array.from([...permitted].flatMap(([high, bitmap], t) => [registers[t] * WORDS, high, bitmap])),
    members,
  };
}

/** Every union of some of the masks, subsets first. An item's Möbius transform is zero elsewhere. */
function unions(masks: Mask[]): Mask[] {
  const all = new Set([0]);
  for (const mask of masks) for (const other of all) all.add(other | mask);
  return [...all].sort((a, b) => a - b);
}

/** Lanes may borrow from each other here: sums wrap around, and every whole distance fits its lane. */
function invert(masks: Mask[], value: (mask: Mask) => Int32Array): Int32Array[] {
  const tiles = masks.map(value);
  for (let m = 1; m < masks.length; m++)
    for (let subset = 0; subset < m; subset++)
      if (contains(masks[m], masks[subset])) for (let w = 0; w < WORDS; w++) tiles[m][w] -= tiles[subset][w];
  return tiles;
}

function partOf(item: number, codes: number[], byCode: Int32Array[]): Part {
  const part: Part = { item, states: Array.from({ length: SLOTS }, () => 0), tiles: [] };
  byCode.forEach((tile, c) => {
    const known = part.tiles.findIndex((other) => other.every((word, w) => word === tile[w]));
    part.states[codes[c] % SLOTS] = known < 0 ? part.tiles.push(tile) - 1 : known;
  });
  return part;
}

function tabulate(terms: Part[][], examinees: number): Pick<Plan, 'termEnds' | 'columns' | 'offsets' | 'tables'> {
  // A table must repay its making, and all must fit in the cache.
  const most = Math.min(examinees, 2 ** 17 / terms.flat().length);
  const blocks: { parts: Part[]; rows: number }[] = [];
  const termEnds = Int32Array.from(terms, (parts) => {
    let block: (typeof blocks)[number] | undefined;
    for (const part of parts) {
      if (!block || block.parts.length === BLOCK || block.rows * part.tiles.length > most)
        blocks.push((block = { parts: [], rows: 1 }));
      block.parts.push(part);
      block.rows *= part.tiles.length;
    }
    return blocks.length * BLOCK;
  });

  const columns = new Int32Array(blocks.length * BLOCK);
  const offsets = new Int32Array(columns.length * SLOTS);
  const tables = new Int32Array(blocks.reduce((rows, block) => rows + block.rows, 0) * WORDS);
  let start = 0;
  blocks.forEach(({ parts }, b) => {
    let stride = WORDS;
    parts.forEach(({ item, states, tiles }, place) => {
      columns[b * BLOCK + place] = item;
      offsets.set(
        states.map((state) => state * stride + (place ? 0 : start)),
        (b * BLOCK + place) * SLOTS,
      );
      for (let state = 1; state < tiles.length; state++)
        for (let w = 0; w < stride; w++)
          tables[start + state * stride + w] = tables[start + w] + tiles[state][w % WORDS];
      stride *= tiles.length;
    });
    start += stride;
  });
  return { termEnds, columns, offsets, tables };
}

/** A program that gives, for each wanted mask, the sum of the terms that it contains. Partial sums are shared. */
function subsetSums(terms: Mask[], wanted: Mask[]): { additions: number[]; registers: number[] } {
  // Terms as a tree: a path takes a term's attributes from the highest down.
  interface Branch {
    term?: number;
    below: Mask;
    next: Map<Mask, Branch>;
    sums: Map<Mask, number | undefined>;
  }
  const branch = (): Branch => ({ below: 0, next: new Map(), sums: new Map() });
  const highest = (mask: Mask): Mask => 1 << (31 - Math.clz32(mask));
  const root = branch();
  terms.forEach((term, index) => {
    let at = root;
    for (let rest = term; rest; rest ^= highest(rest)) {
      at.below |= rest;
      if (!at.next.has(highest(rest))) at.next.set(highest(rest), branch());
      at = at.next.get(highest(rest))!;
    }
    at.term = index;
  });

  const additions: number[] = [];
  function sum(at: Branch | undefined, within: Mask): number | undefined {
    const mask = within & (at?.below ?? 0);
    if (!at || !mask) return at?.term;
    if (!at.sums.has(mask)) {
      const rest = mask ^ highest(mask);
      const [a, b] = [sum(at, rest), sum(at.next.get(highest(mask)), rest)];
      at.sums.set(mask, a === undefined || b === undefined ? (a ?? b) : terms.length + additions.push(a, b) / 2 - 1);
    }
    return at.sums.get(mask);
  }
  return { registers: wanted.map((mask) => sum(root, mask)!), additions };
}
