import type { Design } from '../design.js';
import { setSetting } from '../edits/statements.js';
import { setVector } from '../edits/vectors.js';
import { named } from '../phrases.js';
import { eachItem, recode, type Distractors } from './distractors.js';
import { atCoding, type Finding, type Rule } from './rule.js';

function check(item: Distractors): Finding[] {
  const { analysis, attributes, source, key, coded } = item;
  if (analysis.test.nesting === 'free') return [];
  return coded
    .filter(({ option }) => option.vector & ~key)
    .map((own) => {
      const { label, vector } = own.option;
      const extra = named(vector & ~key, attributes);
      return {
        ...atCoding(own),
        message:
          `Option ${label} of ${source.item.id} holds ${extra}, which the key does not need, so a wrong answer would count as evidence for ${extra}. ` +
          'List what its choosers have, not what they get wrong (“lacks” says that), or add it to the key.',
        fixes: () => [
          recode(item, own, vector & key, `Remove ${extra} from ${label}`),
          { title: `Add ${extra} to the key`, edits: setVector(analysis, source, undefined, key | vector) },
          { title: 'Allow this everywhere: nesting free', edits: setSetting(analysis, 'nesting', 'free') },
        ],
      };
    });
}

export const notNested: Rule<Design> = {
  code: 'not-nested',
  severity: 'warning',
  when: 'A distractor holds an attribute that the key does not, under `nesting key` (the default) or `nesting chain`.',
  why: 'A distractor is meant to be part of the way to the right answer. One that is not often names the error where the skill was meant, and then credits students with the very attribute that they lack.',
  remedy: 'Remove the attribute from the distractor, add it to the key, or write `nesting free` if it is intended.',
  example: 'attribute subtract\nattribute borrow\n\nitem Q1\n *A subtract\n  B borrow',
  check: eachItem(check),
};
