import { problemsOfKind, type Linked } from './linked.js';
import type { Rule } from './rule.js';

export const responsesMismatch: Rule<Linked> = {
  code: 'responses-mismatch',
  severity: 'warning',
  when: 'The columns, values, versions or own answer key of a linked file do not fit the test.',
  why: 'A fit refuses such a file: read wrongly, it would give confident results that mean nothing.',
  remedy:
    'The message gives the place in the file and what to write, such as `missing 8`. Quick fixes write the clause.',
  check: problemsOfKind('mismatch'),
};
