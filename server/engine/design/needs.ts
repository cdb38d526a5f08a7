import type { Completeness } from '../qmatrix/completeness.js';
import { contains, membersOf, sizeOf, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import type { Attribute } from '../qmatrix/test.js';

/** A call for one option whose vector holds `least` and lies within `most`. */
export interface Need {
  least: Mask;
  most: Mask;
}

const SEARCH_WORK = 3_000_000;

/** For each attribute, a need for each smallest profile in which it does not show. Meeting them all completes the test. */
function gapsOf({ profiles, least }: Completeness, attributes: readonly Attribute[]): Need[][] {
  const hidden = new Int32Array(least.length);
  for (const profile of profiles) hidden[profile] = profile & ~least[profile];
  const gaps = attributes.map((): Need[] => []);
  const alone = attributes.map((_, k) => closure(1 << k, attributes));
  for (let profile = 1; profile < hidden.length; profile++) {
    let below = 0;
    for (let rest = profile; rest; rest &= rest - 1) below |= hidden[profile ^ (rest & -rest)];
    const first = hidden[profile] & ~below;
    if (first) for (const k of membersOf(first)) gaps[k].push({ least: alone[k], most: profile });
    hidden[profile] |= below;
  }
  return gaps.filter((needs) => needs.length);
}

const merged = (a: Need, b: Need): Need => ({ least: a.least | b.least, most: a.most & b.most });
const implies = (a: Need, b: Need): boolean => contains(a.least, b.least) && contains(b.most, a.most);

/**
 * The fewest options that complete the test, as up to `count` alternative lists of needs. One option an attribute always
 * does. Fewer can do only where options hide each other, so the branch and bound that merges needs has seldom much to try.
 */
export function fewestNeeds(completeness: Completeness, attributes: readonly Attribute[], count: number): Need[][] {
  const byAttribute = gapsOf(completeness, attributes);
  const gaps = byAttribute.flat().sort((a, b) => sizeOf(a.most ^ a.least) - sizeOf(b.most ^ b.least));
  const fewest = new Map<string, Need[]>();
  let size = Infinity;
  let work = 0;

  function keep(needs: Need[]): void {
    if (needs.length < size) fewest.clear();
    size = needs.length;
    const names = needs.map(({ least, most }) => `${least}-${most}`).sort();
    if (fewest.size < count) fewest.set(names.join(), needs);
  }

  function search(from: number, needs: Need[]): void {
    if (needs.length > size || (needs.length === size && fewest.size === count) || work > SEARCH_WORK) return;
    let next = from;
    while (next < gaps.length && needs.some((need) => implies(need, gaps[next]))) next++;
    work += 20 + next - from;
    if (next === gaps.length) return keep(needs);
    needs.forEach((need, index) => {
      const both = merged(need, gaps[next]);
      if (contains(both.most, both.least)) search(next + 1, needs.with(index, both));
    });
    search(next + 1, [...needs, gaps[next]]);
  }

  keep(byAttribute.map((needs) => needs.reduce(merged)));
  search(0, []);
  return [...fewest.values()];
}
