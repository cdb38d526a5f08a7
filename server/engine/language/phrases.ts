import { gapsAbove } from '../qmatrix/describe.js';
import { idealLevel, type Coding } from '../qmatrix/levels.js';
import { membersOf, sizeOf, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import { namesIn, type Attribute } from '../qmatrix/test.js';
import { listed } from '../wording.js';

export const named = (mask: Mask, attributes: readonly Attribute[], conjunction: 'and' | 'or' = 'and'): string =>
  listed(namesIn(mask, attributes), conjunction, attributes.length);

/** "has subtract but not borrow", "has subtract", "lacks borrow and simplify", "has no attribute". */
export function hasButNot(has: Mask, lacks: Mask, attributes: readonly Attribute[]): string {
  if (!has) return lacks ? `lacks ${named(lacks, attributes)}` : 'has no attribute';
  return `has ${named(has, attributes)}${lacks ? ` but not ${named(lacks, attributes, 'or')}` : ''}`;
}

/** Whose ideal response a level is, as in "has subtract but not borrow". Nothing if it is nobody's. */
export function drawnTo(coding: Coding, level: number, attributes: readonly Attribute[]): string | undefined {
  const has = coding.vectors[level];
  if (idealLevel(coding, has) !== level) return undefined;
  const needed = gapsAbove(coding, level)
    // Whoever misses a prerequisite misses what builds on it, so only the latter needs saying.
    .map((gap) => membersOf(gap).reduce((rest, k) => rest & ~closure(attributes[k].requires, attributes), gap) || gap);
  const lacks = needed.filter((gap) => sizeOf(gap) === 1).reduce((union, gap) => union | gap, 0);
  const partly = needed
    .filter((gap) => sizeOf(gap) > 1)
    .map((gap) => `lacks at least one of ${named(gap, attributes)}`);
  return [...(has || lacks ? [hasButNot(has, lacks, attributes)] : []), ...partly].join(', and ');
}
