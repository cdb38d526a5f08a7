import type { Mask } from '../qmatrix/mask.js';
import { namesIn, type Attribute } from '../qmatrix/test.js';
import { listed } from '../wording.js';

export const named = (mask: Mask, attributes: readonly Attribute[], conjunction: 'and' | 'or' = 'and'): string =>
  listed(namesIn(mask, attributes), conjunction, attributes.length);

/** "has subtract but not borrow", "has subtract", "lacks borrow and simplify", "has no attribute". */
export function hasButNot(has: Mask, lacks: Mask, attributes: readonly Attribute[]): string {
  if (!has) return lacks ? `lacks ${named(lacks, attributes)}` : 'has no attribute';
  return `has ${named(has, attributes)}${lacks ? ` but not ${named(lacks, attributes, 'or')}` : ''}`;
}
