import { moveKey, setVector } from '../edits/vectors.js';
import type { Analysis, ItemSource } from '../source.js';
import { atCoding, type Finding, type Rule } from './rule.js';

function check(analysis: Analysis, source: ItemSource): Finding[] {
  const keys = source.options.filter(({ option, readable, statement }) => option.key && readable && !statement.slip);
  const other = keys.find(({ option }) => option.vector !== keys[0].option.vector);
  if (!other || source.item.omit) return [];
  const message =
    `Options ${keys[0].option.label} and ${other.option.label} of ${source.item.id} are both starred, but with different attributes, ` +
    'so it is unclear what a right answer shows. Keep one star, or give both the same attributes to accept either.';
  const fixes: Finding['fixes'] = () =>
    [keys[0], other].flatMap((key) => {
      const h = source.options.indexOf(key);
      return [
        { title: `Make ${key.option.label} the only key`, edits: moveKey(analysis, source, h) },
        {
          title: `Accept both, coded as ${key.option.label}`,
          edits: setVector(analysis, source, h, key.option.vector),
        },
      ];
    });
  return [{ ...atCoding(other), message, fixes }];
}

export const multipleKeys: Rule<Analysis> = {
  code: 'multiple-keys',
  severity: 'error',
  when: 'Starred options of one item have different attributes.',
  why: 'Accepted answers share one level, so they must say the same about whoever picks them.',
  remedy: 'Keep one star, or give every starred option the same attributes.',
  example: 'attribute add\nattribute simplify\n\nitem Q1\n *A add simplify\n *B add\n  C -',
  check: (analysis) => analysis.items.flatMap((source) => check(analysis, source)),
};
