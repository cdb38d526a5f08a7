import { insert, replace, sourceOf } from '../edits/text.js';
import type { Analysis, Fault } from '../source.js';
import { cited, quote } from '../spelling.js';
import { parseLine, type Statement } from '../syntax.js';
import { linesOf, type Token } from '../tokens.js';
import { faultsWith, type Fix, type Rule } from './rule.js';

function closeQuote(analysis: Analysis, token: Token): Fix {
  const typed = sourceOf(analysis, token).trimEnd();
  const end = token.start + typed.length;
  if (token.kind === 'block') return { title: 'Close the text here', edits: [insert(end, '"""')] };
  const inner = typed.length > 1 ? typed.slice(1).replace(/["“”]$/, '') : '';
  const closed = typed.endsWith('\\"')
    ? `${typed.slice(0, -1)}\\"`
    : `${typed[0]}${inner}${typed[0] === '"' ? '"' : '”'}`;
  // With another quote or a comment on the line, the text may have been meant to end sooner.
  const safe = /^[^"“”#\\]+$/.test(inner) && !typed.endsWith('\\"') && /["“”]$/.test(typed);
  return { title: 'Close the text', edits: [replace({ start: token.start, end }, closed)], safe };
}

/** Fixes for an option or title whose words stand where something else must. */
function mendLine(analysis: Analysis, fault: Fault, { kind, name, vector, text, line }: Statement): Fix[] {
  const rest = line.tokens.filter((token) => token.start >= fault.start);
  if (kind === 'option' && name && !vector && rest[0]?.kind === ')')
    return [
      { title: 'Remove the bracket', edits: [replace(rest[0], rest[1]?.start === rest[0].end ? ' ' : '')], safe: true },
    ];
  if (kind === 'option' && name && !vector && (text || line.tokens.at(-1) === name))
    return [{ title: 'Mark it as uncoded with -', edits: [insert(name.end, ' -')] }];
  const takesText = ['option', 'item', 'title', 'attribute', 'misconception', 'testlet'].includes(kind);
  if (!takesText || text || !rest.length || rest[0] === line.tokens[0] || rest.some((token) => token.kind === 'quoted'))
    return [];
  const span = { start: rest[0].start, end: rest[rest.length - 1].end };
  const words = sourceOf(analysis, span).replace(/^['‘](.*)['’]$/, '$1');
  return [{ title: 'Put the text in double quotes', edits: [replace(span, quote(words))] }];
}

function fixes(analysis: Analysis, fault: Fault): Fix[] {
  const { statement, instead } = fault;
  if (!statement?.slip) return [];
  const token = statement.line.tokens.find(({ start }) => start === fault.start);
  if (token?.unclosed) return [closeQuote(analysis, token)];
  if (instead === undefined) return mendLine(analysis, fault, statement);
  const readsThen = (): boolean => {
    const [mended] = linesOf(instead + analysis.text.slice(fault.end, statement.line.end));
    return !parseLine(mended, analysis.declared)[0].slip;
  };
  const safe = token === statement.line.tokens[0] && token.role === 'keyword' && token.value.length > 3 && readsThen();
  return [{ title: `Change to ${cited(instead)}`, edits: [replace(fault, instead)], safe }];
}

export const syntax: Rule<Analysis> = {
  code: 'syntax',
  severity: 'error',
  when: 'A line cannot be read, or the file is in a later version of the format.',
  why: 'Nothing is guessed, since a misread line would change results without a sign. Every other line is still checked.',
  remedy:
    'The message shows the form of the statement. `--fix` corrects a mistyped statement keyword, a closing quote of the wrong kind and a bracket after a label.',
  example: 'atribute add "Add fractions"',
  check: faultsWith('syntax', fixes),
};
