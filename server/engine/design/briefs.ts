// What the writer must write, in the writer's own names.
import { hasButNot, named } from '../language/phrases.js';
import type { Coding } from '../qmatrix/levels.js';
import { sizeOf, type Mask } from '../qmatrix/mask.js';
import type { Attribute } from '../qmatrix/test.js';

export const wrongAnswerBrief = (vector: Mask, { vectors, top }: Coding, attributes: readonly Attribute[]): string =>
  `a wrong answer that someone who ${hasButNot(vector, vectors[top] & ~vector, attributes)} would give`;

export const itemBrief = (key: Mask, attributes: readonly Attribute[]): string =>
  `a question that needs ${named(key, attributes)}${sizeOf(key) > 1 ? ',' : ''} and nothing else`;
