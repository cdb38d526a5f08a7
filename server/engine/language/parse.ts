import { declaredIn, parseLine, type Declared, type Statement } from './syntax.js';
import { indexAt, linesOf, type Line, type Span } from './tokens.js';

/** A text as lines and statements, before any name is looked up. */
export interface Parsed {
  text: string;
  lines: Line[];
  statements: Statement[];
  declared: Declared;
}

export function parse(text: string): Parsed {
  const lines = linesOf(text);
  const declared = declaredIn(lines);
  const statements: Statement[] = [];
  for (const line of lines) if (line.tokens.length) statements.push(parseLine(line, declared)[0]);
  return { text, lines, statements, declared };
}

function shift(span: Span | undefined, by: number): void {
  if (!span) return;
  span.start += by;
  span.end += by;
}

/** How many characters two texts share at their start, and then at their end. */
function shared(old: string, text: string): [number, number] {
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old.charCodeAt(head) === text.charCodeAt(head)) head++;
  while (head + tail < most && old.charCodeAt(old.length - 1 - tail) === text.charCodeAt(text.length - 1 - tail))
    tail++;
  return [head, tail];
}

/** Where an unclosed block ends depends on what follows it. */
const looksAhead = ({ slip, line }: Statement): boolean => !!slip && !!line.tokens.at(-1)?.unclosed;

const namesIn = ({ attribute, misconception }: Declared): string =>
  JSON.stringify([[...attribute], [...misconception]]);

/** As `parse`, but only the lines that changed are read again. The others are taken out of `old`, which is spoilt. */
export function reparse(old: Parsed, text: string): Parsed {
  const [head, tail] = shared(old.text, text);
  const by = text.length - old.text.length;
  const lineAt = (offset: number): number => indexAt(old.lines, offset, ({ start }) => start);
  // A line that has become empty joins the empty ones above it.
  const first = lineAt(Math.min(head - 1, old.statements.find(looksAhead)?.line.start ?? head)) - 1;
  let resumed = old.lines.length;
  const fresh = linesOf(text, old.lines[first]?.start, (start) => {
    const index = start > text.length - tail ? lineAt(start - by) : -1;
    if (old.lines[index]?.start === start - by) resumed = index;
    return resumed === index;
  });
  const [before, after] = [old.lines.slice(0, Math.max(0, first)), old.lines.slice(resumed)];
  const [from, to] = [fresh[0].start, after[0]?.start ?? Infinity];
  const above = old.statements.filter(({ line }) => line.start < from);
  const below = old.statements.filter(({ line }) => line.start >= to);
  for (const { vector } of below) shift(vector, by);
  for (const line of after) {
    shift(line, by);
    for (const token of line.tokens) shift(token, by);
  }

  const lines = before.concat(fresh, after);
  const declared = declaredIn(lines);
  // Declared names bear on how any line is read.
  if (namesIn(declared) !== namesIn(old.declared)) return parse(text);
  const read = (line: Line): Statement => parseLine(line, declared)[0];
  const statements = above.concat(fresh.filter(({ tokens }) => tokens.length).map(read), below);
  // An option can be at fault through the lines above it.
  return {
    text,
    lines,
    declared,
    statements: statements.map((statement) => (statement.slip ? read(statement.line) : statement)),
  };
}
