import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { membersOf, sizeOf, toBits, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import type { Item, Test } from '../qmatrix/test.js';
import { itemBrief, wrongAnswerBrief } from './briefs.js';
import { distractorsLike, draftItem, fits, nextId, typicalItem } from './drafts.js';
import type { Gain } from './trial.js';

/** A vector as bits, and what to write for it. */
interface Brief {
  vector: string;
  write: string;
}

export interface NextItem extends Brief, Gain {
  distractors: Brief[];
}

/** A student's profile, and the one named instead. */
export type Mistake = [Mask, Mask];

const WEAKEST = 6;
const CANDIDATES = 16;
const MOST_DISTRACTORS = 3;

function subsetsOf<T>(members: readonly T[], most: number): T[][] {
  return members.reduce<T[][]>(
    (sets, member) => [...sets, ...sets.filter((set) => set.length < most).map((set) => [...set, member])],
    [[]],
  );
}

/**
 * Items worth trying, shaped like the test's own: up to three of the attributes most often mistaken, with distractors
 * added one by one to tell the most mistaken pairs apart. One option stays uncoded, which mc-npc needs.
 */
export function candidateItems(test: Test, mistakes: readonly Mistake[]): Item[] {
  const { attributes, nesting } = test;
  const [typical, id] = [typicalItem(test), nextId(test.items)];
  const room = Math.min(distractorsLike(typical) - 1, MOST_DISTRACTORS);
  const errors = attributes.map((_, k) => mistakes.filter(([a, b]) => ((a ^ b) >> k) & 1).length);
  const weakest = [...errors.keys()].filter((k) => errors[k]).sort((a, b) => errors[b] - errors[a]);
  const closed = (members: number[]): Mask =>
    closure(
      members.reduce((mask, k) => mask | (1 << k), 0),
      attributes,
    );

  function draft(key: Mask, distractors: Mask[]): { item: Item; distractors: Mask[]; told: number } {
    const item = draftItem(typical, id, key, distractors);
    const coding = codingOf(item);
    const told = mistakes.filter(([a, b]) => idealLevel(coding, a) !== idealLevel(coding, b)).length;
    return { item, distractors, told };
  }

  const keys = new Set(subsetsOf(weakest.slice(0, WEAKEST), 3).slice(1).map(closed));
  const drafts = [...keys].flatMap((key) => {
    const members = membersOf(key).sort((a, b) => errors[b] - errors[a]);
    const parts = [...new Set(subsetsOf(members.slice(0, 4), 3).slice(1).map(closed))];
    const stages = [draft(key, [])];
    for (let last = stages[0]; last.distractors.length < room; stages.push(last)) {
      const { distractors } = last;
      const open = parts.filter((part) => fits(part, key, distractors, nesting));
      const [best] = open.map((part) => draft(key, [...distractors, part])).sort((a, b) => b.told - a.told);
      if (!best) break;
      last = best;
    }
    return stages.map((stage) => ({ ...stage, size: sizeOf(key) }));
  });
  drafts.sort((a, b) => b.told - a.told || a.size - b.size);
  // Each coded distractor also lowers the weight of a guess, so a plain item can beat one that tells more pairs apart.
  const plain = drafts.filter(({ distractors }) => !distractors.length).slice(0, 4);
  return [...new Set([...drafts.slice(0, CANDIDATES), ...plain])].map(({ item }) => item);
}

/** The three candidates that help most, of those that help beyond simulation error. */
export function nextItems({ attributes }: Test, candidates: readonly Item[], gains: readonly Gain[]): NextItem[] {
  const described = candidates.map((item, c): NextItem => {
    const coding = codingOf(item);
    const key = coding.vectors[coding.top];
    const distractors = coding.vectors.slice(1, -1).map((vector) => ({
      vector: toBits(vector, attributes.length),
      write: wrongAnswerBrief(vector, coding, attributes),
    }));
    return { vector: toBits(key, attributes.length), write: itemBrief(key, attributes), distractors, ...gains[c] };
  });
  return described
    .filter(({ gain, se }) => gain > 2 * se)
    .sort((a, b) => b.gain - a.gain)
    .filter(({ vector }, place, all) => all.findIndex((other) => other.vector === vector) === place)
    .slice(0, 3);
}
