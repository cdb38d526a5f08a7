import type { FittedItem, FittedModel } from '../estimation/fitted.js';
import { drawIndex, type Random } from '../numeric/random.js';
import { BLANK, sharedBytes, type Matrix } from '../responses/coded.js';

export interface Drawn extends Matrix {
  /** The true profile of each examinee. */
  profiles: Int32Array;
}

function drawProfiles(
  { profiles, weights }: Pick<FittedModel, 'profiles' | 'weights'>,
  examinees: number,
  random: Random,
): Int32Array {
  let total = 0;
  const cumulative = weights.map((weight) => (total += weight));
  return new Int32Array(examinees).map(() => {
    const point = random() * total;
    let low = 0;
    for (let high = cumulative.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (cumulative[middle] > point) high = middle;
      else low = middle + 1;
    }
    return profiles[low];
  });
}

/** Responses under any model, from its own distribution over profiles or from the true profiles given. */
export function drawResponses(model: FittedModel, examinees: number | Int32Array, random: Random): Drawn {
  const profiles = typeof examinees === 'number' ? drawProfiles(model, examinees, random) : examinees;
  const items = model.items.length;
  const codes = sharedBytes(profiles.length * items);
  const nodes = new Map<number, Uint16Array>();
  for (const { testlet } of model.items)
    if (testlet && !nodes.has(testlet.index))
      nodes.set(
        testlet.index,
        new Uint16Array(profiles.length).map(() => drawIndex(random, testlet.weights)),
      );

  const distinct = [...new Set(profiles)];
  const starts = new Int32Array(distinct.reduce((a, b) => Math.max(a, b), 0) + 1);
  model.items.forEach((item, j) => {
    const categories = categoriesByOutcome(item);
    for (const profile of distinct) starts[profile] = item.groupOf(profile) * categories.length;
    const node = item.testlet && nodes.get(item.testlet.index);
    for (let i = 0; i < profiles.length; i++) {
      const shares = node ? item.testlet!.probabilities[node[i]] : item.probabilities;
      const alike = categories[drawIndex(random, shares, starts[profiles[i]], categories.length)];
      codes[i * items + j] = alike[alike.length > 1 ? Math.floor(random() * alike.length) : 0];
    }
  });
  return { examinees: profiles.length, items, codes, profiles };
}

/** A right/wrong model says nothing of which wrong option is chosen, so each is as likely. */
function categoriesByOutcome({ outcomes, groups, probabilities }: FittedItem): number[][] {
  return Array.from({ length: probabilities.length / groups.length }, (_, outcome) =>
    [...outcomes.keys()].filter((category) => outcomes[category] === outcome),
  );
}

/** Leaves that share of the answers blank, at random. */
export function leaveBlank({ codes }: Matrix, share: number, random: Random): void {
  if (share) for (let at = 0; at < codes.length; at++) if (random() < share) codes[at] = BLANK;
}
