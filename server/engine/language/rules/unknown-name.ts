import { LIMITS } from '../../limits.js';
import { addAttribute } from '../edits/attributes.js';
import { addStatement } from '../edits/statements.js';
import { replace } from '../edits/text.js';
import type { Analysis, Fault } from '../source.js';
import { cited, holdsLetter, nearest, quote, spellName } from '../spelling.js';
import type { Token } from '../tokens.js';
import { faultsWith, type Fix, type Rule } from './rule.js';

/** A slip is certain when only case differs, or when a word that is used once is one letter from just one name. */
function isCertain({ names, faults }: Analysis, { role, value }: Token): boolean {
  if (role !== 'attribute' && role !== 'misconception' && role !== 'scale' && role !== 'testlet') return false;
  const near = [...names[role].keys()].filter((name) => nearest(value, [name]));
  if (near.length !== 1) return false;
  if (near[0].toLowerCase() === value.toLowerCase()) return true;
  const once = faults.filter(({ token }) => token?.value === value).length === 1;
  // "level3" beside "level2", and "part-b" beside "part-a", are more likely undeclared than mistyped.
  const numbered = /\d|(?:[-_.]\p{L}|\p{Lu})$/u.test(value);
  return once && !numbered && value.length > 3 && !!nearest(value, near, 1);
}

function declaration(analysis: Analysis, { role, value }: Token): Fix[] {
  const title = `Declare ${role} ${cited(value)}`;
  if (role === 'attribute' && holdsLetter(value) && analysis.attributes.length < LIMITS.attributes)
    return [{ title, edits: addAttribute(analysis, value) }];
  if (role !== 'misconception' && role !== 'testlet' && role !== 'scale') return [];
  return [
    { title, edits: [addStatement(analysis, role, `${role} ${spellName(value)}${role === 'scale' ? ' 0 1' : ''}`)] },
  ];
}

function fixes(analysis: Analysis, { token, statement, instead }: Fault, onlySafe = false): Fix[] {
  if (!token || !statement) return [];
  const found = onlySafe ? [] : declaration(analysis, token);
  if (instead !== undefined)
    found.unshift({
      title: `Change to ${cited(instead)}`,
      edits: [replace(token, instead)],
      safe: isCertain(analysis, token),
    });
  const { vector, text, names } = statement;
  if (!text && !names && token.kind === 'word' && vector?.tokens.at(-1) === token && vector.tokens.length > 1)
    found.push({ title: 'Make it the text', edits: [replace(token, quote(token.value))] });
  return found;
}

export const unknownName: Rule<Analysis> = {
  code: 'unknown-name',
  severity: 'error',
  when: 'An attribute, misconception, scale, testlet, item, form or label is used but never declared.',
  why: 'A mistyped attribute would otherwise become a new one, and students would be classified on it.',
  remedy:
    'Correct the name, or declare it. Declaring an attribute through the quick fix also extends every row of bits. `--fix` corrects a name that differs only in case, or that is used once and is one letter from exactly one declared name.',
  example: 'attribute borrow\n\nitem Q1\n *A borow\n  B -',
  check: faultsWith('unknown-name', fixes),
};
