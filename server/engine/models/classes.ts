import { byPart, onePart, refine, type Partition } from '../numeric/partition.js';
import { compareVectors } from '../qmatrix/mask.js';
import type { Classes, ItemModel } from './model.js';

type Grouped = Pick<ItemModel, 'groups' | 'groupOf'>;

export function groupsAmong(profiles: Int32Array, { groups, groupOf }: Grouped): Partition {
  const parts = new Int32Array(profiles.length);
  for (let p = 0; p < parts.length; p++) parts[p] = groupOf(profiles[p]);
  return { parts, count: groups.length };
}

/** The sets of profiles that fall into the same group on every item. */
export function classesOf(profiles: Int32Array, items: readonly Grouped[]): Classes {
  let partition = onePart(profiles.length);
  for (const item of items)
    if (partition.count < profiles.length) partition = refine(partition, groupsAmong(profiles, item));
  const { parts: classOf, count } = partition;
  const member = byPart(partition, profiles);
  const named = member.slice();
  const sizes = new Int32Array(count);
  const undetermined = new Int32Array(count);
  for (let p = 0; p < profiles.length; p++) {
    const c = classOf[p];
    sizes[c]++;
    undetermined[c] |= profiles[p] ^ member[c];
    if (profiles[p] !== named[c] && compareVectors(profiles[p], named[c]) < 0) named[c] = profiles[p];
  }
  return { profiles, classOf, sizes, named, undetermined, member };
}

/** A class for each profile, which still knows the profiles that cannot be told from it. */
export function unmerged({ profiles, classOf, named, undetermined }: Classes): Classes {
  return {
    profiles,
    classOf: profiles.map((_, p) => p),
    sizes: profiles.map(() => 1),
    named: classOf.map((c) => named[c]),
    undetermined: classOf.map((c) => undetermined[c]),
    member: profiles,
  };
}
