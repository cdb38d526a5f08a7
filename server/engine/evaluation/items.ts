import { sum } from '../lists.js';
import type { ItemResult, LatentGroup } from '../analysis/result.js';
import { SLOTS } from '../estimation/classification.js';
import type { FittedItem } from '../estimation/fitted.js';
import { codingOf } from '../qmatrix/levels.js';
import { toBits } from '../qmatrix/mask.js';
import { labelsOf, type Item } from '../qmatrix/test.js';
import { BLANK } from '../responses/coded.js';

/** A distractor is dead when, of at least this many students, under this share chose it. */
const DEAD = { students: 20, share: 0.02 };

/** A `tallyGroups` table summed over its groups. */
export const overGroups = (counts: Int32Array): Int32Array =>
  counts.reduce((sums, count, at) => ((sums[at % SLOTS] += count), sums), new Int32Array(SLOTS));

/** The mean score, as a share of the top one, of those who have a profile. `shares` is the item's part of a `shareTable`. */
export function difficultyOf(counts: Int32Array, shares: Float64Array): number | null {
  const scored = [...overGroups(counts.subarray(0, -SLOTS))].map((count, slot) => (shares[slot] < 0 ? 0 : count));
  return sum(scored) ? sum(scored.map((count, slot) => count * shares[slot])) / sum(scored) : null;
}

/** The item as written, and how often each option was chosen. */
export function describeItem(
  item: Item,
  counts: Int32Array,
  attributes: number,
): Omit<ItemResult, 'groups' | 'difficulty' | 'discrimination'> {
  const { levels, vectors, top } = codingOf(item);
  const labels = labelsOf(item);
  const answered = sum(counts.subarray(0, labels.length));
  const options = labels.map((label, h) => {
    const { text, why, shows = [] } = item.kind === 'choice' ? item.options[h] : {};
    const key = levels[h] === top;
    const dead = item.kind === 'choice' && !key && answered >= DEAD.students && counts[h] < DEAD.share * answered;
    const vector = toBits(vectors[levels[h]], attributes);
    return { label, text, why, key, vector, level: levels[h], shows, count: counts[h], dead: dead || undefined };
  });
  const { id, kind, line, text, testlet } = item;
  return {
    id,
    kind,
    line,
    text,
    testlet,
    needs: toBits(vectors[top], attributes),
    options,
    answered,
    blanks: counts[BLANK % SLOTS],
  };
}

/** What each latent group chose, beside what the model expects of it. */
export function latentGroups({ groups, outcomes, probabilities }: FittedItem, counts: Int32Array): LatentGroup[] {
  const width = probabilities.length / groups.length;
  const alone = outcomes.map((outcome) => outcomes.indexOf(outcome) === outcomes.lastIndexOf(outcome));
  return groups.map((label, g) => {
    const chosen = [...counts.subarray(g * SLOTS, g * SLOTS + outcomes.length)];
    const students = sum(chosen);
    return {
      label,
      students,
      observed: students ? chosen.map((count) => count / students) : null,
      expected: outcomes.map((outcome, h) => (alone[h] ? probabilities[g * width + outcome] : null)),
    };
  });
}

/** Item fit, from answers shared among the groups by their posteriors. Null when nobody answered. */
export function rmsd({ groups, probabilities }: FittedItem, counts: Float64Array): number | null {
  const width = probabilities.length / groups.length;
  const sizes = groups.map((_, g) => sum(counts.subarray(g * width, (g + 1) * width)));
  const squares = counts.map((count, at) => {
    const size = sizes[Math.floor(at / width)];
    return size && size * (count / size - probabilities[at]) ** 2;
  });
  return sum(sizes) ? Math.sqrt(sum(squares) / sum(sizes) / width) : null;
}
