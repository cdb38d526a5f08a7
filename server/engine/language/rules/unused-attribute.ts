import type { Design } from '../design.js';
import { removeAttribute } from '../edits/attributes.js';
import { atName, type Rule } from './rule.js';

/** The IDs of the items in which some option holds attribute `k`. */
export function itemsInvolving({ items }: Design, k: number, most = Infinity): string[] {
  const ids: string[] = [];
  for (let j = 0; j < items.length && ids.length < most; j++)
    if ((items[j].coding.involved >> k) & 1) ids.push(items[j].source.item.id);
  return ids;
}

export const unusedAttribute: Rule<Design> = {
  code: 'unused-attribute',
  severity: 'warning',
  when: 'No item involves an attribute. Omitted items do not count.',
  why: 'Nothing can be said about it for any student, and it adds profiles that no answer tells apart.',
  remedy: 'Write items for it, or remove it. The quick fix also takes its bit out of every row.',
  example: 'attribute add\nattribute simplify\n\nitem Q1\n *A add\n  B -',
  check: (design) =>
    design.analysis.attributes.flatMap((attribute, k) => {
      if ((design.doubtful >> k) & 1 || itemsInvolving(design, k, 1).length) return [];
      const name = attribute.name.value;
      return {
        ...atName(attribute),
        message: `No item involves ${name}, so it stays undecided for every student. Write items that need it, or remove it.`,
        fixes: () => [{ title: `Remove attribute ${name}`, edits: removeAttribute(design.analysis, k) }],
      };
    }),
};
