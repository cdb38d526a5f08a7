import type { Distribution } from '../analysis/settings.js';
import { membersOf, sizeOf, toBits } from '../qmatrix/mask.js';
import { classesOf, unmerged } from './classes.js';
import { logitRow, type Column, type Draft } from './draft.js';
import { SHARED, type Classes, type ItemModel } from './model.js';

export const PROFILE_SHARE = 'profile-share';
export const PROFILE_FAMILY = 'profiles';

/** Adds the cells of the classes, after those of every item. Each distribution starts uniform over profiles. */
export function addDistribution(
  draft: Draft,
  profiles: Int32Array,
  distribution: Distribution,
  items: ItemModel[],
): Classes {
  const merged = classesOf(profiles, items);
  const classes = distribution === 'independent' ? unmerged(merged) : merged;
  const { sizes, named } = classes;
  const at = draft.cells;
  draft.cells += sizes.length;
  const uniform = new Float64Array(sizes).map((size) => size / profiles.length);

  if (distribution === 'uniform') draft.constants.push([at, uniform]);
  else if (distribution === 'independent') addIndependent(draft, at, profiles, items);
  else {
    // Pooling by the number of attributes mastered learns both the class's level and how attributes go together.
    const from = draft.simplex(at, uniform, SHARED, PROFILE_FAMILY, (c) => `${sizeOf(named[c])} mastered`);
    draft.quantities.push(() =>
      Array.from(named, (profile, c) => ({
        label: { name: PROFILE_SHARE, profile: toBits(profile, draft.attributes.length) },
        terms: [[from + c, 1]],
      })),
    );
  }
  return classes;
}

/** Each attribute has its own odds. Under prerequisites, their product is renormalised over the permitted profiles. */
function addIndependent(draft: Draft, at: number, profiles: Int32Array, items: ItemModel[]): void {
  const measured = membersOf(items.reduce((union, item) => union | item.involved, 0));
  draft.logits(() => {
    const columns = measured.map((k): Column => {
      const odds = draft.value(0, 'mastery-logit', SHARED);
      draft.quantities.push(() => [
        { label: { name: 'mastery-logit', attributes: draft.names(1 << k) }, terms: [[odds, 1]] },
      ]);
      return [odds, (p) => (profiles[p] >> k) & 1];
    });
    return [logitRow(at, new Float64Array(profiles.length), columns)];
  });
}
