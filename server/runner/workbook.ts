import readWorkbook from 'read-excel-file/node';
import { InputError } from '../engine/errors.js';
import { tableOf, type Cell, type Table } from '../engine/responses/table.js';
import { unzipWithin } from '../engine/responses/zip.js';

const MOST_BYTES = 500_000_000;

export async function sheetsOf(bytes: Buffer): Promise<Table[]> {
  unzipWithin(bytes, (name) => /\.(xml|rels)$/.test(name), MOST_BYTES);
  const sheets = await readWorkbook(bytes, { trim: false }).catch(() => {
    throw new InputError('This is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.');
  });
  return sheets.map(({ sheet, data }) => tableOf(data as Cell[][], sheet));
}
