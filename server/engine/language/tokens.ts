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

/** A line of the file, or several when a block spans them. It excludes its line end. */
export interface Line extends Span {
  tokens: Token[];
  comment: Span | undefined;
}

const GAP = /[ \t\v\f,\u00A0\u1680\u2000-\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF]*/y;
const WORD = /[^\s,\u200B"“”„#*()]+/y;
const REST = /[^\r\n]*/y;
const UNESCAPED = /[^"\\\r\n]*/y;
// Word processors curl inner quotations too, and languages differ in which mark opens.
const CURLY = /“[^“”\r\n]*(?:“[^“”\r\n]*”[^“”\r\n]*){0,50}”|[“”„][^“”\r\n]*[“”]/y;
const ITEM_LINE = /[\r\n][^\S\r\n]*item(?!\S)/i;
const WHOLE_ITEM_LINE = /[\r\n][^\S\r\n]*item[^\S\r\n]+\S+[^\S\r\n]*(?:$|[\r\n#"“]|(?:omit|in|on)\s)/i;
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

/** Every line, empty ones too. Whatever lies between a line's tokens is spaces or commas, so nothing is lost. */
export function linesOf(text: string, from = 0, stopsAt?: (start: number) => boolean): Line[] {
  const lines: Line[] = [];
  const tokens: Token[] = [];
  for (let start = from; start <= text.length && !stopsAt?.(start);) {
    let count = 0;
    let at = endOf(GAP, text, start);
    while (at < text.length && text[at] !== '\n' && text[at] !== '\r' && text[at] !== '#') {
      const token = tokenAt(text, at);
      tokens[count++] = token;
      at = endOf(GAP, text, token.end);
    }
    const comment = text[at] === '#' ? { start: at, end: endOf(REST, text, at) } : undefined;
    const end = comment?.end ?? at;
    // A copy has no spare room, which matters with a hundred thousand lines.
    lines.push({ start, end, tokens: count ? tokens.slice(0, count) : NONE, comment });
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
  for (const ends = new RegExp(LINE_END); ends.test(text);) starts.push(ends.lastIndex);
  return (offset) => {
    const index = Math.max(0, indexAt(starts, offset, Number));
    return { line: index + 1, column: Math.max(0, offset - starts[index]) + 1 };
  };
}
