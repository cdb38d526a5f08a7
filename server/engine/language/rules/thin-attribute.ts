import { listed } from '../../wording.js';
import type { Design } from '../design.js';
import { atName, type Rule } from './rule.js';
import { itemsInvolving } from './unused-attribute.js';

export const thinAttribute: Rule<Design> = {
  code: 'thin-attribute',
  severity: 'information',
  when: 'Only one or two items involve an attribute.',
  why: 'One lucky guess or one slip can then decide whether a student is said to have it.',
  remedy: 'Write more items that need it, or code distractors of other items with it.',
  example: 'attribute add\n\nitem Q1\n *A add\n  B -',
  check: (design) =>
    design.analysis.attributes.flatMap((attribute, k) => {
      const ids = itemsInvolving(design, k, 3);
      if ((design.doubtful >> k) & 1 || !ids.length || ids.length > 2) return [];
      const message = `Only ${listed(ids)} ${ids.length > 1 ? 'involve' : 'involves'} ${attribute.name.value}, so one guess or slip can decide it for a student. Aim for at least three items.`;
      return { ...atName(attribute), message };
    }),
};
