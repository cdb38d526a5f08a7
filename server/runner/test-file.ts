import type { Source } from '../engine/analysis/result.js';
import { parseTest } from '../engine/language/parse-test.js';
import { LIMITS } from '../engine/limits.js';
import type { Test } from '../engine/qmatrix/test.js';
import { hashOf, readBytes } from './files.js';

export const readTestText = (path: string): string => new TextDecoder().decode(readBytes(path, LIMITS.testBytes));

/** The same for an editor's buffer and for the file that it saves. */
export const hashOfText = (text: string): string => hashOf(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));

/** A test without errors, from its file or from the text that stands for it. */
export function loadTest(path: string, text = readTestText(path)): { test: Test; text: string; source: Source } {
  return { test: parseTest(text, path), text, source: { path, hash: hashOfText(text) } };
}
