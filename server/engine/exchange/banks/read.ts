import { InputError } from '../../errors.js';
import { inFile } from '../../responses/refusal.js';
import { isZip, unzipWithin } from '../../responses/zip.js';
import { isAiken, readAiken } from './aiken.js';
import { isGift, readGift } from './gift.js';
import { readMoodle } from './moodle.js';
import { PACKAGE_PARTS, readPackage } from './package.js';
import { readQti1 } from './qti1.js';
import { readQti2Item } from './qti2.js';
import type { Bank } from './question.js';
import { decoded, parseXml } from './tree.js';

/** Of a source, and of what a package expands to. */
export const BANK_BYTES = 100_000_000;

/** Whether a file is a question bank, if it is anything that can be imported: the other kind is a table. */
export function isBank(bytes: Uint8Array, path: string): boolean {
  if (/\.(csv|tsv|xls[xm]?|ods)$/i.test(path)) return false;
  if (isZip(bytes) || /\.(gift|xml|qti|zip|imscc)$/i.test(path)) return true;
  const text = new TextDecoder().decode(bytes);
  return /^\s*</.test(text) || isAiken(text) || isGift(text);
}

function readXml(bytes: Uint8Array, path: string): Bank {
  const { root, source } = parseXml(bytes, path);
  const noFiles = (): undefined => undefined;
  if (root.name === 'quiz') return readMoodle(root, source);
  if (root.name === 'questestinterop') return readQti1(root, noFiles);
  if (root.name === 'assessmentitem') return { questions: [readQti2Item(root, noFiles)] };
  const message = ['manifest', 'assessmenttest'].includes(root.name)
    ? 'This file only lists the questions of a QTI package. Import the whole zip file.'
    : `This is neither Moodle XML nor QTI: its root element is <${root.name}>.`;
  throw new InputError({ path, message });
}

/** The content tells the format: Moodle calls both GIFT and Aiken files .txt. */
export function readBank(bytes: Uint8Array, path: string): Bank {
  if (isZip(bytes))
    try {
      return readPackage(
        unzipWithin(bytes, (name) => PACKAGE_PARTS.test(name), BANK_BYTES),
        path,
      );
    } catch (error) {
      throw inFile(error, path);
    }
  if (/\.(zip|imscc)$/i.test(path))
    throw new InputError({ path, message: 'This is not a zip file, or it is damaged. Export it again.' });
  if (
    /^\s*<(\?xml|!|quiz|questestinterop|assessment|qti-)/.test(new TextDecoder().decode(bytes.subarray(0, 999))) ||
    /\.xml$/i.test(path)
  )
    return readXml(bytes, path);
  const text = decoded(bytes, path);
  const gift = isGift(text) && (/\.gift$/i.test(path) || !isAiken(text));
  return !gift && isAiken(text) ? readAiken(text, path) : readGift(text, path);
}
