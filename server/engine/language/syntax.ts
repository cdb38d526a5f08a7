import { CLAUSES, type Clause } from '../qmatrix/link.js';
import { listed } from '../wording.js';
import { Cursor, isKeyword, type Slip } from './cursor.js';
import { cited, didYouMean, holdsLetter, nearest, needsQuotes, normalised, quote } from './spelling.js';
import type { Line, Role, Span, Token } from './tokens.js';
import { OPTION_USAGE, SETTINGS, STATEMENTS, STATEMENT_WORDS, type StatementWord } from './vocabulary.js';

export type Notation = 'names' | 'bits' | 'lacks' | 'uncoded';

/** Its span takes in the word `lacks`; its tokens do not. */
export interface VectorSyntax extends Span {
  notation: Notation;
  tokens: Token[];
}

/** One line, as far as it could be read. */
export interface Statement {
  kind: StatementWord | 'option';
  line: Line;
  slip?: Slip;
  /** What it declares, or else its path or value. */
  name?: Token;
  text?: Token;
  /** An attribute's prerequisites, a scale's labels or an option's misconceptions. */
  names?: Token[];
  /** A link's clauses with their values, or a form's items with their labels. */
  parts?: { head: Token; values: Token[] }[];
  star?: Token;
  vector?: VectorSyntax;
  why?: Token;
  omit?: Token;
  testlet?: Token;
  /** Present on a scored item, even while its scale is still to be typed. */
  scored?: boolean;
  scale?: Token;
}

/** A quoted word may be a name or a text, so reading a line takes the names that the file declares. */
export type Declared = Record<'attribute' | 'misconception', Set<string>>;

const DASH = /^[-–—−]$/;
const BITS = /^\d+$/;
const OPTION_WORDS = ['shows', 'why'];
const ITEM_WORDS = ['omit', 'in', 'on'];
const CLAUSE_WORDS = Object.keys(CLAUSES) as (keyof typeof CLAUSES)[];
const KEYWORDS = new Set<string>(STATEMENT_WORDS);

/**
 * Whether a quoted word is one more name of the list that began at `from`, and not the text. The last on its line is
 * a name if the list lacks it, and it either could not stand without quotes or follows a name that was quoted by choice.
 */
function isQuotedName(cursor: Cursor, from: number, token: Token, names: Set<string>): boolean {
  const name = normalised(token.value);
  const next = cursor.peek(1);
  // With another name or the text still to come, it is a mistyped name.
  if (!names.has(name))
    return (
      !!next &&
      next.start > token.end &&
      (next.kind !== 'word' || names.has(next.value)) &&
      !isAnyOf(next, OPTION_WORDS)
    );
  if (cursor.at === from || (next && !isKeyword(next, 'why'))) return true;
  const before = cursor.since(from);
  if (before.some(({ value }) => value === name)) return false;
  return needsQuotes(name) || before.some(({ kind, value }) => kind === 'quoted' && !needsQuotes(value));
}

function namesBeforeText(cursor: Cursor, role: keyof Declared, declared: Declared, stops: readonly string[]): Token[] {
  const from = cursor.at;
  for (let token = cursor.peek(); !isAnyOf(token, stops); token = cursor.peek())
    if ((token?.kind === 'quoted' && !isQuotedName(cursor, from, token, declared[role])) || !cursor.name(role)) break;
  return cursor.since(from);
}

function isAnyOf(token: Token | undefined, keywords: readonly string[]): boolean {
  for (const word of keywords) if (isKeyword(token, word)) return true;
  return false;
}

function vector(
  cursor: Cursor,
  declared: Declared,
  stops: readonly string[],
  mayLack: boolean,
): VectorSyntax | undefined {
  const first = cursor.peek();
  let tokens: Token[];
  let notation: Notation = 'names';
  if (first?.kind === 'word' && DASH.test(first.value)) {
    notation = 'uncoded';
    tokens = [cursor.advance('bits')];
  } else if (first?.kind === 'word' && BITS.test(first.value)) {
    notation = 'bits';
    const from = cursor.at;
    for (let next = cursor.peek(); next?.kind === 'word' && BITS.test(next.value); next = cursor.peek()) {
      if (/[2-9]/.test(next.value))
        cursor.fail(next, `${cited(next.value)} is no row of bits, 0 or 1. An option's text goes in quotes.`);
      cursor.advance('bits');
    }
    tokens = cursor.since(from);
  } else {
    if ((mayLack || isKeyword(first, 'lacks')) && cursor.keyword('lacks')) notation = 'lacks';
    if (first && notation === 'lacks' && !mayLack)
      cursor.fail(first, 'Only a distractor can say what it lacks. Name the attributes that a right answer needs.');
    if (notation === 'names') cursor.wants('bits');
    tokens = namesBeforeText(cursor, 'attribute', declared, stops);
  }
  if (first && tokens.length) return { notation, tokens, start: first.start, end: tokens[tokens.length - 1].end };
  return cursor.missing(notation === 'lacks' ? 'the attributes that it lacks' : 'attributes, bits, or - for none');
}

function names(cursor: Cursor, role: Role): Token[] {
  const found: Token[] = [];
  for (let name = cursor.name(role); name; name = cursor.name(role)) found.push(name);
  return found;
}

function option(cursor: Cursor, statement: Statement, declared: Declared): void {
  const [first, second, third] = cursor.line.tokens;
  const isText = (token: Token | undefined): boolean =>
    token?.kind === 'block' || (token?.kind === 'quoted' && !declared.attribute.has(normalised(token.value)));
  if (second ? isAnyOf(first, ['why', 'stem']) && isText(second) && !third : isText(first) && !first.unclosed)
    cursor.fail(first, 'A text begins on the line of its item or option. Move it to the end of the line above.');
  if (first.kind === 'word' && second?.kind === '*') cursor.fail(second, `The star goes first: *${first.value}`);
  if (first.kind === '*') statement.star = cursor.advance(undefined);
  statement.name = cursor.name('label') ?? cursor.missing('a label, such as A');
  statement.vector = vector(cursor, declared, OPTION_WORDS, !statement.star);
  for (let from = -1; from < cursor.at;) {
    from = cursor.at;
    if (!statement.names && cursor.keyword('shows')) {
      statement.names = namesBeforeText(cursor, 'misconception', declared, OPTION_WORDS);
      if (!statement.names.length) cursor.missing('a misconception');
    }
    statement.text ??= cursor.text();
    if (!statement.why && cursor.keyword('why')) statement.why = cursor.text() ?? cursor.missing('feedback in quotes');
  }
}

function item(cursor: Cursor, statement: Statement, declared: Declared): void {
  statement.name = cursor.name('item') ?? cursor.missing('an ID');
  for (let from = -1; from < cursor.at;) {
    from = cursor.at;
    statement.omit ??= cursor.keyword('omit');
    if (!statement.testlet && cursor.keyword('in'))
      statement.testlet = cursor.name('testlet') ?? cursor.missing('a testlet');
    if (!statement.scored && cursor.keyword('on')) {
      statement.scored = true;
      statement.scale = cursor.name('scale') ?? cursor.missing('a scale');
      const stops = ITEM_WORDS.filter(
        (word) => !cursor.line.tokens.some((token) => isKeyword(token, word) && declared.attribute.has(token.value)),
      );
      statement.vector = cursor.keyword('needs')
        ? vector(cursor, declared, stops, false)
        : cursor.missing('“needs” and its attributes');
    }
    statement.text ??= cursor.text();
  }
}

function attribute(cursor: Cursor, statement: Statement): void {
  const name = (statement.name = cursor.name('attribute') ?? cursor.missing('a name'));
  if (name && !holdsLetter(name.value))
    cursor.fail(name, `An attribute's name must hold a letter, or ${cited(name.value)} could be read as bits.`);
  statement.text = cursor.text();
  if (!cursor.keyword('requires')) return;
  statement.names = names(cursor, 'attribute');
  if (!statement.names.length) cursor.missing('the attributes that it requires');
}

function clauseValues(cursor: Cursor, { takes, value }: Clause): Token[] {
  const values: Token[] = [];
  const read = (): Token | undefined => {
    if (typeof value !== 'string') return cursor.oneOf(value) ? cursor.peek(-1) : undefined;
    return value === 'form' || value === 'item' ? cursor.name(value) : cursor.value(value === 'text' ? 'value' : value);
  };
  while (!(takes === 'many' && isAnyOf(cursor.peek(), CLAUSE_WORDS))) {
    const token = takes === 'pair' && values.length ? cursor.value('value') : read();
    if (!token) break;
    values.push(token);
    // A mistyped clause must not pass for one more code.
    if (takes === 'many' && value === 'text' && token.kind === 'word' && /\p{L}{3}/u.test(token.value)) {
      const near = nearest(token.value, CLAUSE_WORDS);
      cursor.fail(token, `A code that is a word goes in quotes.${didYouMean(near)}`, near ?? quote(token.value));
    }
    if (takes === 'one' || (takes === 'pair' && values.length === 2)) break;
  }
  const what = typeof value !== 'string' ? listed(value, 'or') : value === 'text' ? 'a value' : `the ${value}`;
  if (values.length < (takes === 'pair' ? 2 : 1)) cursor.missing(values.length ? 'a second value' : what);
  return values;
}

function responses(cursor: Cursor, statement: Statement): void {
  const path = (statement.name = cursor.value('path') ?? cursor.missing('the path of a file, in quotes'));
  if (path && !path.value.trim()) cursor.fail(path, 'This line still needs the path of a file.');
  statement.parts = [];
  for (let word = cursor.oneOf(CLAUSE_WORDS); word; word = cursor.oneOf(CLAUSE_WORDS))
    statement.parts.push({ head: cursor.line.tokens[cursor.at - 1], values: clauseValues(cursor, CLAUSES[word]) });
}

function form(cursor: Cursor, statement: Statement): void {
  statement.name = cursor.name('form') ?? cursor.missing('a name');
  statement.parts = [];
  for (let head = cursor.name('item'); head; head = cursor.name('item')) {
    const open = cursor.peek()?.kind === '(' && cursor.advance(undefined);
    const values = open ? names(cursor, 'label') : [];
    statement.parts.push({ head, values });
    if (!open) continue;
    if (values.length && cursor.peek()?.kind === ')') cursor.advance(undefined);
    else return cursor.missing(values.length ? 'a closing bracket' : 'the labels in their printed order');
  }
  if (!statement.parts.length) cursor.missing('its items, in their printed order');
}

function version(cursor: Cursor, statement: Statement): void {
  const token = (statement.name = cursor.value('value') ?? cursor.missing('the version, 1'));
  if (!token || token.value === '1') return;
  if (Number(token.value) > 1)
    cursor.fail(token, `This file is in format qmc ${token.value}, and this QMC reads only qmc 1. Update QMC.`);
  else cursor.fail(token, `${cited(token.value)} is no version of the format. Write: qmc 1`, '1');
}

function setting(cursor: Cursor, statement: Statement): void {
  const values = SETTINGS[statement.kind as keyof typeof SETTINGS];
  statement.name = cursor.oneOf(values) ? cursor.peek(-1) : cursor.missing(listed(values, 'or'));
}

function described(cursor: Cursor, statement: Statement): void {
  statement.name = cursor.name(statement.kind as Role) ?? cursor.missing('a name');
  statement.text = cursor.text();
}

const GRAMMAR: Record<Statement['kind'], (cursor: Cursor, statement: Statement, declared: Declared) => void> = {
  qmc: version,
  title(cursor, statement) {
    statement.text = cursor.text() ?? cursor.missing('the title in quotes');
  },
  text: setting,
  nesting: setting,
  blanks: setting,
  responses,
  attribute,
  misconception: described,
  testlet: described,
  scale(cursor, statement) {
    statement.name = cursor.name('scale') ?? cursor.missing('a name');
    statement.names = names(cursor, 'label');
  },
  item,
  option,
  form,
};

/** Whether a vector follows a line's first word, as it does an option's label. */
export const looksCoded = ({ tokens: [, second] }: Line, { attribute }: Declared): boolean =>
  !!second && (/^(?:[01]+|[-–—−]|lacks)$/i.test(second.value) || attribute.has(normalised(second.value)));

/** A line that begins with no keyword is an option, unless it only makes sense as a mistyped statement. */
function kindOf(line: Line, declared: Declared): Statement['kind'] {
  const first = line.tokens[0];
  if (first.kind !== 'word' || first.value.length < 3) return 'option';
  const word = first.value.toLowerCase();
  if (KEYWORDS.has(word)) return word as StatementWord;
  // Such as `stem "What is…?"`, which must not part an item from its options.
  const isTextAlone = word === 'stem' && line.tokens[1]?.kind !== 'word';
  return looksCoded(line, declared) || isTextAlone
    ? 'option'
    : (nearest(word, STATEMENT_WORDS) ?? (word.startsWith('item') ? 'item' : 'option'));
}

/** Reads a line that has tokens. If `listening`, the cursor tells what could come next. */
export function parseLine(line: Line, declared: Declared, listening = false): [Statement, Cursor] {
  const cursor = new Cursor(line, listening);
  const kind = kindOf(line, declared);
  // The commonest fields are there from the start, so that statements share a shape.
  const statement: Statement = {
    kind,
    line,
    slip: undefined,
    name: undefined,
    text: undefined,
    star: undefined,
    vector: undefined,
    why: undefined,
  };
  cursor.usage = kind === 'option' ? OPTION_USAGE : STATEMENTS[kind].usage;
  if (kind !== 'option') {
    const first = cursor.advance('keyword');
    if (!isKeyword(first, kind)) {
      const id = kind === 'item' && /^item(?!s$|m$)[:._-]*([\p{L}\d].*)/iu.exec(first.value)?.[1];
      const meant = id ? `item ${id}` : kind;
      cursor.fail(first, `${cited(first.value)} is no statement.${didYouMean(meant)}`, meant);
    }
  }
  GRAMMAR[kind](cursor, statement, declared);
  cursor.finish();
  // Only a fault needs to know what was expected.
  if (cursor.slip && !listening) return parseLine(line, declared, true);
  statement.slip = cursor.slip;
  return [statement, cursor];
}

export function declaredIn(lines: readonly Line[]): Declared {
  const declared: Declared = { attribute: new Set(), misconception: new Set() };
  for (const { tokens } of lines)
    for (const kind of ['attribute', 'misconception'] as const)
      if (tokens.length > 1 && isKeyword(tokens[0], kind)) declared[kind].add(normalised(tokens[1].value));
  return declared;
}
