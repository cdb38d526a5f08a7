import type { LazyResult } from '../../../server/engine/analysis/result.js';
import type { Content } from '../../../server/runner/output.js';
import { PAGE_BYTES } from '../../report/host.js';
import { reportHtml } from './html.js';
import { resultJson } from './json.js';
import { studentsCsv } from './students.js';

export const RESULT_FORMATS = ['csv', 'xlsx', 'json', 'html'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export async function renderResult(result: LazyResult, format: ResultFormat): Promise<Content> {
  switch (format) {
    case 'csv':
      return studentsCsv(result);
    case 'json':
      return resultJson(result);
    case 'html':
      return reportHtml(resultJson(result, PAGE_BYTES));
    case 'xlsx':
      return (await import('./workbook.js')).workbook(result);
  }
}

/** The HTML report of a comparison, a review or a study. */
export const renderPage = (result: { kind: string }): Content => reportHtml([JSON.stringify(result)]);
