import Papa from 'papaparse';
import { InputError } from '../errors.js';
import { groupBy } from '../lists.js';
import { figure } from '../wording.js';
import type { Skimmer, Table } from './table.js';

const DELIMITERS = ['\t', ',', ';', '|'];
const SEPARATOR_LINE = /^"?sep=(.)"?\n/i;
/** Rows die young when chunks are this small, which spares the garbage collector. */
export const CHUNK = 1 << 15;
const DOS_END = '\x1a';
const LONGEST_ROW = 10_000_000;

interface Parsed {
  data: string[][];
  errors: Papa.ParseError[];
  meta: { cursor: number };
}

const parse = (text: string, delimiter: string, more: boolean): Parsed =>
  new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, more) as Parsed;

/** The delimiter that gives the largest share of rows one width. Papa's own guess is misled by titles and decimal commas. */
function delimiterOf(opening: string): string {
  // A space before a quote would hide the quote, so there it counts as a part of the delimiter.
  const spaced = [', ', '; '].filter((delimiter) => opening.includes(`${delimiter}"`));
  const quotedWords = /^"[^"\n]*" "/.test(opening) ? [' '] : [];
  let best = { delimiter: ',', share: 0, width: 0 };
  for (const delimiter of [...spaced, ...DELIMITERS, ...quotedWords].filter((candidate) =>
    opening.includes(candidate),
  )) {
    const { data, errors } = parse(opening, delimiter, false);
    const rows = data.filter((row) => row.length > 1 || row[0]);
    for (const [width, { length }] of groupBy(rows, (row) => row.length)) {
      const share = length / (rows.length + errors.length);
      const wider = width > best.width && !best.delimiter.startsWith(delimiter);
      if (width > 1 && (share > best.share || (share === best.share && wider))) best = { delimiter, share, width };
    }
  }
  return best.delimiter;
}

/** The same text with one kind of line end. */
function* evenLines(chunks: Iterable<string>): Generator<string> {
  let afterReturn = false;
  for (const chunk of chunks) {
    const text: string = afterReturn && chunk[0] === '\n' ? chunk.slice(1) : chunk;
    if (chunk) afterReturn = chunk.endsWith('\r');
    yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }
}

/** `take` returns the rows that are whole, and how much of the text they took. */
function* batchesOf(
  chunks: Iterable<string>,
  take: (text: string, more: boolean) => Parsed,
  skim?: (text: string) => ReturnType<Skimmer>,
): Generator<string[][]> {
  let pending = '';
  let wanted = CHUNK / 2;
  let rows = 0;
  function next(more: boolean): string[][] {
    const skimmed = skim?.(pending) ?? { cursor: 0, rows: 0 };
    rows += skimmed.rows;
    pending = pending.slice(skimmed.cursor);
    const { data, errors, meta } = take(pending, more);
    const broken = errors.find(({ row = 0 }) => row < data.length);
    if (broken)
      throw new InputError({
        line: rows + (broken.row ?? 0) + 1,
        message:
          broken.code === 'MissingQuotes'
            ? 'A quote opens in this row and never closes. The file may be cut short: export it again.'
            : 'A quoted cell in this row goes on after its closing quote. Inside quotes, write a quote twice ("").',
      });
    rows += data.length;
    pending = pending.slice(meta.cursor);
    if (more && pending.length > LONGEST_ROW)
      throw new InputError({
        line: rows + 1,
        message: `This row is past the limit of ${figure(LONGEST_ROW)} characters. Is a quote left open?`,
      });
    // Doubling keeps the time linear when a row is longer than a chunk.
    wanted = 2 * pending.length;
    return data;
  }
  for (const chunk of evenLines(chunks)) if ((pending += chunk).length > wanted) yield next(true);
  // Old scanners end a file with Ctrl-Z.
  pending = pending.replace(DOS_END, '').replace(/\n$/, '');
  if (pending) yield next(false);
}

function takeLines(text: string, more: boolean): Parsed {
  const lines = text.split('\n');
  const rest = more ? (lines.pop() ?? '') : '';
  return { data: lines.map((line) => [line]), errors: [], meta: { cursor: text.length - rest.length } };
}

/** CSV, TSV and their kin. `chunks` is called for each pass over the text. */
export function delimitedTable(chunks: () => Iterable<string>): Table {
  let [opening, lines] = ['', 0];
  for (const chunk of evenLines(chunks())) {
    opening += chunk;
    lines += chunk.split('\n').length - 1;
    if (opening.length > LONGEST_ROW / 10 || (opening.length >= CHUNK && lines > 8)) break;
  }
  const declared = SEPARATOR_LINE.exec(opening);
  // The opening's last line may be cut short.
  const delimiter =
    declared?.[1] ??
    delimiterOf(opening.length < CHUNK ? opening : opening.slice(0, opening.lastIndexOf('\n') + 1 || undefined));
  return {
    *batches(skim) {
      let first = Boolean(declared);
      for (const batch of batchesOf(
        chunks(),
        (text, more) => parse(text, delimiter, more),
        skim && ((text) => skim(text, delimiter)),
      )) {
        if (first && batch.length) [batch[0], first] = [[''], false];
        yield batch;
      }
    },
    lines: { batches: () => batchesOf(chunks(), takeLines) },
  };
}

export const textTable = (text: string): Table =>
  delimitedTable(function* () {
    for (let start = text[0] === '\uFEFF' ? 1 : 0; start < text.length; start += CHUNK)
      yield text.slice(start, start + CHUNK);
  });
