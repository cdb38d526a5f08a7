import { codingOf } from '../qmatrix/levels.js';
import type { ChoiceItem } from '../qmatrix/test.js';
import { hitRateItem } from '../simulation/hit-rate.js';
import type { Draft, Entry } from './draft.js';
import { byLevel } from './groups.js';

/** de la Torre (2009): free option probabilities for each ideal level. */
export function addMcDina(draft: Draft, entry: Entry<ChoiceItem>): void {
  const { item, index, hitRate } = entry;
  const coding = codingOf(item);
  const grouping = byLevel(coding, draft.attributes);
  const at = draft.place(entry, grouping);
  const width = item.options.length;
  const plausible = hitRateItem(item, hitRate).probabilities;
  const kindOf = (level: number): string => (level === coding.top ? 'key' : level ? 'distractor' : 'uncoded');

  grouping.levels.forEach((ideal, group) => {
    const from = draft.simplex(
      at + group * width,
      plausible.subarray(ideal * width, (ideal + 1) * width),
      index,
      `ideal ${kindOf(ideal)}`,
      (h) => (coding.levels[h] === ideal ? 'ideal' : kindOf(coding.levels[h])),
    );
    draft.quantities.push(() => {
      const who = { group: grouping.groups[group], attributes: draft.names(grouping.vectors[group]) };
      return item.options.map(({ label }, h) => ({
        label: { name: 'probability', item: item.id, category: label, ...who },
        terms: [[from + h, 1]],
      }));
    });
  });
}
