import { CompletionItemKind as Kind, InsertTextFormat, type CompletionItem } from 'vscode-languageserver';
import snippets from '../../syntaxes/snippets.json';
import { RULES } from '../engine/language/diagnose.js';
import { freeName } from '../engine/language/rules/duplicate-name.js';
import { itemAt, keyVector, lineAt, type Analysis } from '../engine/language/source.js';
import { spellLabel, spellName } from '../engine/language/spelling.js';
import { parseLine, type Statement } from '../engine/language/syntax.js';
import { indexAt, Line, type Role, type Span } from '../engine/language/tokens.js';
import { helpOn, STATEMENTS, STATEMENT_WORDS } from '../engine/language/vocabulary.js';
import { CLAUSES, type Link } from '../engine/qmatrix/link.js';
import { labelsOf, namesIn } from '../engine/qmatrix/test.js';
import type { OpenTest } from './open-test.js';
import { pathCompletions } from './path-completion.js';

interface Offer {
  label: string;
  kind: Kind;
  /** As it must be typed, where that differs. */
  text?: string;
  detail?: string;
  documentation?: string;
  insertTextFormat?: InsertTextFormat;
}

const KINDS = {
  attribute: Kind.Class,
  misconception: Kind.Event,
  scale: Kind.Enum,
  testlet: Kind.Module,
  item: Kind.Function,
  form: Kind.File,
};

const named = (label: string, kind: Kind, detail?: string): Offer => ({ label, kind, text: spellName(label), detail });

const SNIPPETS: Offer[] = Object.values(snippets).map(({ prefix, description, body }) => ({
  label: prefix,
  kind: Kind.Snippet,
  text: body.join('\n'),
  detail: description,
  insertTextFormat: InsertTextFormat.Snippet,
}));

function lineStarts(analysis: Analysis, line: Line, starred: boolean): Offer[] {
  const { statements } = analysis;
  const above: Statement | undefined = statements[indexAt(statements, line.start - 1, (other) => other.line.start)];
  const source = above && itemAt(analysis, above.line.end);
  const offers: Offer[] = [];
  if (source?.item.kind === 'choice') {
    const labels = source.options.filter(({ statement }) => statement.line !== line).map(({ option }) => option.label);
    const label = labels.length ? freeName(labels[labels.length - 1], new Set(labels)) : 'A';
    offers.push({
      label,
      kind: Kind.EnumMember,
      text: spellLabel(label),
      detail: `The next option of ${source.item.id}`,
    });
  }
  if (starred) return offers;
  const keywords = STATEMENT_WORDS.map((label) => {
    const { usage, help } = STATEMENTS[label];
    return { label, kind: Kind.Keyword, detail: usage, documentation: help };
  });
  return [...offers, ...keywords];
}

/** Where a name is being declared: those that are used and still undeclared, or the next ID. */
function newNames(analysis: Analysis, role: keyof typeof KINDS, line: Line): Offer[] {
  const last = role === 'item' && analysis.items.findLast(({ start }) => start < line.start);
  if (last) return [named(freeName(last.item.id, new Set(analysis.names.item.keys())), KINDS.item)];
  const unknown = analysis.faults.flatMap(({ code, token }) =>
    code === 'unknown-name' && token?.role === role ? token.value : [],
  );
  const continued = role === 'form' ? analysis.names.form.keys() : [];
  return [...new Set([...unknown, ...continued])].map((name) => named(name, KINDS[role]));
}

function declaredNames(analysis: Analysis, role: keyof typeof KINDS, statement: Statement, line: Line): Offer[] {
  const isList = role === 'attribute' || role === 'misconception' || statement.kind === 'form';
  const used = new Set(
    isList ? statement.line.tokens.filter((token) => token.role === role).map(({ value }) => value) : [],
  );
  const source =
    statement.line.tokens.some(({ role, value }) => role === 'keyword' && /^lacks$/i.test(value)) &&
    itemAt(analysis, line.end);
  const key = source && role === 'attribute' ? namesIn(keyVector(source.item), analysis.test.attributes) : [];
  const offers: Offer[] = [];
  for (const [name, { statement: declaration }] of analysis.names[role]) {
    if (used.has(name) || (key.length && !key.includes(name))) continue;
    const labels = role === 'scale' ? declaration.names?.map(({ value }) => value).join(' < ') : undefined;
    offers.push(named(name, KINDS[role], labels ?? declaration.text?.value.slice(0, 100)));
  }
  return offers;
}

function valuesFor(
  analysis: Analysis,
  role: Role,
  statement: Statement,
  line: Line,
  headersOf: (link: Link) => string[],
): Offer[] {
  const part = statement.parts?.at(-1);
  const clause = statement.kind === 'responses' ? part?.head.value.toLowerCase() : undefined;
  if (role === 'column' || (role === 'value' && clause === 'column')) {
    const link = analysis.links.find((source) => source.statement.line === line)?.link;
    const headers = new Set(link ? headersOf(link).filter((header) => header.trim()) : []);
    return [...headers].map((label) => ({ label, kind: Kind.Field, text: spellName(label, Object.keys(CLAUSES)) }));
  }
  if (role === 'bits') return [{ label: '-', kind: Kind.Value, detail: 'Uncoded: it shows no attribute' }];
  if (role === 'value' && statement.kind === 'qmc') return [{ label: '1', kind: Kind.Value }];
  if (role === 'label') {
    const item = part && analysis.names.item.get(part.head.value)?.item;
    const left = item ? labelsOf(item).filter((label) => !part.values.some(({ value }) => value === label)) : [];
    return left.map((label) => named(label, Kind.EnumMember));
  }
  if (!(role in KINDS)) return [];
  const kind = role as keyof typeof KINDS;
  return statement.line.tokens.length === 1 && statement.kind === kind
    ? newNames(analysis, kind, line)
    : declaredNames(analysis, kind, statement, line);
}

function itemsOf(test: OpenTest, offers: Offer[], span: Span, inQuotes = false): CompletionItem[] {
  const range = test.range(span);
  return offers.map(({ text, ...offer }, at) => ({
    ...offer,
    sortText: String(at).padStart(4, '0'),
    filterText: inQuotes ? test.analysis.text[span.start] + offer.label : undefined,
    textEdit: { range, newText: text ?? offer.label },
  }));
}

function inComment(test: OpenTest, comment: Span, offset: number): CompletionItem[] {
  const typed = test.analysis.text.slice(comment.start, offset);
  const span = { start: offset - (/[\w-]*$/.exec(typed.slice(-40))?.[0].length ?? 0), end: offset };
  if (/^#\s*q[\w-]*$/.test(typed)) return itemsOf(test, [{ label: 'qmc-ignore', kind: Kind.Keyword }], span);
  if (!/qmc-ignore\s[\w\s,-]*$/.test(typed)) return [];
  const codes = RULES.filter(({ severity }) => severity !== 'error');
  return itemsOf(
    test,
    codes.map(({ code, when }) => ({ label: code, kind: Kind.Constant, documentation: when })),
    span,
  );
}

/** The parser reads the line up to the cursor, and whatever it then asks for is offered. */
export function complete(
  test: OpenTest,
  offset: number,
  headersOf: (link: Link) => string[],
): CompletionItem[] | Promise<CompletionItem[]> {
  const { analysis } = test;
  const line = lineAt(analysis, offset);
  if (!line) return [];
  if (line.comment && offset > line.comment.start) return inComment(test, line.comment, offset);
  const current = line.tokens.find(
    ({ start, end, kind, unclosed }) =>
      start < offset && (offset < end || (offset === end && (kind === 'word' || unclosed))),
  );
  if (current?.role === 'text' || current?.kind === 'block') return [];
  const inQuotes = current?.kind === 'quoted';
  const span = { start: current?.start ?? offset, end: current && !current.unclosed ? current.end : offset };
  // Copies, since parsing gives tokens their roles.
  const tokens = line.tokens.filter(({ end }) => end <= span.start).map((token) => ({ ...token }));
  if (tokens.every(({ kind }) => kind === '*')) {
    const templates = test.options.snippets && !tokens.length ? SNIPPETS : [];
    return inQuotes ? [] : itemsOf(test, [...lineStarts(analysis, line, tokens.length > 0), ...templates], span);
  }

  const [statement, cursor] = parseLine(new Line(line.start, line.end, tokens, 0), analysis.declared, true);
  if (cursor.peek()) return [];
  if (cursor.roles.includes('path')) return pathCompletions(test, offset, current);
  const values = [...new Set(cursor.roles)]
    .sort((a, b) => Number(a === 'bits') - Number(b === 'bits'))
    .flatMap((role) => valuesFor(analysis, role, statement, line, headersOf));
  const keywords = [...new Set(inQuotes ? [] : cursor.keywords)].map((label) => ({
    label,
    kind: Kind.Keyword,
    documentation: helpOn(label, statement.kind),
  }));
  return itemsOf(test, [...values, ...keywords], span, inQuotes);
}
