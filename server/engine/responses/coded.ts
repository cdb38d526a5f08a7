import type { Rows } from '../analysis/result.js';
import { analysedItems, type Test } from '../qmatrix/test.js';
import type { Account } from './account.js';

/** A blank on a choice item under `blanks wrong`: any option but the key. Only `evidenceOf` writes it. */
export const NOT_KEY = 253;
/** The student's file or form does not have the item. Codes from here up carry no information. */
export const ABSENT = 254;
export const BLANK = 255;

/** A row an examinee, a column an analysed item, a cell the index of a category or one of the codes above. */
export interface Matrix {
  examinees: number;
  items: number;
  /** Row after row. Backed by shared memory (`sharedBytes`), so that threads need no copy. */
  codes: Uint8Array;
}

export interface Responses extends Matrix {
  ids: Rows<string>;
  /** Each of these is there when some file has it, with '' for the examinees of the others. */
  names?: string[];
  groups?: string[];
  occasions?: string[];
  /** One for each file. */
  accounts: Account[];
}

/** The matrix as estimators read it: the test's rule for blanks applied. Someone who answered nothing stays blank. */
export function evidenceOf(test: Test, { examinees, items, codes }: Matrix): Matrix {
  if (test.blanks === 'skip') return { examinees, items, codes };
  const wrong = analysedItems(test).map((item) => (item.kind === 'choice' ? NOT_KEY : 0));
  const evidence = sharedBytes(examinees * items);
  evidence.set(codes.subarray(0, evidence.length));
  for (let start = 0; start < evidence.length; start += items) {
    const row = evidence.subarray(start, start + items);
    if (row.some((code) => code < ABSENT)) for (let j = 0; j < items; j++) if (row[j] === BLANK) row[j] = wrong[j];
  }
  return { examinees, items, codes: evidence };
}

export const sharedBytes = (length: number): Uint8Array => new Uint8Array(new SharedArrayBuffer(length));
