import type { Coding } from '../../qmatrix/levels.js';
import type { Mask } from '../../qmatrix/mask.js';
import type { Attribute } from '../../qmatrix/test.js';
import type { Design } from '../design.js';
import { setVector } from '../edits/vectors.js';
import type { Analysis, ItemSource, OptionSource } from '../source.js';
import type { Statement } from '../syntax.js';
import type { Finding, Fix } from './rule.js';

/** What the rules on distractors see of an item. */
export interface Distractors {
  analysis: Analysis;
  attributes: Attribute[];
  source: ItemSource;
  coding: Coding;
  key: Mask;
  /** The coded distractors whose vectors are sure, in their order. */
  coded: OptionSource[];
}

/** A fault in a line's text leaves no doubt about the vector before it. */
const hasSureVector = ({ slip, text }: Statement): boolean => !slip || (!!text && slip.start >= text.start);

export const eachItem =
  (check: (item: Distractors) => Finding[]) =>
  ({ analysis, items, cyclic }: Design): Finding[] =>
    items.flatMap(({ source, coding }) => {
      const sound = source.options.every(({ option, statement }) => !option.key || hasSureVector(statement));
      if (coding.top < 2 || coding.involved & cyclic || !sound) return [];
      const coded = source.options.filter(
        ({ option, statement }) => option.vector && !option.key && hasSureVector(statement),
      );
      return check({
        analysis,
        attributes: analysis.test.attributes,
        source,
        coding,
        key: coding.vectors[coding.top],
        coded,
      });
    });

export const recode = ({ analysis, source }: Distractors, own: OptionSource, vector: Mask, title: string): Fix => ({
  title,
  edits: setVector(analysis, source, source.options.indexOf(own), vector),
});

export const uncode = (item: Distractors, own: OptionSource): Fix =>
  recode(item, own, 0, `Leave ${own.option.label} uncoded`);
