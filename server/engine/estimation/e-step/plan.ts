// How the E-step will go through a model, as plain data that any thread can follow.
//
// Items that involve the same attributes are bundled. A bundle has a table: for each pattern of answers that occurs,
// the likelihood in each of its joint groups. A factor is a bundle, or a testlet's bundles with its effect summed
// out. Factors are then joined in pairs, each join over only the groups that its items tell apart, so a row costs a
// few products a class however many items there are. A small job on a short test is quicker with no joins at all.
import { sum } from '../../lists.js';
import { groupsAmong } from '../../models/classes.js';
import type { Model } from '../../models/model.js';
import { byPart, onePart, refine, singletons, type Partition } from '../../numeric/partition.js';
import { sizeOf, type Mask } from '../../qmatrix/mask.js';
import { NOT_KEY } from '../../responses/coded.js';
import { termsLayout } from './terms.js';

export const NO_SYMBOL = 255;

export interface PlannedItem {
  column: number;
  /** By response code: its outcome, one past the last for "not the key", or `NO_SYMBOL`. */
  symbols: Uint8Array;
  symbolCount: number;
  /** Its first term, and the terms of each symbol. */
  at: number;
  stride: number;
  /** Where `Plan.maps` gives its node × group for each column of the bundle's table. */
  mapAt: number;
}

export interface Bundle {
  items: PlannedItem[];
  /** Joint groups × nodes. */
  columns: number;
}

export interface Factor {
  bundles: Bundle[];
  groups: number;
  mixture?: Mixture;
}

/** How a testlet's effect is summed out. */
export interface Mixture {
  /** By node. */
  weights: Float64Array;
  /** The number of bundles: pairs that make up the head, with empty ones where needed, and one more. */
  width: number;
  /** Group × bundle: the first column in that bundle's table. */
  columns: Int32Array;
  /** By group: its group in the head. Equal ones are together. */
  heads: Int32Array;
}

/** Operands are numbered factors first, then joins. `pairs` gives each group's left group + its right group << 16. */
export interface Join {
  left: number;
  right: number;
  pairs: Int32Array;
}

export interface Plan {
  classes: number;
  terms: number;
  factors: Factor[];
  maps: Int32Array;
  /** Class × factor. */
  groupOf: Uint16Array;
  /** The last is over the classes themselves. A dense plan has none: each of its factors has a group for each class. */
  joins: Join[];
  /** Chunk c holds the rows c, c + chunks, c + 2 × chunks…, so each is a fair sample. */
  chunks: number;
}

/** Rows × (classes + items) below which a job is one chunk, on one thread. */
const SMALL_JOB = 600_000;
const USUAL_CHUNKS = 8;
const MOST_ROWS = 32_768;
/** Table entries in a chunk. */
const MOST_ENTRIES = 4_000_000;
/** Items in a bundle. A testlet's tables hold products, and must not underflow when a few are multiplied. */
const MOST_BUNDLED = { plain: 8, testlet: 5 };
/** Measured: with more tables than this, joins are as quick. */
const mostDense = (classes: number): number => (classes <= 32 ? 12 : classes <= 128 ? 8 : 0);
/** A dense table pays when each pattern serves several rows. */
const ROWS_A_PATTERN = 8;

interface Operand {
  involved: Mask;
  partition: Partition;
}

/** The items of a bundle, and its joint groups. */
interface Run {
  members: number[];
  partition: Partition;
}

/** Bundles with a group for each class, in fours, where that is the quicker way. */
function denseRuns({ items, testlets, classes: { member } }: Model, rows: number): Run[] | undefined {
  const width = sum(items.map((item) => item.width)) / items.length;
  const size = Math.min(MOST_BUNDLED.plain, Math.floor(Math.log(rows / ROWS_A_PATTERN) / Math.log(width)));
  const count = 4 * Math.ceil(items.length / Math.max(1, size) / 4);
  if (testlets.length || count > mostDense(member.length)) return undefined;
  const partition = singletons(member.length);
  const runs = Array.from({ length: count }, (): Run => ({ members: [], partition }));
  for (let j = 0; j < items.length; j++) runs[j % count].members.push(j);
  return runs;
}

export function planOf(model: Model, examinees: number): Plan {
  const classes = model.classes.member.length;
  const { items } = model;
  const work = examinees * (classes + items.length);
  let chunks = work < SMALL_JOB ? 1 : Math.min(examinees, Math.max(USUAL_CHUNKS, Math.ceil(examinees / MOST_ROWS)));
  const budget = Math.min((2 * examinees) / chunks, MOST_ENTRIES / items.length);
  const layout = termsLayout(model);
  const maps: number[] = [];

  function runsOf(columns: number[], nodes: number): Run[] {
    const runs: (Run & { patterns: number })[] = [];
    for (const j of columns.sort((a, b) => items[a].involved - items[b].involved)) {
      const own = groupsAmong(model.classes.member, items[j]);
      const run = runs.at(-1);
      const joint =
        run &&
        run.members.length < (nodes > 1 ? MOST_BUNDLED.testlet : MOST_BUNDLED.plain) &&
        refine(run.partition, own);
      if (joint && run.patterns * items[j].width * joint.count <= (nodes > 1 ? 2 : 1) * budget) {
        run.members.push(j);
        run.patterns *= items[j].width;
        run.partition = joint;
      } else runs.push({ members: [j], patterns: items[j].width, partition: own });
    }
    return runs;
  }

  function bundlesOf(runs: Run[], nodes: number): (Bundle & Operand)[] {
    return runs.map(({ members, partition }) => ({
      partition,
      involved: members.reduce((union, j) => union | items[j].involved, 0),
      columns: partition.count * nodes,
      items: members.map((column) => {
        // Made again, since every item's at once would take items × classes of memory.
        const own = groupsAmong(model.classes.member, items[column]);
        const mapAt = maps.length;
        for (const group of byPart(partition, own.parts))
          for (let q = 0; q < nodes; q++) maps.push(q * own.count + group);
        const { outcomes, width, wrong } = items[column];
        const symbols = new Uint8Array(256).fill(NO_SYMBOL);
        symbols.set(outcomes);
        if (wrong.length) symbols[NOT_KEY] = width;
        return { column, symbols, symbolCount: width + 1, at: layout.starts[column], stride: nodes * own.count, mapAt };
      }),
    }));
  }

  const columnsOf = (testlet?: number): number[] => [...items.keys()].filter((j) => items[j].testlet === testlet);
  const bare = ({ items, columns }: Bundle): Bundle => ({ items, columns });
  const dense = chunks === 1 ? denseRuns(model, examinees) : undefined;
  const leaves = bundlesOf(dense ?? runsOf(columnsOf(), 1), 1).map((bundle): Operand & { factor: Factor } => ({
    ...bundle,
    factor: { bundles: [bare(bundle)], groups: bundle.columns },
  }));
  model.testlets.forEach(({ weights }, testlet) => {
    const bundles = bundlesOf(runsOf(columnsOf(testlet), weights.length), weights.length).sort(
      (a, b) => a.columns - b.columns,
    );
    while (bundles.length < 3 || bundles.length % 2 === 0)
      bundles.unshift({ items: [], columns: weights.length, involved: 0, partition: onePart(classes) });
    const partitions = bundles.map((bundle) => bundle.partition);
    const head = partitions.slice(0, -1).reduce(refine);
    const partition = refine(head, partitions[partitions.length - 1]);
    const columns = new Int32Array(partition.count * bundles.length);
    bundles.forEach((bundle, b) =>
      byPart(partition, bundle.partition.parts).forEach(
        (group, g) => (columns[g * bundles.length + b] = group * weights.length),
      ),
    );
    leaves.push({
      partition,
      involved: bundles.reduce((union, bundle) => union | bundle.involved, 0),
      factor: {
        bundles: bundles.map(bare),
        groups: partition.count,
        mixture: { weights, width: bundles.length, columns, heads: byPart(partition, head.parts) },
      },
    });
  });
  leaves.sort((a, b) => a.involved - b.involved);
  // The last join needs two operands.
  if (leaves.length < 2)
    leaves.push({
      partition: onePart(classes),
      involved: 0,
      factor: { bundles: [{ items: [], columns: 1 }], groups: 1 },
    });

  const factors = leaves.map((leaf) => leaf.factor);
  while (chunks < examinees && mixedEntries(factors, examinees / chunks) > MOST_ENTRIES) chunks *= 2;
  const groupOf = new Uint16Array(classes * factors.length);
  leaves.forEach(({ partition: { parts } }, f) => {
    for (let c = 0; c < classes; c++) groupOf[c * factors.length + f] = parts[c];
  });
  return {
    classes,
    terms: layout.size,
    factors,
    maps: new Int32Array(maps),
    groupOf,
    joins: dense ? [] : joinsOf(leaves),
    chunks,
  };
}

/** A bound on the size of the testlets' tables in a chunk. */
function mixedEntries(factors: Factor[], rows: number): number {
  const patterns = ({ bundles }: Factor): number =>
    bundles.flatMap((bundle) => bundle.items).reduce((product, item) => product * item.symbolCount, 1);
  return factors.reduce(
    (sum, factor) => sum + (factor.mixture ? factor.groups * Math.min(rows, patterns(factor)) : 0),
    0,
  );
}

/** Always joins the two neighbours that involve the fewest attributes between them. */
function joinsOf(leaves: Operand[]): Join[] {
  const open = leaves.map(({ involved, partition }, id) => ({ involved, partition, id }));
  const joins: Join[] = [];
  while (open.length > 1) {
    let best = 0;
    for (let k = 0, least = Infinity; k + 1 < open.length; k++) {
      const size = sizeOf(open[k].involved | open[k + 1].involved);
      if (size < least) [best, least] = [k, size];
    }
    const [left, right] = open.slice(best, best + 2);
    const { parts } = left.partition;
    const partition = open.length > 2 ? refine(left.partition, right.partition) : singletons(parts.length);
    const pairs = new Int32Array(partition.count);
    for (let c = 0; c < parts.length; c++) pairs[partition.parts[c]] = parts[c] | (right.partition.parts[c] << 16);
    open.splice(best, 2, { involved: left.involved | right.involved, partition, id: leaves.length + joins.length });
    joins.push({ left: left.id, right: right.id, pairs });
  }
  return joins;
}
