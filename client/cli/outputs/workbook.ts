import writeExcelFile from 'write-excel-file/node';
import type { LazyResult } from '../../../server/engine/analysis/result.js';
import { studentColumns } from './students.js';

export function workbook(result: LazyResult): Promise<Uint8Array> {
  const columns = studentColumns(result);
  return writeExcelFile([
    columns.headers,
    ...Array.from(result.examinees, (student) => columns.row(student)),
  ]).toBuffer();
}
