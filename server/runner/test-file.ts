import type { Source } from '../engine/analysis/result.js';
import { InputError } from '../engine/errors.js';
import { parseTest } from '../engine/language/parse-test.js';
import { LIMITS } from '../engine/limits.js';
import type { Test } from '../engine/qmatrix/test.js';
import { hashOf, readBytes } from './files.js';

/** Strict, since a wrong guess at an encoding would be written back by the commands that edit a test. */
export function readTestText(path: string): string {
  const bytes = readBytes(path, LIMITS.testBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new InputError({ path, message: 'This file is not UTF-8 text. Save it with the encoding UTF-8.' });
  }
}

/** The same for an editor's buffer and for the file that it saves. */
export const hashOfText = (text: string): string => hashOf(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));

/** A test without errors, from its file or from the text that stands for it. */
export function loadTest(path: string, text = readTestText(path)): { test: Test; text: string; source: Source } {
  return { test: parseTest(text, path), text, source: { path, hash: hashOfText(text) } };
}
