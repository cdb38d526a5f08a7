import { contains } from '../../qmatrix/mask.js';
import { moveKey } from '../edits/vectors.js';
import type { Analysis, ItemSource } from '../source.js';
import { atName, type Fix, type Rule } from './rule.js';

/** The options that hold all that the others do come first. */
function fixes(analysis: Analysis, source: ItemSource): Fix[] {
  const all = source.options.reduce((union, { option }) => union | option.vector, 0);
  return source.options
    .map((own, h) => ({ own, h, rank: Number(!contains(own.option.vector, all)) }))
    .filter(({ own }) => own.statement.vector?.notation !== 'lacks')
    .sort((a, b) => a.rank - b.rank)
    .map(({ own, h }) => ({ title: `Make ${own.option.label} the key`, edits: moveKey(analysis, source, h) }));
}

export const missingKey: Rule<Analysis> = {
  code: 'missing-key',
  severity: 'error',
  when: 'No option of a choice item has a star.',
  why: 'Without a right answer the item has no top level, and no answer to it can be scored.',
  remedy: 'Put `*` before the label of the right answer.',
  example: 'attribute add\n\nitem Q1\n  A add\n  B -',
  check: (analysis) =>
    analysis.items
      .filter(
        ({ item, options, broken }) =>
          !item.omit && !broken && options.length && !options.some(({ option }) => option.key),
      )
      .map((source) => ({
        ...atName(source),
        message: `Item ${source.item.id} has no key, so its answers cannot be scored. Put * before the label of the right answer.`,
        fixes: (onlySafe) => (onlySafe ? [] : fixes(analysis, source)),
      })),
};
