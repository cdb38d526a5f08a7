import { InputError, UsageError } from '../errors.js';
import type { Test } from '../qmatrix/test.js';
import type { Responses } from '../responses/coded.js';
import { listed } from '../wording.js';
import { writeGift } from './banks/gift.js';
import { writeMoodle } from './banks/moodle.js';
import { isQuestion, outgoing } from './banks/outgoing.js';
import { writeQti } from './banks/qti-write.js';
import { escaped } from './banks/tree.js';
import { EXPORT_FORMATS, type ExportFormat } from './formats.js';
import { caveats, matrixRows, numberedResponses } from './matrix/write.js';
import { printable } from './printable.js';
import { responseRows, type Rows } from './responses.js';

/** Text, the bytes of a zip file, or the rows of a CSV. */
export type ExportedFile = string | Uint8Array | { rows: Rows };

export interface Exported {
  file: ExportedFile;
  /** The key of a printable test, or the responses that go with a Q-matrix. */
  companion?: ExportedFile;
  notices: string[];
}

export interface ExportInputs {
  responses?: Responses;
  /** Renders a markdown test's TEXT, with figures as data URLs. Without it, TEXT is shown as it is typed. */
  toHtml?: (text: string) => string;
}

const BANKS = { gift: writeGift, moodle: writeMoodle, qti: writeQti };

/** The formulas that the renderer could not typeset, which would otherwise reach students unseen. */
function badFormulas({ items, testlets }: Test, toHtml: (text: string) => string): string[] {
  const isBad = (text?: string): boolean => !!text?.includes('$') && toHtml(text).includes('class="katex-error"');
  const places = [
    ...testlets.filter(({ text }) => isBad(text)).map(({ name }) => name),
    ...items
      .filter((item) => [item, ...(item.kind === 'choice' ? item.options : [])].some(({ text }) => isBad(text)))
      .map(({ id }) => id),
  ];
  return places.length
    ? [`A formula in ${listed(places)} cannot be typeset. Mend it, or write a dollar sign as \\$.`]
    : [];
}

export function exportTest(
  test: Test,
  format: ExportFormat,
  { responses, toHtml = escaped }: ExportInputs = {},
): Exported {
  if (!Object.hasOwn(EXPORT_FORMATS, format))
    throw new UsageError(`There is no format ${format}, only ${listed(Object.keys(EXPORT_FORMATS))}.`);
  if (format === 'responses') {
    if (!responses) throw new UsageError('There are no responses to export.');
    return { file: { rows: responseRows(test, responses) }, notices: [] };
  }
  if (format === 'gdina' || format === 'cdm')
    return {
      file: { rows: matrixRows(test, format) },
      companion: responses && { rows: numberedResponses(test, responses) },
      notices: caveats(test, format, responses),
    };

  if (format === 'html') {
    const { paper, key } = printable(test, toHtml);
    return { file: paper, companion: key, notices: badFormulas(test, toHtml) };
  }
  const bank = outgoing(test, toHtml);
  if (!bank.questions.length)
    throw new InputError('A question bank holds choice items, and this test has none. Print it with --to html.');
  const others = test.items.filter((item) => !isQuestion(item)).map(({ id }) => id);
  const notices = others.length
    ? [`A bank holds only choice items with a key, so these are no questions in it: ${listed(others)}.`]
    : [];
  return { file: BANKS[format](bank), notices };
}
