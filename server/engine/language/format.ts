import { analyse } from './analyse.js';
import { applyEdits, lineEndOf, replace, sourceOf, startOf, type TextEdit } from './edits/text.js';
import { alignDeclarations, alignOptions, padder, type OptionCells } from './layout.js';
import type { Analysis } from './source.js';
import type { Statement } from './syntax.js';
import type { Line, Token } from './tokens.js';

/** Tokens as they were typed, a space apart, with keywords in lower case. */
function joined(analysis: Analysis, tokens: readonly Token[]): string {
  let text = '';
  tokens.forEach((token, at) => {
    if (at && token.kind !== '(' && token.kind !== ')' && tokens[at - 1].kind !== '(') text += ' ';
    text += token.role === 'keyword' ? token.value.toLowerCase() : sourceOf(analysis, token);
  });
  return text;
}

function cellsOf(analysis: Analysis, { line: { tokens }, star, text, why }: Statement): OptionCells {
  const from = star ? 2 : 1;
  const rest = tokens.findIndex((token, at) => token === text || (why && tokens[at + 1] === why));
  const to = rest < 0 ? tokens.length : rest;
  const [label, coding] = [tokens.slice(from - 1, from), tokens.slice(from, to)].map((part) => joined(analysis, part));
  return { key: !!star, label, coding, rest: joined(analysis, tokens.slice(to)) };
}

/** The lines of one run, without their comments. */
function layOut(analysis: Analysis, run: Statement[]): string[] {
  const { kind } = run[0];
  if (kind === 'option') return alignOptions(run.map((statement) => cellsOf(analysis, statement)));
  if (kind !== 'attribute' && kind !== 'misconception' && kind !== 'testlet')
    return run.map(({ line }) => joined(analysis, line.tokens));
  return alignDeclarations(
    run.map(({ line: { tokens } }) => [joined(analysis, tokens.slice(0, 2)), joined(analysis, tokens.slice(2))]),
  );
}

/** Statements that are aligned together: the options of an item, or lines of one kind with no empty line between. */
function runsOf({ lines, statements }: Analysis): Statement[][] {
  const runs: Statement[][] = [];
  let next = 0;
  let open: Statement['kind'] | undefined;
  for (const line of lines) {
    const statement = line.tokens.length ? statements[next++] : undefined;
    if (!statement || statement.slip) {
      if ((statement || !line.comment) && open !== 'option') open = undefined;
      continue;
    }
    if (statement.kind !== open) runs.push([]);
    open = statement.kind;
    runs[runs.length - 1].push(statement);
  }
  return runs;
}

const commentOf = (analysis: Analysis, { comment }: Line): string =>
  comment ? sourceOf(analysis, comment).trimEnd() : '';

/** One edit for each line that changes. A line that cannot be read stays as it is, and so does the inside of a text. */
export function formatEdits(analysis: Analysis): TextEdit[] {
  const { lines, statements, text } = analysis;
  const laidOut = new Map<Line, string>();
  for (const run of runsOf(analysis)) {
    const bodies = layOut(analysis, run);
    const pad = padder(bodies.filter((_, at) => run[at].line.comment));
    run.forEach(({ line }, at) =>
      laidOut.set(line, line.comment ? `${pad(bodies[at])}  ${commentOf(analysis, line)}` : bodies[at]),
    );
  }

  const edits: TextEdit[] = [];
  const lineEnd = lineEndOf(text);
  let at = lines.length ? startOf(analysis, lines[0]) : 0;
  const first = at;
  let next = 0;
  let parted = false;
  for (const line of lines) {
    const before: Statement | undefined = statements[next - 1];
    if (line.tokens.length) next++;
    else if (!line.comment) {
      parted = true;
      continue;
    }
    const start = startOf(analysis, line);
    const amongOptions =
      statements[next]?.kind === 'option' || (before?.kind === 'option' && !parted && line.comment?.start !== start);
    const body = line.tokens.length
      ? (laidOut.get(line) ?? text.slice(start, line.end))
      : (amongOptions ? '  ' : '') + commentOf(analysis, line);
    const followsOption =
      line.tokens.length > 0 &&
      statements[next - 1].kind !== 'option' &&
      before?.kind === 'option' &&
      at === before.line.end;
    const gap = at === first ? '' : lineEnd.repeat(parted || (followsOption && laidOut.has(line)) ? 2 : 1);
    if (text.slice(at, start) !== gap) edits.push(replace({ start: at, end: start }, gap));
    if (text.slice(start, line.end) !== body) edits.push(replace({ start, end: line.end }, body));
    [at, parted] = [line.end, false];
  }
  const tail = at === first ? '' : lineEnd;
  if (lines.length && text.slice(at) !== tail) edits.push(replace({ start: at, end: text.length }, tail));
  return edits;
}

/** The text with its options aligned. It means the same test and keeps every comment. */
export const format = (text: string): string => applyEdits(text, formatEdits(analyse(text)));
