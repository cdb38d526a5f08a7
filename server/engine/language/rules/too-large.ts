import { LIMITS } from '../../limits.js';
import { figure } from '../../wording.js';
import type { Analysis } from '../source.js';
import { faultsWith, type Rule } from './rule.js';

export const tooLarge: Rule<Analysis> = {
  code: 'too-large',
  severity: 'error',
  when: `The file is over ${LIMITS.testBytes / 1e6} MB, or has more than ${figure(LIMITS.items)} items, ${LIMITS.attributes} attributes, or ${LIMITS.options} options in an item or labels in a scale, or more lines or words than a test within these limits needs.`,
  why: 'Each attribute doubles the number of profiles to check. Within the limits, time and memory stay bounded.',
  remedy: 'Split the test, or merge attributes that are taught together.',
  check: faultsWith('too-large'),
};
