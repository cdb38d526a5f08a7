import { contains } from '../../qmatrix/mask.js';
import type { Design } from '../design.js';
import { setSetting } from '../edits/statements.js';
import { named } from '../phrases.js';
import { eachItem, uncode, type Distractors } from './distractors.js';
import { atCoding, type Finding, type Rule } from './rule.js';

function check(item: Distractors): Finding[] {
  const { analysis, attributes, source, coded } = item;
  if (analysis.test.nesting !== 'chain') return [];
  return coded.flatMap((own, h) => {
    const { label, vector } = own.option;
    const other = coded
      .slice(0, h)
      .find(({ option }) => !contains(option.vector, vector) && !contains(vector, option.vector));
    if (!other) return [];
    return {
      ...atCoding(own),
      message:
        `Neither of options ${other.option.label} (${named(other.option.vector, attributes)}) and ${label} (${named(vector, attributes)}) of ${source.item.id} ` +
        'contains the other, so they are not steps of one path, and a higher level need not mean more mastery. Recode one of them.',
      fixes: () => [
        uncode(item, own),
        uncode(item, other),
        { title: 'Allow this everywhere: nesting key', edits: setSetting(analysis, 'nesting', 'key') },
      ],
    };
  });
}

export const notAChain: Rule<Design> = {
  code: 'not-a-chain',
  severity: 'warning',
  when: 'Under `nesting chain`, neither of two coded distractors contains the other.',
  why: 'In a chain each level adds to the one below, so that the options of an item can be read as steps.',
  remedy: 'Recode one of the two, or ask only for `nesting key`.',
  example: 'nesting chain\nattribute add\nattribute simplify\n\nitem Q1\n *A add simplify\n  B add\n  C simplify',
  check: eachItem(check),
};
