import type { Analysis } from '../source.js';
import type { Line, Span, Token } from '../tokens.js';

/** Offsets are into the text that was analysed. The edits of one list never overlap. */
export interface TextEdit extends Span {
  text: string;
}

export const replace = ({ start, end }: Span, text: string): TextEdit => ({ start, end, text });
export const insert = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** Insertions at one place keep the order of the list. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < at) throw new Error('Two edits overlap.');
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

export const sourceOf = ({ text }: Analysis, { start, end }: Span): string => text.slice(start, end);

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** New lines, with the file's own line ends. */
export const withLineEnds = ({ text }: Analysis, lines: string): string => lines.replaceAll('\n', lineEndOf(text));

export const insertAfter = (analysis: Analysis, line: Line, lines: string): TextEdit =>
  insert(line.end, withLineEnds(analysis, `\n${lines}`));

/** Where a line begins, behind any byte order mark. */
export const startOf = ({ text }: Analysis, line: Line): number => line.start + Number(text[line.start] === '\uFEFF');

/** Removes a statement. Its comment stays. */
export function removeLine(analysis: Analysis, line: Line): TextEdit {
  if (line.comment) return replace({ start: line.tokens[0].start, end: line.comment.start }, '');
  const end = Math.min(analysis.text.length, line.end + (analysis.text.startsWith('\r\n', line.end) ? 2 : 1));
  return replace({ start: startOf(analysis, line), end }, '');
}

/** Removes a token that is not its line's first, with the space before it. */
export const removeToken = ({ tokens }: Line, token: Token): TextEdit =>
  replace({ start: tokens[tokens.indexOf(token) - 1].end, end: token.end }, '');

/** Adds to the comment at the end of a line, or starts one. */
export function addComment(line: Line, comment: string): TextEdit {
  const at = line.comment?.end ?? line.tokens.at(-1)?.end ?? line.end;
  return insert(at, `  # ${comment.replace(/\s+/g, ' ')}`);
}
