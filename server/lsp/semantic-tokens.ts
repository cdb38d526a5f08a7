import { SemanticTokensBuilder, type SemanticTokens, type SemanticTokensLegend } from 'vscode-languageserver';
import { declares } from '../engine/language/symbols.js';
import { indexAt, LINE_END, type Role, type Span } from '../engine/language/tokens.js';
import type { OpenTest } from './open-test.js';

/** Standard types only, so that every theme and editor colours them. Texts are included for editors without a grammar. */
const TYPES: Record<Role | 'comment', string> = {
  keyword: 'keyword',
  attribute: 'type',
  misconception: 'macro',
  scale: 'enum',
  testlet: 'namespace',
  form: 'namespace',
  item: 'function',
  label: 'enumMember',
  bits: 'number',
  column: 'property',
  value: 'property',
  path: 'string',
  text: 'string',
  comment: 'comment',
};

export const LEGEND: SemanticTokensLegend = {
  tokenTypes: [...new Set(Object.values(TYPES))],
  tokenModifiers: ['declaration'],
};

export function semanticTokens(test: OpenTest, within?: Span): SemanticTokens {
  const { lines, statements, text } = test.analysis;
  const builder = new SemanticTokensBuilder();
  function push({ start, end }: Span, type: keyof typeof TYPES, modifiers: number, spansLines = false): void {
    const { line, character } = test.document.positionAt(start);
    const lengths = spansLines
      ? text
          .slice(start, end)
          .split(LINE_END)
          .map(({ length }) => length)
      : [end - start];
    const index = LEGEND.tokenTypes.indexOf(TYPES[type]);
    lengths.forEach((length, at) => length && builder.push(line + at, at ? 0 : character, length, index, modifiers));
  }
  const [first, last] = [within?.start ?? 0, within?.end ?? text.length].map((offset) =>
    indexAt(lines, offset, ({ start }) => start),
  );
  let next = indexAt(statements, (lines[first]?.start ?? 0) - 1, ({ line }) => line.start) + 1;
  for (const { tokens, comment } of lines.slice(first, last + 1)) {
    const statement = statements[tokens.length ? next++ : -1];
    for (const token of tokens) {
      // Keys should stand out.
      const role = token === statement.star ? 'keyword' : token.role;
      if (role) push(token, role, Number(declares(statement, token)), token.kind === 'block');
    }
    if (comment) push(comment, 'comment', 0);
  }
  return builder.build();
}
