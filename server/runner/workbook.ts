import { zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../engine/errors.js';
import { tableOf, type Cell, type Table } from '../engine/responses/table.js';
import { unzipWithin } from '../engine/responses/zip.js';
import { figure } from '../engine/wording.js';

/** The library calls itself after each few milliseconds of a sheet, and its stack ends some way past this. */
const MOST_BYTES = 250_000_000;
const MOST_CELLS = 50_000_000;

const latin1 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

/** The library fills the whole rectangle up to the farthest cell, however few cells there are. */
function rectangleOf(sheet: string): number {
  let [rows, columns] = [0, 26];
  for (const [, row] of sheet.matchAll(/row r="(\d+)"[^>]*(?<!\/)>/g)) rows = Math.max(rows, +row);
  for (const [, letters] of sheet.matchAll(/ r="([A-Z]{2,})\d+"[^>]*(?<!\/)>/g))
    columns = Math.max(
      columns,
      letters.split('').reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
    );
  return / r="[A-Z]*\d{8}/.test(sheet) ? Infinity : rows * columns;
}

/** By style, how many digits a format such as 00000 shows. */
function paddedStyles(styles: string): Map<string, number> {
  const formats = new Map(
    [...styles.matchAll(/numFmtId="(\d+)" formatCode="(00+)"|formatCode="(00+)" numFmtId="(\d+)"/g)].map(
      ([, a, b, c, d]) => [a ?? d, (b ?? c).length],
    ),
  );
  const used = /cellXfs\b.*cellXfs>/s.exec(styles)?.[0].match(/<(?:\w+:)?xf\b[^>]*>/g) ?? [];
  const widths = used.map((style) => formats.get(/numFmtId="(\d+)"/.exec(style)?.[1] ?? ''));
  return new Map(widths.flatMap((width, style) => (width ? [[String(style), width]] : [])));
}

/** The library drops errors such as #REF!, and an id's leading zeros where a format shows them. As text both survive. */
function asShown(sheet: string, padded: Map<string, number>): string {
  const kept = sheet.includes(' t="e"') ? sheet.replace(/(<(?:\w+:)?c [^>]*)t="e"/g, '$1t="str"') : sheet;
  if (!padded.size) return kept;
  const numbers = new RegExp(`<c (r="\\w+") s="(${[...padded.keys()].join('|')})"(?: t="n")?><v>(\\d+)</v>`, 'g');
  return kept.replace(
    numbers,
    (_, place: string, style: string, digits: string) =>
      `<c ${place} t="str"><v>${digits.padStart(padded.get(style)!, '0')}</v>`,
  );
}

/** The workbook with only the parts that were checked, stored, so that nothing is left to expand. */
function checked(bytes: Uint8Array): Uint8Array {
  const parts = unzipWithin(bytes, (name) => /\.(xml|rels)$/.test(name), MOST_BYTES);
  const padded = paddedStyles(latin1(parts['xl/styles.xml'] ?? new Uint8Array()));
  let cells = 0;
  for (const [name, part] of Object.entries(parts)) {
    const sheet = latin1(part);
    if (!sheet.includes('sheetData')) continue;
    if ((cells += rectangleOf(sheet)) > MOST_CELLS)
      throw new InputError(
        `This workbook's sheets span more than the limit of ${figure(MOST_CELLS)} cells. Delete any stray cell far from the table, or save the responses as CSV.`,
      );
    const shown = asShown(sheet, padded);
    if (shown !== sheet) parts[name] = Buffer.from(shown, 'latin1');
  }
  return zipSync(parts, { level: 0 });
}

export async function sheetsOf(bytes: Uint8Array): Promise<Table[]> {
  const { buffer, byteOffset, length } = checked(bytes);
  // Digits stay as they are stored, since an id may be too long for a number.
  const parseNumber = (text: string): string => (/^\d+$/.test(text) ? text : String(+Number(text).toPrecision(15)));
  const sheets = await readWorkbook(Buffer.from(buffer, byteOffset, length), { trim: false, parseNumber }).catch(
    (error: unknown) => {
      if (!(error instanceof RangeError)) return [];
      throw new InputError('This workbook is too large to read on this machine. Save the responses as CSV.');
    },
  );
  if (!sheets.length)
    throw new InputError('This is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.');
  return sheets.map(({ sheet, data }) => tableOf(data as Cell[][], sheet));
}
