import { InputError } from '../errors.js';
import type { Test } from '../qmatrix/test.js';
import { analyse } from './analyse.js';
import { errorsIn } from './diagnose.js';

/** The test that a text means. Throws an InputError with every error and its place. */
export function parseTest(text: string, path?: string): Test {
  const analysis = analyse(text);
  const errors = errorsIn(analysis);
  if (!errors.length) return analysis.test;
  throw new InputError(errors.map(({ message, start }) => ({ message, path, ...analysis.locate(start) })));
}
