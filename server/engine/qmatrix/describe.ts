import { listed } from '../wording.js';
import type { Coding } from './levels.js';
import { contains } from './mask.js';
import { namesIn, type Attribute } from './test.js';

/** Who has a level as their ideal response, in the writer's names: "subtract, not borrow". */
export function describeLevel({ vectors }: Coding, level: number, attributes: readonly Attribute[]): string {
  const gaps = [...new Set(vectors.slice(level + 1).map((higher) => higher & ~vectors[level]))].filter(Boolean);
  const least = gaps.filter((gap) => !gaps.some((other) => other !== gap && contains(gap, other)));
  const lacks = least.map((gap) => {
    const names = namesIn(gap, attributes);
    return `not ${['', '', 'both '][names.length] ?? 'all of '}${listed(names)}`;
  });
  return [listed(namesIn(vectors[level], attributes)), ...lacks].filter(Boolean).join(', ');
}
