import type { Parameter } from '../../../server/engine/analysis/result.js';

/** What a parameter belongs to: "F1 · B · subtract, not borrow". */
export const subjectOf = ({ item, testlet, category, group, attributes, profile }: Parameter): string =>
  [item, testlet, category, group, attributes?.join(' × '), profile].filter(Boolean).join(' · ');

export const labelOf = (parameter: Parameter): string => `${parameter.name} ${subjectOf(parameter)}`.trim();

export const remarkOn = ({ priorOnly, se }: Parameter): string =>
  priorOnly ? 'prior only: the data say nothing' : se === null ? 'no standard error' : '';
