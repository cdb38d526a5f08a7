import { codingOf } from '../qmatrix/levels.js';
import { contains, sizeOf, type Mask } from '../qmatrix/mask.js';
import type { Option, Test } from '../qmatrix/test.js';
import { distractorsLike, fits, typicalItem } from './drafts.js';
import type { Need } from './needs.js';

/** Where a need is met: in an uncoded distractor of the item at `host`, or, without one, in the key of a new item. */
export interface Placed {
  vector: Mask;
  /** New items are numbered on from the test's own, in the order of their placing. */
  host?: number;
}

interface Host {
  index: number;
  key: Mask;
  distractors: Mask[];
  /** What it costs the writer to give up each uncoded distractor, least first. */
  spare: number[];
  changes: number;
}

const SEARCH_NODES = 1_500;
const SHORTLIST = 24;

/** A distractor that is written already, or that stands for a misconception, is the last to be given up. */
const worth = ({ text, why, shows }: Option): number => (text ? 4 : 0) + (why ? 4 : 0) + (shows.length ? 16 : 0);

export const spareOptions = (options: readonly Option[]): Option[] =>
  options.filter((option) => !option.key && !option.vector).sort((a, b) => worth(a) - worth(b));

function hostsOf({ items }: Test): Host[] {
  return items.flatMap((item, index) => {
    if (item.omit || item.kind === 'scored') return [];
    const { vectors, top } = codingOf(item);
    const spare = spareOptions(item.options).map(worth);
    return spare.length ? [{ index, key: vectors[top], distractors: vectors.slice(1, top), spare, changes: 0 }] : [];
  });
}

function vectorFor({ least, most }: Need, { key, distractors, spare, changes }: Host, test: Test): Mask | undefined {
  if (changes === spare.length || !contains(key, least)) return undefined;
  const inside = distractors.map((other) => least | (other & most));
  const vectors = [least, ...inside, ...inside.flatMap((a) => inside.map((b) => a | b)), key & most];
  return vectors.find((vector) => fits(vector, key, distractors, test.nesting));
}

/**
 * mc-npc learns least from an item with no uncoded option left. After that, a distractor is the easier to write the
 * less it lacks, and changes are better spread.
 */
const bother = ({ key, spare, changes }: Host, { least }: Need): number =>
  (changes === spare.length - 1 ? 100 : 0) + spare[changes] + sizeOf(key & ~least) + 2 * changes;

/** Of the alternative lists of needs, the placing with the fewest new items that a bounded search finds. */
export function place(test: Test, alternatives: Need[][]): Placed[] {
  const hosts = hostsOf(test);
  const spare = Array.from({ length: distractorsLike(typicalItem(test)) }, () => 0);
  let best = { placed: [] as Placed[], added: Infinity };

  /** The items that can take it now, then some that may once they have taken a larger vector. */
  function shortlist(need: Need): Host[] {
    const possible = hosts.filter(({ key }) => key !== need.least && contains(key, need.least));
    possible.sort((a, b) => bother(a, need) - bother(b, need));
    const ready = new Set(possible.filter((host) => vectorFor(need, host, test)));
    return [...[...ready].slice(0, SHORTLIST), ...possible.filter((host) => !ready.has(host)).slice(0, SHORTLIST)];
  }

  for (const alternative of alternatives) {
    // Larger vectors first: they make room for the smaller ones within them.
    const needs = alternative.toSorted((a, b) => sizeOf(b.least) - sizeOf(a.least));
    const shortlists = needs.map(shortlist);
    let nodes = 0;
    const search = (placed: Placed[], added: Host[]): void => {
      if (added.length >= best.added || nodes++ > SEARCH_NODES) return;
      const need = needs.at(placed.length);
      if (!need) {
        best = { placed, added: added.length };
        return;
      }
      const open = [...shortlists[placed.length], ...added].filter((host) => host.changes < host.spare.length);
      for (const host of open.sort((a, b) => bother(a, need) - bother(b, need))) {
        const vector = vectorFor(need, host, test);
        if (!vector) continue;
        host.changes++;
        host.distractors.push(vector);
        search([...placed, { vector, host: host.index }], added);
        host.distractors.pop();
        host.changes--;
      }
      const fresh = { index: test.items.length + added.length, key: need.least, distractors: [], spare, changes: 0 };
      search([...placed, { vector: need.least }], [...added, fresh]);
    };
    search([], []);
  }
  return best.placed;
}
