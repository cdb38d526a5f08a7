import { InputError } from '../errors.js';
import { figure } from '../wording.js';

/** Offsets into the text, in UTF-16 units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** The kinds of thing that have a name. Each has its own namespace; a label's is its item or scale. */
export type NameKind = 'attribute' | 'misconception' | 'scale' | 'testlet' | 'item' | 'form' | 'label';
export type Role = NameKind | 'keyword' | 'bits' | 'text' | 'path' | 'column' | 'value';

export interface Token extends Span {
  /** A `block` is text between triple quotes. */
  kind: 'word' | 'quoted' | 'block' | '*' | '(' | ')';
  /** Without quotes or escapes. Names are in NFC once the parser has given them a role. */
  value: string;
  unclosed: boolean;
  /** What the parser took it for. */
  role: Role | undefined;
}

/** A line of the file, or several when they are empty or a block spans them. It excludes its line end. */
export class Line implements Span {
  constructor(
    public start: number,
    public end: number,
    readonly tokens: Token[],
    private readonly commentLength: number,
  ) {}

  /** Made when asked for, since a file can hold millions. */
  get comment(): Span | undefined {
    return this.commentLength ? { start: this.end - this.commentLength, end: this.end } : undefined;
  }
}

// Besides white space: the commas of other scripts, and the invisible marks that right-to-left typing leaves.
const SEPARATORS = ',\uFF0C\u3001\u060C\u200B\u200E\u200F\u061C';
const GAP = new RegExp(`[ \t\v\f\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF${SEPARATORS}]*`, 'y');
const WORD = new RegExp(`[^\\s${SEPARATORS}"“”„#*()]+`, 'y');
const EMPTY_LINES = /[ \t\r\n]*[\r\n]/y;
const REST = /[^\r\n]*/y;
const UNESCAPED = /[^"\\\r\n]*/y;
// Word processors curl inner quotations too, and languages differ in which mark opens.
const CURLY = /“[^“”\r\n]*(?:“[^“”\r\n]*”[^“”\r\n]*){0,50}”|[“”„][^“”\r\n]*[“”]/y;
const ITEM_LINE = /[\r\n][^\S\r\n]*item(?!\S)/i;
const WHOLE_ITEM_LINE =
  /[\r\n][^\S\r\n]*item[ \t]+(?:["“]|[^\s:]+(?:[ \t]+(?:omit|in[ \t]+\S+)){0,2}[ \t]*(?:$|[\r\n#"“]|on[ \t]+\S+[ \t]+needs\s))/i;
export const LINE_END = /\r\n?|\n/g;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

const tokenOf = (kind: Token['kind'], value: string, start: number, end: number, unclosed = false): Token => ({
  kind,
  value,
  start,
  end,
  unclosed,
  role: undefined,
});

function dedent(raw: string): string {
  const [first, ...rest] = raw.split(LINE_END);
  if (!rest.length) return first;
  if (!rest.at(-1)?.trim()) rest.pop();
  const indent = rest.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [...(first.trim() ? [first] : []), ...rest.map((line) => line.slice(indent))].join('\n');
}

function block(text: string, start: number): Token {
  let close = text.indexOf('"""', start + 3);
  const body = text.slice(start + 3, close < 0 ? undefined : close);
  // Triple quotes that follow a word and a space, with an item in between, open the text of a later line.
  const opensAnother = WHOLE_ITEM_LINE.test(body) && /\S[^\S\r\n]+$/.test(body.slice(-200));
  if (close >= 0 && !opensAnother) {
    while (text[close + 3] === '"') close++;
    return tokenOf('block', dedent(text.slice(start + 3, close)), start, close + 3);
  }
  const item = body.search(ITEM_LINE);
  const kept = (item < 0 ? body : body.slice(0, item)).trimEnd();
  return tokenOf('block', dedent(kept), start, start + 3 + kept.length, true);
}

function endOfStraight(text: string, start: number): number {
  let at = endOf(UNESCAPED, text, start + 1);
  while (text[at] === '\\') at = endOf(UNESCAPED, text, at + (text[at + 1] === '"' || text[at + 1] === '\\' ? 2 : 1));
  return text[at] === '"' ? at + 1 : -1;
}

function quoted(text: string, start: number): Token {
  if (text.startsWith('"""', start)) return block(text, start);
  const closed = text[start] === '"' ? endOfStraight(text, start) : endOf(CURLY, text, start);
  const end = closed < 0 ? endOf(REST, text, start) : closed;
  const raw = text.slice(start + 1, closed < 0 ? end : end - 1);
  return tokenOf('quoted', raw.includes('\\') ? raw.replace(/\\(["\\])/g, '$1') : raw, start, end, closed < 0);
}

function tokenAt(text: string, start: number): Token {
  const first = text[start];
  if (first === '*' || first === '(' || first === ')') return tokenOf(first, first, start, start + 1);
  const end = endOf(WORD, text, start);
  return end < 0 ? quoted(text, start) : tokenOf('word', text.slice(start, end), start, end);
}

const NONE: Token[] = [];

// More than a test within the other limits can use. They bound the memory that data of another kind would take.
const MOST = { lines: 500_000, words: 3_500_000, 'words on a line': 200_000 };

function refuse(what: keyof typeof MOST): never {
  throw new InputError(`A test has at most ${figure(MOST[what])} ${what}, besides its texts and comments.`);
}

/** Where the run of empty lines ends that holds the line end at `at`. */
function endOfEmpty(text: string, at: number): number {
  const next = endOf(EMPTY_LINES, text, at);
  return next < 0 ? at : next - (text.startsWith('\r\n', next - 2) ? 2 : 1);
}

/**
 * Every line, empty ones too. Whatever lies between a line's tokens is spaces or commas, so nothing is lost.
 * Throws an InputError for a text that is too large.
 */
export function linesOf(text: string, from = 0, stopsAt?: (start: number) => boolean): Line[] {
  const lines: Line[] = [];
  const tokens: Token[] = [];
  let [filled, words] = [0, 0];
  for (let start = from; start <= text.length && !stopsAt?.(start);) {
    let count = 0;
    let at = endOf(GAP, text, start);
    while (at < text.length && text[at] !== '\n' && text[at] !== '\r' && text[at] !== '#') {
      const token = tokenAt(text, at);
      tokens[count++] = token;
      if (count > MOST['words on a line']) refuse('words on a line');
      at = endOf(GAP, text, token.end);
    }
    const commentLength = text[at] === '#' ? endOf(REST, text, at) - at : 0;
    if (count && ++filled > MOST.lines) refuse('lines');
    if ((words += count) > MOST.words) refuse('words');
    const end = count || commentLength ? at + commentLength : endOfEmpty(text, at);
    // A copy has no spare room, which matters with a hundred thousand lines.
    lines.push(new Line(start, end, count ? tokens.slice(0, count) : NONE, commentLength));
    start = end + (text.startsWith('\r\n', end) ? 2 : 1);
  }
  return lines;
}

/** The position of the last entry that starts at or before the offset, or -1. */
export function indexAt<Entry>(entries: readonly Entry[], offset: number, startOf: (entry: Entry) => number): number {
  let [low, high] = [-1, entries.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (startOf(entries[middle]) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Gives the line and column of an offset, from 1. */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  let ends: RegExp | undefined = new RegExp(LINE_END);
  return (offset) => {
    while (ends && starts[starts.length - 1] <= offset)
      if (ends.test(text)) starts.push(ends.lastIndex);
      else ends = undefined;
    const index = Math.max(0, indexAt(starts, offset, Number));
    return { line: index + 1, column: Math.max(0, offset - starts[index]) + 1 };
  };
}
