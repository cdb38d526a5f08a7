import { byPart, refine, type Partition } from '../../numeric/partition.js';
import type { Matrix } from '../../responses/coded.js';
import { answeredRows } from '../spread.js';
import { NO_SYMBOL, type Bundle, type Factor, type Plan, type PlannedItem } from './plan.js';

/**
 * Some rows, as offsets into an arena of tables. The arena starts with the entries for no answer at all, a row for
 * plain bundles and a row for those of testlets, then has room for the joins.
 */
export interface Chunk {
  /** The rows that have an answer. */
  rows: Int32Array;
  /** Row × factor: its pattern's place in the factor's table. */
  slots: Int32Array;
  /** Each pattern is a shorter one and one more answer: [its place, the shorter's place, term, map, columns]. */
  plainSteps: Int32Array;
  /** The same, for the bundles of testlets. */
  testletSteps: Int32Array;
  /** For each pattern of a testlet: [its place, its factor, its place in each bundle's table]. */
  mixtures: Int32Array;
  size: number;
}

export const STEP = 5;

/** Where the arena's fixed parts lie. */
export function arenaHead({ factors, joins }: Plan): { ones: number; joinsAt: number[]; size: number } {
  const ones = factors.flatMap((factor) => factor.bundles).reduce((most, bundle) => Math.max(most, bundle.columns), 0);
  let size = 2 * ones;
  const joinsAt = joins.map(({ pairs }) => (size += pairs.length) - pairs.length);
  return { ones, joinsAt, size };
}

const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));

export function share(numbers: ArrayLike<number>): Int32Array {
  const shared = sharedInts(numbers.length);
  shared.set(numbers);
  return shared;
}

/** The patterns of a bundle's answers so far, as a trie. Pattern 0 is the empty one. */
interface Patterns extends Partition {
  /** By pattern: its place in the arena. */
  places: number[];
}

/** Lengthens each row's pattern by its answer, and returns [shorter pattern, symbol] for each new one. */
function lengthen(
  patterns: Patterns,
  { column, symbols, symbolCount }: PlannedItem,
  { items, codes }: Matrix,
  rows: Int32Array,
): Int32Array {
  const { parts, count: known } = patterns;
  const longer = new Int32Array(known * symbolCount);
  const added = new Int32Array(2 * longer.length);
  let count = known;
  for (let r = 0; r < rows.length; r++) {
    const symbol = symbols[codes[rows[r] * items + column]];
    if (symbol === NO_SYMBOL) continue;
    const key = parts[r] * symbolCount + symbol;
    if (!longer[key]) {
      added[2 * (count - known)] = parts[r];
      added[2 * (count - known) + 1] = symbol;
      longer[key] = count++;
    }
    parts[r] = longer[key];
  }
  patterns.count = count;
  return added.subarray(0, 2 * (count - known));
}

function writeSlots(slots: Int32Array, factor: number, factors: number, { parts, places }: Patterns): void {
  for (let r = 0; r < parts.length; r++) slots[r * factors + factor] = places[parts[r]];
}

export function chunkOf(plan: Plan, evidence: Matrix, index: number): Chunk {
  const rows = share(answeredRows(evidence, index, plan.chunks));
  const head = arenaHead(plan);
  const slots = sharedInts(rows.length * plan.factors.length);
  const plainSteps: number[] = [];
  const testletSteps: number[] = [];
  const mixtures: number[] = [];
  let size = head.size;

  function bundlePatterns({ items, columns }: Bundle, empty: number, steps: number[]): Patterns {
    const patterns = { parts: new Int32Array(rows.length), count: 1, places: [empty] };
    for (const item of items) {
      const added = lengthen(patterns, item, evidence, rows);
      for (let k = 0; k < added.length; k += 2, size += columns) {
        steps.push(size, patterns.places[added[k]], item.at + added[k + 1] * item.stride, item.mapAt, columns);
        patterns.places.push(size);
      }
    }
    return patterns;
  }

  function testletPatterns({ bundles, groups }: Factor, factor: number): Patterns {
    const each = bundles.map((bundle) => bundlePatterns(bundle, head.ones, testletSteps));
    const joint = each.reduce<Partition>(refine, { parts: new Int32Array(rows.length), count: 1 });
    const within = each.map(({ parts }) => byPart(joint, parts));
    const places: number[] = [];
    for (let pattern = 0; pattern < joint.count; pattern++, size += groups) {
      places.push(size);
      mixtures.push(size, factor);
      for (let b = 0; b < each.length; b++) mixtures.push(each[b].places[within[b][pattern]]);
    }
    return { ...joint, places };
  }

  plan.factors.forEach((factor, f) => {
    const patterns = factor.mixture ? testletPatterns(factor, f) : bundlePatterns(factor.bundles[0], 0, plainSteps);
    writeSlots(slots, f, plan.factors.length, patterns);
  });
  return {
    rows,
    slots,
    plainSteps: share(plainSteps),
    testletSteps: share(testletSteps),
    mixtures: share(mixtures),
    size,
  };
}
