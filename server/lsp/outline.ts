import { FoldingRangeKind, SymbolKind, type DocumentSymbol, type FoldingRange } from 'vscode-languageserver';
import { sourceOf } from '../engine/language/edits/text.js';
import type { Declaration } from '../engine/language/source.js';
import type { Line, Span } from '../engine/language/tokens.js';
import type { OpenTest } from './open-test.js';

const KINDS = {
  attribute: SymbolKind.Class,
  misconception: SymbolKind.Event,
  scale: SymbolKind.Enum,
  testlet: SymbolKind.Namespace,
  form: SymbolKind.File,
};

export function outline(test: OpenTest): DocumentSymbol[] {
  const { analysis } = test;
  function symbol(declaration: Declaration, kind: SymbolKind): DocumentSymbol {
    const { text, vector, star } = declaration.statement;
    return {
      // Editors refuse a symbol without a name.
      name: (star ? '*' : '') + (declaration.name.value.trim() || '""'),
      detail: (text?.value ?? (vector && sourceOf(analysis, vector)))?.slice(0, 100).replace(/\s+/g, ' '),
      kind,
      range: test.range(declaration),
      selectionRange: test.range(declaration.name),
    };
  }
  const declared = (Object.keys(KINDS) as (keyof typeof KINDS)[]).flatMap((role) =>
    [...analysis.names[role].values()].map((declaration) => symbol(declaration, KINDS[role])),
  );
  const items = analysis.items.map((source) => ({
    ...symbol(source, SymbolKind.Function),
    children: source.options.map((option) => symbol(option, SymbolKind.EnumMember)),
  }));
  const links = analysis.links.map((link) => symbol(link, SymbolKind.File));
  return [...links, ...declared, ...items].sort((a, b) => a.range.start.line - b.range.start.line);
}

/** The spans of consecutive lines that share a key. */
function runs(lines: readonly Line[], keyOf: (line: Line) => string | undefined): Span[] {
  const found: Span[] = [];
  let open: string | undefined;
  for (const line of lines) {
    const key = keyOf(line);
    if (key !== undefined && key === open) found[found.length - 1].end = line.end;
    else if (key !== undefined) found.push({ start: line.start, end: line.end });
    open = key;
  }
  return found;
}

export function foldingRanges(test: OpenTest): FoldingRange[] {
  const { lines, items } = test.analysis;
  const comments = runs(lines, ({ tokens, comment }) => (comment && !tokens.length ? '#' : undefined));
  const declarations = runs(lines, ({ tokens: [first] }) =>
    first?.role === 'keyword' && first.value.toLowerCase() !== 'item' ? first.value.toLowerCase() : undefined,
  );
  const texts = lines.filter(({ tokens }) => tokens.some(({ kind }) => kind === 'block'));
  // Only one range may begin on a line: the widest comes first.
  const byLine = new Map<number, FoldingRange>();
  for (const [spans, kind] of [[comments, FoldingRangeKind.Comment], [items], [declarations], [texts]] as [
    Span[],
    string?,
  ][])
    for (const span of spans) {
      const { start, end } = test.range(span);
      if (end.line > start.line && !byLine.has(start.line))
        byLine.set(start.line, { startLine: start.line, endLine: end.line, kind });
    }
  return [...byLine.values()].sort((a, b) => a.startLine - b.startLine);
}
