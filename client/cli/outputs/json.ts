import type { LazyResult } from '../../../server/engine/analysis/result.js';
import { CUT } from '../../report/host.js';
import { studentLines, type LineFormat, type Students } from './lines.js';

export type Indexed = Omit<LazyResult, 'examinees'> & { examinees: Students };

const json = JSON.stringify;
const AS_IT_IS = /^[ !#-[\]-\ud7ff]*$/;

const JSON_LINES: LineFormat = {
  line: (student) => `,\n${json(student)}`,
  text: (value) => (AS_IT_IS.test(value) ? value : json(value).slice(1, -1)),
  number: json,
};

/** The saved result, in pieces. The examinees come last, one to a line, so that a page can take the first `limit` bytes' worth. */
export function* resultJson({ examinees, ...head }: Indexed, limit = Infinity): Generator<Uint8Array> {
  const opening = Buffer.from(`${json(head).slice(0, -1)},"examinees":[`);
  yield opening;
  const lines = studentLines(examinees, JSON_LINES, limit - opening.length);
  let step = lines.next();
  // No comma stands before the first.
  for (let skip = 1; !step.done; step = lines.next(), skip = 0) yield step.value.subarray(skip);
  yield Buffer.from(`\n${step.value < examinees.length ? CUT : ']}'}\n`);
}
