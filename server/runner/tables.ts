import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync, type Stats } from 'node:fs';
import { InputError } from '../engine/errors.js';
import { CHUNK, delimitedTable } from '../engine/responses/delimited.js';
import { advice, inFile, Refusal, type Way } from '../engine/responses/refusal.js';
import { rowsOf, type Table } from '../engine/responses/table.js';
import { fileError, hashOf } from './files.js';

export interface TableOptions {
  /** Of a text file. UTF-8 by default. */
  encoding?: string;
  progress?: (fraction: number) => void;
}

const ZIP = '504b0304';
const COMPOUND_FILE = 'd0cf11e0';
const ENCODINGS: Way[] = [
  { description: "Excel's plain CSV, in Western Europe or the Americas", clauses: { encoding: 'windows-1252' } },
  { description: '"Unicode Text"', clauses: { encoding: 'utf-16' } },
];

function explained(error: unknown, path: string, encoding = 'UTF-8'): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (!code?.startsWith('ERR_ENCODING_')) return fileError(error, path);
  const cause =
    code === 'ERR_ENCODING_NOT_SUPPORTED' ? `No encoding is called ${encoding}.` : `This file is not ${encoding} text.`;
  return new Refusal(
    { message: `${cause} Save it as "CSV UTF-8", or name its encoding.${advice(ENCODINGS)}` },
    ENCODINGS,
  );
}

function refuseChanged(before: Stats, after: Stats): void {
  if (after.size !== before.size || after.mtimeMs !== before.mtimeMs)
    throw new InputError('This file changed while it was being read. Try again.');
}

/**
 * Lends `use` a file's tables: one for text, one a sheet for a workbook. Text is streamed, so they last only for the call.
 * `hash` is of the bytes that were read, once `use` has been through them all.
 */
export async function withTables<Value>(
  path: string,
  { encoding, progress }: TableOptions,
  use: (tables: Table[]) => Value,
): Promise<{ value: Value; hash?: string }> {
  let file = -1;
  let hash: string | undefined;
  function* chunks(size: number): Generator<string> {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const [digest, buffer] = [createHash('sha256'), Buffer.allocUnsafe(CHUNK)];
    for (let at = 0, count; (count = readSync(file, buffer, 0, CHUNK, at)); at += count) {
      digest.update(buffer.subarray(0, count));
      progress?.(at / size);
      yield decoder.decode(buffer.subarray(0, count), { stream: true });
    }
    hash = digest.digest('hex');
    yield decoder.decode();
  }
  try {
    const before = statSync(path);
    if (!before.isFile()) throw new InputError(`This is ${before.isDirectory() ? 'a folder, ' : ''}not a file.`);
    file = openSync(path, 'r');
    const start = Buffer.alloc(4);
    readSync(file, start, 0, 4, 0);
    if (start.toString('hex') === COMPOUND_FILE)
      throw new InputError(
        'This workbook is protected by a password, or in the old .xls format. Save it as .xlsx or CSV, without a password.',
      );
    let tables: Table[];
    if (start.toString('hex') === ZIP) {
      const { sheetsOf } = await import('./workbook.js');
      const bytes = readFileSync(file);
      [hash, tables] = [hashOf(bytes), await sheetsOf(bytes)];
    } else tables = [delimitedTable(() => chunks(before.size))];
    try {
      return { value: use(tables), hash };
    } finally {
      // Such a change also explains any fault that was found.
      refuseChanged(before, fstatSync(file));
    }
  } catch (error) {
    throw inFile(explained(error, path, encoding), path);
  } finally {
    if (file >= 0) closeSync(file);
  }
}

/** Every row of a CSV, TSV or XLSX file, as text. */
export async function readRows(path: string): Promise<{ sheet?: string; rows: string[][] }[]> {
  return (await withTables(path, {}, (tables) => tables.map((table) => ({ sheet: table.sheet, rows: rowsOf(table) }))))
    .value;
}
