import { namesIn } from '../../qmatrix/test.js';
import { printVector } from '../print.js';
import { keyVector, type Analysis, type Declaration, type VectorSource } from '../source.js';
import { needsQuotes, normalised, spellBlock, spellName } from '../spelling.js';
import { addStatement } from './statements.js';
import { insert, insertAfter, removeLine, removeToken, replace, sourceOf, startOf, type TextEdit } from './text.js';
import { spellBits, vectorSources, writeVector } from './vectors.js';

/** A line's bits as one string, or nothing if it has none. */
export const bitsOf = ({ statement: { vector } }: VectorSource): string =>
  vector?.notation === 'bits' ? vector.tokens.map((token) => token.value).join('') : '';

/** Rewrites the bits that were written for one list of attributes, so that they mean the same under another. */
export function remapBits(analysis: Analysis, from: readonly string[], to: readonly string[]): TextEdit[] {
  const places = to.map((name) => from.indexOf(name));
  return analysis.items.flatMap(vectorSources).flatMap((source) => {
    const bits = bitsOf(source);
    if (!bits || bits.length !== from.length) return [];
    const moved = places.map((place) => bits[place] ?? '0').join('');
    return moved === bits ? [] : writeVector(analysis, source, spellBits(moved, source.statement) || '-');
  });
}

const namesOf = (analysis: Analysis): string[] => analysis.test.attributes.map(({ name }) => name);

/** Texts that would be read as a name, once that name is declared, get triple quotes. */
export function shieldTexts(analysis: Analysis, name: string): TextEdit[] {
  return analysis.items.flatMap(vectorSources).flatMap(({ statement: { text, line } }) => {
    if (text?.kind !== 'quoted' || text.unclosed || normalised(text.value) !== name) return [];
    const before = line.tokens.slice(0, line.tokens.indexOf(text));
    const afterName = before.at(-1)?.role === 'attribute' || before.at(-1)?.role === 'misconception';
    const mistakable = needsQuotes(name) || line.tokens.at(-1) !== text || before.some(({ kind }) => kind === 'quoted');
    return afterName && mistakable ? [replace(text, spellBlock(text.value))] : [];
  });
}

/** Declares an attribute behind attribute `after`, or last. No option holds it yet. */
export function addAttribute(analysis: Analysis, name: string, after?: number): TextEdit[] {
  const names = namesOf(analysis);
  const line = `attribute ${spellName(name)}`;
  const anchor = analysis.attributes[after ?? names.length - 1];
  return [
    anchor ? insertAfter(analysis, anchor.statement.line, line) : addStatement(analysis, 'attribute', line),
    ...remapBits(analysis, names, names.toSpliced(anchor ? analysis.attributes.indexOf(anchor) + 1 : 0, 0, name)),
    ...shieldTexts(analysis, name),
  ];
}

/** Exchanges attribute `k` with its neighbour. Each takes along the comments on its line and right above it. */
export function moveAttribute(analysis: Analysis, k: number, by: -1 | 1): TextEdit[] {
  const { attributes, lines } = analysis;
  if (!attributes[k + by]) return [];
  const [one, other] = [k, k + by].map((index) => {
    const { line } = attributes[index].statement;
    let first = lines.indexOf(line);
    const noted = (at: number): boolean => at >= 0 && !lines[at].tokens.length && !!lines[at].comment;
    // Comments above the first attribute head the whole list.
    while (index > 0 && noted(first - 1)) first--;
    return { start: startOf(analysis, lines[first]), end: line.end };
  });
  const names = namesOf(analysis);
  return [
    replace(one, sourceOf(analysis, other)),
    replace(other, sourceOf(analysis, one)),
    ...remapBits(analysis, names, names.with(k, names[k + by]).with(k + by, names[k])),
  ];
}

function writeRequires({ statement: { line, names } }: Declaration, required: readonly string[]): TextEdit {
  const { tokens } = line;
  const keyword = names ? tokens.findLastIndex(({ role }) => role === 'keyword') : tokens.length;
  const span = { start: tokens[keyword - 1].end, end: (names?.at(-1) ?? tokens[names ? keyword : keyword - 1]).end };
  return replace(span, required.length ? ` requires ${required.map((name) => spellName(name)).join(' ')}` : '');
}

/** Makes attribute `k` require another directly, or cease to. */
export function setPrerequisite(analysis: Analysis, k: number, prerequisite: number, required: boolean): TextEdit[] {
  const declaration = analysis.attributes[k];
  const { names = [], line } = declaration.statement;
  const { name } = analysis.test.attributes[prerequisite];
  const others = names.filter((token) => token.value !== name);
  if (required === others.length < names.length) return [];
  if (required && names.length) return [insert(names[names.length - 1].end, ` ${spellName(name)}`)];
  if (!others.length) return [writeRequires(declaration, required ? [name] : [])];
  return names.filter((token) => token.value === name).map((token) => removeToken(line, token));
}

/** Removes attribute `k`. Every vector keeps its other attributes, also those that it held only as prerequisites. */
export function removeAttribute(analysis: Analysis, k: number): TextEdit[] {
  const { attributes } = analysis.test;
  const { name, requires } = attributes[k];
  const bit = 1 << k;
  const without = (mask: number): number => (mask & bit ? mask | requires : mask) & ~bit;
  const edits = [removeLine(analysis, analysis.attributes[k].statement.line)];
  analysis.attributes.forEach((declaration, other) => {
    if (other === k || !(attributes[other].requires & bit)) return;
    const kept = (declaration.statement.names ?? []).map(({ value }) => value).filter((value) => value !== name);
    edits.push(writeRequires(declaration, [...new Set([...kept, ...namesIn(requires & ~bit, attributes)])]));
  });
  for (const source of analysis.items)
    vectorSources(source).forEach((own, h) => {
      const notation = own.statement.vector?.notation;
      if (!own.readable || !(notation === 'bits' || own.written & bit)) return;
      let words = printVector(without(own.written), attributes);
      if (notation === 'bits') {
        const bits = attributes.flatMap((_, other) => (other === k ? [] : (without(own.written) >> other) & 1));
        words = spellBits(bits.join(''), own.statement) || '-';
      } else if (notation === 'lacks') {
        const key = keyVector(source.item);
        const lacked = key & ~source.options[h].option.vector & ~bit;
        words = lacked ? `lacks ${printVector(lacked, attributes)}` : printVector(key & ~bit, attributes);
      }
      edits.push(...writeVector(analysis, own, words));
    });
  return edits;
}
