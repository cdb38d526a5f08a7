import type { Examinee, LazyResult } from '../../../server/engine/analysis/result.js';
import type { Content } from '../../../server/runner/output.js';
import { TIES_SHOWN } from '../../report/findings/verdicts.js';
import { PAGE_BYTES } from '../../report/host.js';
import { reportHtml } from './html.js';
import { resultJson, type Indexed } from './json.js';
import { studentsCsv } from './students.js';

export const RESULT_FORMATS = ['csv', 'xlsx', 'json', 'html'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

/** A page has no use for the calibration, and names only a few of a student's ties, which can run to thousands. */
function forPage(result: LazyResult): Indexed {
  const { length, columns } = result.examinees;
  function at(index: number): Examinee {
    const student = result.examinees.at(index)!;
    return student.tied && student.tied.length > TIES_SHOWN
      ? { ...student, tied: student.tied.slice(0, TIES_SHOWN + 1) }
      : student;
  }
  return { ...result, calibration: undefined, examinees: { length, at, columns } };
}

export async function renderResult(result: LazyResult, format: ResultFormat): Promise<Content> {
  switch (format) {
    case 'csv':
      return studentsCsv(result);
    case 'json':
      return resultJson(result);
    case 'html':
      return reportHtml(resultJson(forPage(result), PAGE_BYTES));
    case 'xlsx':
      return (await import('./workbook.js')).workbook(result);
  }
}

/** The HTML report of a comparison, a review or a study. */
export const renderPage = (result: { kind: string }): Content => reportHtml([Buffer.from(JSON.stringify(result))]);
