import { distance } from 'fastest-levenshtein';
import { LINE_END } from './tokens.js';
import { STATEMENT_WORDS } from './vocabulary.js';

const NOT_IN_NAMES = /(?![\u200C-\u200D])[^\p{ID_Continue}.-]/u;
const LIST_WORDS = ['lacks', 'shows', 'why', 'requires'];

export const isName = (word: string): boolean => word !== '' && !NOT_IN_NAMES.test(word);

/** The first character that a name cannot hold, as a message can show it. */
export function signIn(word: string): string {
  const [sign = ''] = NOT_IN_NAMES.exec(word) ?? [];
  const code = sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return /\p{C}/u.test(sign) ? `an invisible character (U+${code})` : `the sign “${sign}”`;
}

export const holdsLetter = (name: string): boolean => /\p{L}/u.test(name);
export const normalised = (name: string): string => (/[^ -~]/.test(name) ? name.normalize('NFC') : name);

export const needsQuotes = (name: string, keywords: readonly string[] = LIST_WORDS): boolean =>
  !isName(name) || keywords.includes(name.toLowerCase());

/** One line between straight quotes. A backslash is doubled only where it would otherwise escape something. */
export const quote = (text: string): string => `"${text.replace(LINE_END, ' ').replace(/\\(?=["\\]|$)|"/g, '\\$&')}"`;

/** A name as it must be typed. */
export const spellName = (name: string, keywords?: readonly string[]): string =>
  needsQuotes(name, keywords) ? quote(name) : name;

/** A label begins its line, where a statement's keyword could stand. */
export const spellLabel = (label: string): string => spellName(label, STATEMENT_WORDS);

/** Raw text has no escapes, so an invisible word joiner keeps three quotes in a row from closing it. */
export function spellBlock(text: string): string {
  const lines = text.replace(/""(?=")/g, '""\u2060').split(LINE_END);
  if (lines.length === 1) return `"""${lines[0]}"""`;
  return `"""\n${lines.map((line) => (line ? `    ${line}\n` : '\n')).join('')}    """`;
}

export const spellText = (text: string): string => (/[\r\n]/.test(text) ? spellBlock(text) : quote(text));

/** A word of the user's, short enough for a message. */
export const cited = (word: string): string =>
  `“${(word.length > 60 ? `${word.slice(0, 57)}…` : word).replace(/\s+/g, ' ')}”`;

const sorted = (word: string): string => word.split('').sort().join('');

/** The candidate that the word is most likely a slip for, if any is near. */
export function nearest<Name extends string>(word: string, candidates: Iterable<Name>, most = 3): Name | undefined {
  if (word.length > 100) return undefined;
  const typed = word.toLowerCase();
  let best: Name | undefined;
  let least = Math.min(most, Math.floor((typed.length + 1) / 3), typed.length < 6 ? 1 : 3) + 0.5;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) > least) continue;
    const name = candidate.toLowerCase();
    const edits = distance(typed, name);
    // Two letters swapped are one slip.
    const slips = edits === 2 && sorted(typed) === sorted(name) ? 1 : edits;
    if (slips < least) [best, least] = [candidate, slips];
  }
  return best;
}

export const didYouMean = (suggestion: string | undefined): string =>
  suggestion === undefined ? '' : ` Did you mean ${cited(suggestion)}?`;
