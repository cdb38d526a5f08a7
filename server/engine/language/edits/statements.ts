import type { Link } from '../../qmatrix/link.js';
import type { Item } from '../../qmatrix/test.js';
import { printItem, printLink } from '../print.js';
import { spanOf, type Analysis, type ItemSource } from '../source.js';
import type { Statement } from '../syntax.js';
import { indexAt } from '../tokens.js';
import { STATEMENT_WORDS, type StatementWord } from '../vocabulary.js';
import { insert, insertAfter, removeToken, replace, startOf, withLineEnds, type TextEdit } from './text.js';
import { modelFor } from './vectors.js';

/** Adds lines behind the last of their kind, or else where such statements usually stand, above the items. */
export function addStatement(analysis: Analysis, kind: StatementWord, lines: string): TextEdit {
  const { statements, text } = analysis;
  const sound = statements.filter(({ slip, line }) => !slip || (kind === 'attribute' && !line.tokens.at(-1)?.unclosed));
  const firstItem = statements.find((statement) => statement.kind === 'item')?.line.start ?? Infinity;
  const above = (statement: Statement): boolean =>
    statement.kind !== 'option' &&
    statement.line.start < firstItem &&
    STATEMENT_WORDS.indexOf(statement.kind) < STATEMENT_WORDS.indexOf(kind);
  const anchor = sound.findLast((statement) => statement.kind === kind) ?? sound.findLast(above);
  if (anchor) return insertAfter(analysis, anchor.line, lines);
  return insert(Number(text.startsWith('\uFEFF')), withLineEnds(analysis, `${lines}\n`));
}

/** Adds a `responses` statement, or replaces the one at `index` in `test.links`. */
export function setLink(analysis: Analysis, link: Link, index?: number): TextEdit[] {
  const old = index === undefined ? undefined : analysis.links[index];
  return [old ? replace(spanOf(old.statement), printLink(link)) : addStatement(analysis, 'responses', printLink(link))];
}

/** Adds an item behind the last one, in the file's notation, with lines of comment above it. */
export function appendItem(analysis: Analysis, item: Item, comments: readonly string[] = []): TextEdit[] {
  const { lines, items, test, text } = analysis;
  const notation = modelFor(analysis)?.vector?.notation === 'bits' ? 'bits' : 'names';
  const added = [...comments.map((line) => `# ${line.replace(/\s+/g, ' ')}`), printItem(item, test, notation)].join(
    '\n',
  );
  const filled = (index: number): boolean =>
    !!lines[index] && (lines[index].tokens.length > 0 || !!lines[index].comment);
  let last = indexAt(lines, items.at(-1)?.end ?? text.trimEnd().length, (line) => line.start);
  while (filled(last + 1) && !lines[last + 1].tokens.length) last++;
  if (filled(last)) return [insertAfter(analysis, lines[last], `\n${added}`)];
  return [insert(lines.length ? startOf(analysis, lines[last]) : text.length, withLineEnds(analysis, `${added}\n`))];
}

export function setOmitted({ statement, name }: ItemSource, omit: boolean): TextEdit[] {
  if (omit === !!statement.omit) return [];
  return [statement.omit ? removeToken(statement.line, statement.omit) : insert(name.end, ' omit')];
}

export function setSetting(analysis: Analysis, setting: 'text' | 'nesting' | 'blanks', value: string): TextEdit[] {
  const old = analysis.statements.find(({ kind, name }) => kind === setting && name)?.name;
  return [old ? replace(old, value) : addStatement(analysis, setting, `${setting} ${value}`)];
}
