import { InputError } from '../errors.js';
import { codingOf, keyOnly } from '../qmatrix/levels.js';
import { sizeOf } from '../qmatrix/mask.js';
import { figure } from '../wording.js';
import type { Draft, Entry } from './draft.js';
import { byAll, byAny, byCombination } from './groups.js';
import type { Quantity } from './model.js';

const GROUPINGS = { dina: byAll, dino: byAny, gdina: byCombination };

const MOST_GROUPS = 4_096;

/** Right/wrong models: a free probability of success for each group. */
export function addBinary(draft: Draft, entry: Entry, method: keyof typeof GROUPINGS): void {
  const { item, index, hitRate } = entry;
  const { levels: outcomes, involved: needs, coded } = keyOnly(codingOf(item));
  const grouping = GROUPINGS[method](needs, draft.attributes);
  if (grouping.groups.length > MOST_GROUPS)
    throw new InputError(
      `Item ${item.id} needs ${sizeOf(needs)} attributes, which gives it ${figure(grouping.groups.length)} latent groups under gdina, ` +
        `and the limit is ${figure(MOST_GROUPS)}. Use dina, or declare prerequisites.`,
    );
  const at = draft.place(entry, grouping, { outcomes });
  const guess = Math.min(1 - hitRate, coded / outcomes.length);

  grouping.vectors.forEach((vector, group) => {
    const share = sizeOf(vector) / sizeOf(needs);
    const success = guess + share * (hitRate - guess);
    const family = share === 1 ? 'masters' : share ? 'partial masters' : 'non-masters';
    const from = draft.simplex(
      at + 2 * group,
      [1 - success, success],
      index,
      family,
      (right) => `${right} at ${share}`,
    );
    draft.quantities.push((): Quantity[] => {
      if (method !== 'gdina')
        return [{ label: { name: group ? 'slip' : 'guess', item: item.id }, terms: [[from + 1 - group, 1]] }];
      const who = { group: grouping.groups[group], attributes: draft.names(vector) };
      return [{ label: { name: 'success', item: item.id, ...who }, terms: [[from + 1, 1]] }];
    });
  });
}
