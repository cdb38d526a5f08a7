import { problemsOfKind, type Linked } from './linked.js';
import type { Rule } from './rule.js';

export const responsesUnreadable: Rule<Linked> = {
  code: 'responses-unreadable',
  severity: 'warning',
  when: 'A linked file is absent, or cannot be opened as a table.',
  why: 'A fit refuses the test until every linked file can be read. It is only a warning because a test is written before anybody sits it.',
  remedy: 'Correct the path, which is relative to the `.qmc` file. The warning goes by itself when the file appears.',
  example: 'responses "no-such-file.csv"',
  check: problemsOfKind('unreadable'),
};
