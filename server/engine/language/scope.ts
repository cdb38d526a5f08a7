import type { Analysis, Declaration, Fault } from './source.js';
import { cited, didYouMean, holdsLetter, nearest, spellName } from './spelling.js';
import { isKeyword } from './cursor.js';
import type { Statement } from './syntax.js';
import type { NameKind, Span, Token } from './tokens.js';

const MOST_FAULTS = 10_000;
// Looking for a near name costs a pass over all names.
const MOST_SUGGESTIONS = 200;

export function report(
  { faults }: Analysis,
  code: Fault['code'],
  { start, end }: Span,
  message: string,
  more: Partial<Fault> = {},
): void {
  if (faults.length < MOST_FAULTS) faults.push({ code, start, end, message, ...more });
  else if (faults.length === MOST_FAULTS)
    faults.push({ code: 'too-large', start, end, message: 'There are too many errors to list the rest.' });
}

const suggestions = new WeakMap<Analysis, Map<string, string | undefined>>();

function suggestion(analysis: Analysis, { role, value }: Token, candidates: Iterable<string>): string | undefined {
  if (role === 'label') return nearest(value, candidates, value.length < 4 ? 0 : 3);
  const known = suggestions.get(analysis) ?? new Map<string, string | undefined>();
  suggestions.set(analysis, known);
  const key = `${role} ${value}`;
  if (!known.has(key) && known.size < MOST_SUGGESTIONS) known.set(key, nearest(value, candidates));
  return known.get(key);
}

export function reportUnknown(
  analysis: Analysis,
  statement: Statement,
  token: Token,
  candidates: Iterable<string>,
  fault: string,
  advice: string,
): void {
  if (statement.slip) return;
  const near = suggestion(analysis, token, candidates);
  const instead = near === undefined ? undefined : spellName(near);
  report(analysis, 'unknown-name', token, fault + (didYouMean(near) || advice), { token, statement, instead });
}

export function reportDuplicate(
  analysis: Analysis,
  statement: Statement,
  token: Token,
  what: string,
  first: Span,
): void {
  if (statement.slip) return;
  const message = `${what} is already given on line ${analysis.locate(first.start).line}. Change or remove one of the two.`;
  report(analysis, 'duplicate-name', token, message, { token, statement });
}

/** Enters a name, unless it is taken. */
export function declare<Entry extends Declaration>(
  analysis: Analysis,
  names: Map<string, Entry>,
  entry: Entry,
): boolean {
  const { name, statement } = entry;
  const first = names.get(name.value);
  if (first) reportDuplicate(analysis, statement, name, `The ${statement.kind} ${cited(name.value)}`, first);
  else names.set(name.value, entry);
  return !first;
}

/** What to do about a word that stands among attributes and is plainly something else. */
function adviceOnMisplaced({ names }: Analysis, { kind, text }: Statement, token: Token): string | undefined {
  if (kind === 'attribute')
    return token.kind === 'quoted' && !text ? ' If it is the description, put it before “requires”.' : undefined;
  if (isKeyword(token, 'lacks')) return ' Write either what its choosers have, or only “lacks” and what they lack.';
  if (kind === 'item' && (isKeyword(token, 'shows') || names.misconception.has(token.value)))
    return ' Only an option can show a misconception.';
  if (names.misconception.has(token.value))
    return ` It is a misconception: write “shows ${spellName(token.value)}” after the attributes, or after - if there are none.`;
  if (holdsLetter(token.value)) return undefined;
  return token.kind === 'word'
    ? ' If it is the text, put it in quotes. Bits and names cannot be mixed.'
    : ' The text comes after the attributes.';
}

/** Whether the name is declared. If not, that is reported. */
export function resolves(analysis: Analysis, statement: Statement, token: Token): boolean {
  const kind = token.role as Exclude<NameKind, 'label'>;
  const names = analysis.names[kind];
  if (names.has(token.value)) return true;
  const misplaced = kind === 'attribute' ? adviceOnMisplaced(analysis, statement, token) : undefined;
  const orText =
    statement.kind === 'option' && !statement.text ? ", or put it in quotes if it is the option's text" : '';
  const advice = misplaced ?? ` Declare it with “${kind} ${spellName(token.value.slice(0, 60))}”${orText}.`;
  const candidates = misplaced ? [] : names.keys();
  reportUnknown(analysis, statement, token, candidates, `There is no ${kind} ${cited(token.value)}.`, advice);
  return false;
}

/** The tokens whose values have not come before. The others are reported. */
export function distinct(analysis: Analysis, statement: Statement, tokens: Token[], what: string): Token[] {
  const seen = new Map<string, Token>();
  for (const token of tokens) {
    const first = seen.get(token.value);
    if (first) reportDuplicate(analysis, statement, token, `The ${what} ${cited(token.value)}`, first);
    else seen.set(token.value, token);
  }
  return [...seen.values()];
}
