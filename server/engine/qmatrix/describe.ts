import { listed } from '../wording.js';
import type { Coding } from './levels.js';
import { contains, type Mask } from './mask.js';
import { namesIn, type Attribute } from './test.js';

/** To stay at a level one must miss something of each of these. A gap that holds another goes without saying. */
export function gapsAbove({ vectors }: Coding, level: number): Mask[] {
  const gaps = [...new Set(vectors.slice(level + 1).map((higher) => higher & ~vectors[level]))].filter(Boolean);
  return gaps.filter((gap) => !gaps.some((other) => other !== gap && contains(gap, other)));
}

/** Who has a level as their ideal response, in the writer's names: "subtract, not borrow". */
export function describeLevel(coding: Coding, level: number, attributes: readonly Attribute[]): string {
  const lacks = gapsAbove(coding, level).map((gap) => {
    const names = namesIn(gap, attributes);
    return `not ${['', '', 'both '][names.length] ?? 'all of '}${listed(names)}`;
  });
  return [listed(namesIn(coding.vectors[level], attributes)), ...lacks].filter(Boolean).join(', ');
}
