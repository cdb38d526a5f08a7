import { InputError } from '../errors.js';
import { analyse } from './analyse.js';
import { shieldTexts } from './edits/attributes.js';
import { applyEdits, replace, type TextEdit } from './edits/text.js';
import { itemAt, type Analysis } from './source.js';
import { cited, holdsLetter, needsQuotes, normalised, quote, spellLabel, spellName } from './spelling.js';
import type { Statement } from './syntax.js';
import { indexAt, type NameKind, type Token } from './tokens.js';

/** A token, and the line that it stands on. */
export interface Place {
  statement: Statement;
  token: Token;
}

export interface Occurrence extends Place {
  declares: boolean;
}

const NAME_KINDS = new Set<string | undefined>([
  'attribute',
  'misconception',
  'scale',
  'testlet',
  'item',
  'form',
  'label',
]);

export const isNamed = (token: Token): token is Token & { role: NameKind } => NAME_KINDS.has(token.role);

export const declares = ({ kind, name }: Statement, token: Token): boolean =>
  token.role === 'label' ? kind !== 'form' : token === name && token.role === kind;

/** The token at an offset, or just before it. */
export function placeAt({ statements }: Analysis, offset: number): Place | undefined {
  const statement: Statement | undefined = statements[indexAt(statements, offset, ({ line }) => line.start)];
  const touching = statement?.line.tokens.filter(({ start, end }) => start <= offset && offset <= end);
  const token = touching?.findLast(({ role }) => role) ?? touching?.at(-1);
  return token && { statement, token };
}

/** The line that a label belongs under: its item's or its scale's. */
function ownerOf(analysis: Analysis, { statement, token }: Place): Statement | undefined {
  if (statement.kind === 'scale') return statement;
  if (statement.kind === 'option') return itemAt(analysis, token.start)?.statement;
  const parts = statement.parts ?? [];
  const source = analysis.names.item.get(parts[indexAt(parts, token.start, ({ head }) => head.start)].head.value);
  return source?.item.kind === 'scored'
    ? analysis.names.scale.get(source.item.scale.name)?.statement
    : source?.statement;
}

/** Every use of a name in the namespace of the token at `place`. */
export function occurrencesOf(analysis: Analysis, place: Place, name = place.token.value): Occurrence[] {
  const { role } = place.token;
  if (!isNamed(place.token)) return [];
  const owner = role === 'label' ? ownerOf(analysis, place) : undefined;
  const found: Occurrence[] = [];
  for (const statement of analysis.statements)
    for (const token of statement.line.tokens) {
      if (token.role !== role || token.value !== name) continue;
      const shared =
        role !== 'label' || token === place.token || (owner && ownerOf(analysis, { statement, token }) === owner);
      if (shared) found.push({ statement, token, declares: declares(statement, token) });
    }
  return found;
}

const rolesIn = ({ statements }: Analysis): string =>
  statements.map(({ kind, line }) => `${kind}:${line.tokens.map(({ role }) => role).join()}`).join();

/** Renames whatever stands at `place`. Throws an InputError rather than change what any line means. */
export function rename(analysis: Analysis, place: Place, typed: string): TextEdit[] {
  const { token } = place;
  const name = normalised(typed.trim().replace(/^["“](.*)["”]$/, '$1'));
  if (!isNamed(token)) throw new InputError('This is not a name.');
  if (!name.trim() || /[\r\n]/.test(name)) throw new InputError('A name cannot be empty, or hold a line break.');
  if (token.role === 'attribute' && !holdsLetter(name)) throw new InputError("An attribute's name must hold a letter.");
  if (name === token.value) return [];
  const [taken] = occurrencesOf(analysis, place, name);
  if (taken)
    throw new InputError(
      `The ${token.role} ${cited(name)} is already on line ${analysis.locate(taken.token.start).line}.`,
    );

  const isDuplicate = analysis.faults.some((fault) => fault.code === 'duplicate-name' && fault.token === token);
  const renamed = isDuplicate ? [place] : occurrencesOf(analysis, place);
  const edits = renamed.map(({ statement, token: old }) => {
    if (old.kind === 'quoted' && !needsQuotes(old.value)) return replace(old, quote(name));
    return replace(old, statement.kind === 'option' && old === statement.name ? spellLabel(name) : spellName(name));
  });
  const listed = token.role === 'attribute' || token.role === 'misconception';
  const all = listed ? [...edits, ...shieldTexts(analysis, name)] : edits;
  if (rolesIn(analyse(applyEdits(analysis.text, all))) === rolesIn(analysis)) return all;
  throw new InputError(`With the name ${cited(name)}, some line would be read differently. Choose another.`);
}
