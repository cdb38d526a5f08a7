import { parseSaved, type Saved } from '../../server/engine/analysis/saved.js';
import type { LazyResult, Source } from '../../server/engine/analysis/result.js';
import { hashOf, readBytes } from '../../server/runner/files.js';
import { writeWhole } from '../../server/runner/output.js';
import { notice, print, printJson } from './door.js';
import { formatOf } from './inputs.js';
import { renderPage, renderResult, RESULT_FORMATS } from './outputs/index.js';

/** The longest string that Node holds. */
const SAVED_BYTES = 536_000_000;
export const PAGE_FORMATS = ['json', 'html'] as const;

export function loadSaved(path: string): { saved: Saved; source: Source } {
  const bytes = readBytes(path, SAVED_BYTES);
  return { saved: parseSaved(new TextDecoder().decode(bytes), path), source: { path, hash: hashOf(bytes) } };
}

/** Writes a result to `out`, prints it as JSON, or both. With neither, it prints the text for people. */
export async function deliver(
  result: LazyResult | { kind: string; warnings: string[] },
  { out, json }: { out?: string; json?: boolean },
  forPeople: () => string,
): Promise<void> {
  if (out && 'kind' in result)
    await writeWhole(
      out,
      formatOf(out, PAGE_FORMATS) === 'html' ? renderPage(result) : `${JSON.stringify(result, null, 1)}\n`,
    );
  else if (out && 'examinees' in result)
    await writeWhole(out, await renderResult(result, formatOf(out, RESULT_FORMATS)));
  if (json) await ('kind' in result ? printJson(result) : print(await renderResult(result, 'json')));
  else await print(forPeople());
  for (const warning of result.warnings) notice(warning);
  if (out) notice(`Wrote ${out}`);
}
