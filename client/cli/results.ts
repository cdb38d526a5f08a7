import { parseSaved, type Saved } from '../../server/engine/analysis/saved.js';
import type { FitResult, LazyResult, Source } from '../../server/engine/analysis/result.js';
import { hashOf, readBytes } from '../../server/runner/files.js';
import { writeWhole, type Content } from '../../server/runner/output.js';
import { notice, print, printJson } from './door.js';
import { formatOf } from './inputs.js';
import { csvFile } from './outputs/csv.js';
import { studyRows } from './texts/study.js';
import { renderPage, renderResult, RESULT_FORMATS } from './outputs/index.js';

/** The longest string that Node holds. */
const SAVED_BYTES = 536_000_000;
export const PAGE_FORMATS = ['json', 'html'] as const;
export const STUDY_FORMATS = [...PAGE_FORMATS, 'csv'] as const;

/** Apart from the parsing, so that the bytes can be freed by then. */
function readSaved(path: string): { text: string; hash: string } {
  const bytes = readBytes(path, SAVED_BYTES);
  return { text: new TextDecoder().decode(bytes), hash: hashOf(bytes) };
}

export function loadSaved(path: string): { saved: Saved; source: Source } {
  const { text, hash } = readSaved(path);
  return { saved: parseSaved(text, path), source: { path, hash } };
}

type Result = LazyResult | Exclude<Saved, FitResult>;

async function contentOf(result: Result, path: string): Promise<Content> {
  if (!('kind' in result)) return renderResult(result, formatOf(path, RESULT_FORMATS));
  const format = formatOf(path, result.kind === 'study' ? STUDY_FORMATS : PAGE_FORMATS);
  if (format === 'csv' && result.kind === 'study') return csvFile(studyRows(result));
  return format === 'html' ? renderPage(result) : `${JSON.stringify(result, null, 1)}\n`;
}

/** Writes a result to `out`, and prints it as JSON or as text for people. */
export async function deliver(
  result: Result,
  { out, json }: { out?: string; json?: boolean },
  forPeople: () => string,
): Promise<void> {
  if (out !== undefined) await writeWhole(out, await contentOf(result, out));
  if (json) await ('kind' in result ? printJson(result) : print(await renderResult(result, 'json')));
  else await print(forPeople());
  for (const warning of result.warnings) notice(warning);
  if (out) notice(`Wrote ${out}`);
}
