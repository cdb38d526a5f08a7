// Tables as an .xlsx file (ECMA-376), a row at a time: the libraries that write one hold every cell in memory.
import { constants, deflateRawSync } from 'node:zlib';
import { escapeUTF8 } from 'entities/escape';
import { Zip, ZipPassThrough } from 'fflate';
import { inPieces, type Cell } from './csv.js';

export type Style = keyof typeof FORMATS;

export interface Row {
  cells: readonly Cell[];
  /** Of the texts among them. */
  styles: readonly Style[];
  /** In points; 0 leaves it to the spreadsheet. */
  height: number;
}

/** Its first row and column stay in view. */
export interface Sheet {
  name: string;
  /** Of each column, in characters. */
  widths: number[];
  rows: Iterable<Row>;
}

/** Excel refuses a longer cell. */
const CELL_CHARACTERS = 32_767;

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const font = (weight: string): string => `<font>${weight}<sz val="12"/><name val="Calibri"/></font>`;
const fill = (rgb: string): string =>
  `<fill><patternFill patternType="solid"><fgColor rgb="FF${rgb}"/></patternFill></fill>`;
const format = (fontId: number, fillId: number, alignment = ''): string =>
  `<xf numFmtId="0" fontId="${fontId}" fillId="${fillId}" borderId="0" xfId="0" applyFont="1" applyFill="1" applyAlignment="1"><alignment ${alignment}/></xf>`;

const FORMATS = {
  plain: format(0, 0),
  wrapped: format(0, 0, 'wrapText="1"'),
  green: format(0, 2),
  amber: format(0, 3),
  overTexts: format(1, 0, 'horizontal="left" wrapText="1"'),
  overFigures: format(1, 0, 'horizontal="right" wrapText="1"'),
};
/** What follows the place of a text in each style. */
const TEXT_TAGS = new Map(Object.keys(FORMATS).map((style, at) => [style, `${at ? ` s="${at}"` : ''} t="s"><v>`]));

// Excel reserves the first two fills.
const STYLES = `<styleSheet ${MAIN}>
<fonts>${font('')}${font('<b/>')}</fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>${fill('DCF0EC')}${fill('FCEBD5')}</fills>
<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs>${Object.values(FORMATS).join('')}</cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

const FROZEN =
  '<sheetViews><sheetView workbookViewId="0"><pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/></sheetView></sheetViews>';

const columnName = (index: number): string =>
  (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** `texts` numbers every text of the workbook, and gains this sheet's. */
function* sheetXml({ widths, rows }: Sheet, texts: Map<string, number>): Generator<string> {
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  yield `<worksheet ${MAIN}>${FROZEN}<cols>${columns.join('')}</cols><sheetData>`;
  const openings = widths.map((_, at) => `<c r="${columnName(at)}`);
  let number = 0;
  for (const { cells, styles, height } of rows) {
    const row = `${++number}"`;
    let xml = `<row r="${row}${height ? ` ht="${height}" customHeight="1"` : ''}>`;
    cells.forEach((cell, at) => {
      if (typeof cell === 'number') xml += `${openings[at]}${row}><v>${cell}</v></c>`;
      else if (cell) {
        if (!texts.has(cell)) texts.set(cell, texts.size);
        xml += `${openings[at]}${row}${TEXT_TAGS.get(styles[at])}${texts.get(cell)}</v></c>`;
      }
    });
    yield `${xml}</row>`;
  }
  yield '</sheetData></worksheet>';
}

function* textsXml(texts: Map<string, number>): Generator<string> {
  yield `<sst ${MAIN}>`;
  for (const text of texts.keys()) {
    const written = text
      .slice(0, CELL_CHARACTERS)
      // XML has no way to write these.
      .replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, '')
      // Excel reads _x0041_ as "A", unless its underscore is written that way too.
      .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
    yield `<si><t xml:space="preserve">${escapeUTF8(written)}</t></si>`;
  }
  yield '</sst>';
}

const relationships = (targets: [kind: string, path: string][]): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([kind, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${kind}" Target="${path}"/>`)
    .join('')}</Relationships>`;

function partsOf(sheets: Sheet[]): [path: string, xml: Iterable<string>][] {
  const texts = new Map<string, number>();
  const inner: [kind: string, path: string, xml: Iterable<string>][] = [
    ...sheets.map((sheet, at): (typeof inner)[number] => [
      'worksheet',
      `worksheets/sheet${at + 1}.xml`,
      sheetXml(sheet, texts),
    ]),
    ['sharedStrings', 'sharedStrings.xml', textsXml(texts)],
    ['styles', 'styles.xml', [STYLES]],
  ];
  const types = [['sheet.main', 'workbook.xml'], ...inner].map(
    ([kind, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`,
  );
  const names = sheets.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`);
  const outer = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${names.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(inner.map(([kind, path]) => [kind, path])),
  };
  return [
    ...Object.entries(outer).map(([path, xml]): [string, string[]] => [path, [xml]]),
    ...inner.map(([, path, xml]): [string, Iterable<string>] => [`xl/${path}`, xml]),
  ];
}

/** Node's zlib is several times as fast as fflate's own. Pieces that end in a flush join into one stream. */
class Deflated extends ZipPassThrough {
  override compression = 8;

  protected override process(piece: Uint8Array, last: boolean): void {
    const finishFlush = last ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    this.ondata(null, deflateRawSync(piece, { level: 3, finishFlush }), last);
  }
}

/** The file in pieces. Texts are stored as texts, so no id loses its zeros and none is taken for a formula. */
export function* spreadsheet(sheets: Sheet[]): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  for (const [path, xml] of partsOf(sheets)) {
    const entry = new Deflated(path);
    zip.add(entry);
    for (const piece of inPieces(xml, '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')) {
      entry.push(Buffer.from(piece));
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
