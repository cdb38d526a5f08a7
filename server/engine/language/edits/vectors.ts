import { contains, membersOf, toBits, type Mask } from '../../qmatrix/mask.js';
import { closure, dependants } from '../../qmatrix/profiles.js';
import { printVector } from '../print.js';
import { keyVector, type Analysis, type ItemSource, type OptionSource, type VectorSource } from '../source.js';
import { needsQuotes, normalised, spellBlock, spellLabel } from '../spelling.js';
import type { Notation, Statement } from '../syntax.js';
import { insert, replace, sourceOf, type TextEdit } from './text.js';

/** What an option is to become. */
export interface Recoding {
  key: boolean;
  vector: Mask;
}

export const vectorSources = (source: ItemSource): VectorSource[] =>
  source.item.kind === 'scored' ? [source] : source.options;

const isSpelledOut = ({ statement: { vector } }: VectorSource): boolean =>
  vector?.notation === 'names' || vector?.notation === 'bits';

/** The line whose manner a new vector follows: one in its item, else the last one in the file. */
export function modelFor(analysis: Analysis, source?: ItemSource): Statement | undefined {
  const spelled = (item: ItemSource | undefined): VectorSource | undefined =>
    item && vectorSources(item).find(isSpelledOut);
  return (spelled(source) ?? spelled(analysis.items.findLast(spelled)))?.statement;
}

/** The fewest attributes whose lack turns the key into the vector, if `lacks` can say it. */
function lacked({ test: { attributes } }: Analysis, key: Mask, vector: Mask): Mask | undefined {
  if (vector === key || !contains(key, vector)) return undefined;
  const gone = key & ~vector;
  const roots = membersOf(gone).filter((k) => !(attributes[k].requires & gone));
  const mask = roots.reduce((union, k) => union | (1 << k), 0);
  return (key & ~dependants(mask, attributes)) === vector ? mask : undefined;
}

export const spellBits = (bits: string, model: Statement | undefined): string =>
  model?.vector?.notation === 'bits' && model.vector.tokens.length > 1 ? bits.split('').join(' ') : bits;

/** Puts new words in the place of a line's vector, and keeps its text a text, in its column. */
export function writeVector(analysis: Analysis, { statement, name }: VectorSource, words: string): TextEdit[] {
  const { vector, text, line } = statement;
  if (!vector) {
    const keyword = line.tokens.findLast(({ role, value }) => role === 'keyword' && /^(?:needs|lacks)$/i.test(value));
    if (statement.scored) return keyword ? [insert(keyword.end, ` ${words}`)] : [];
    return [replace({ start: name.end, end: (keyword ?? name).end }, ` ${words}`)];
  }
  if (words === sourceOf(analysis, vector)) return [];
  const next = line.tokens[line.tokens.indexOf(vector.tokens[vector.tokens.length - 1]) + 1];
  // A quoted name may touch its neighbours, which a word must not.
  const before = line.tokens[line.tokens.indexOf(vector.tokens[0]) - 1].end === vector.start ? ' ' : '';
  const spaced = replace(vector, before + words + (next?.start === vector.end ? ' ' : ''));
  if (!text || next !== text) return [spaced];
  const aligned = /^ {2,}$/.test(analysis.text.slice(vector.end, text.start));
  const edit = aligned
    ? replace({ start: vector.start, end: text.start }, `${before}${words}  `.padEnd(text.start - vector.start))
    : spaced;
  const mistakable =
    text.kind === 'quoted' && !text.unclosed && analysis.declared.attribute.has(normalised(text.value));
  const shielded = mistakable && /\p{L}/u.test(words) && (needsQuotes(text.value) || line.tokens.at(-1) !== text);
  return shielded ? [edit, replace(text, spellBlock(text.value))] : [edit];
}

/** A vector in the given notation where that can say it, else in the item's. `key` is absent for a key itself. */
function spellVector(
  analysis: Analysis,
  model: Statement | undefined,
  notation: Notation | undefined,
  vector: Mask,
  key?: Mask,
): string {
  const { attributes } = analysis.test;
  const lacks = notation === 'lacks' && vector && key !== undefined && lacked(analysis, key, vector);
  if (lacks) return `lacks ${printVector(lacks, attributes)}`;
  const bits = (notation === 'names' || notation === 'bits' ? notation : model?.vector?.notation) === 'bits';
  return bits && vector ? spellBits(toBits(vector, attributes.length), model) : printVector(vector, attributes);
}

function setStar({ text }: Analysis, { statement: { star }, name }: OptionSource, key: boolean): TextEdit[] {
  if (key === !!star) return [];
  // Without its star, a label such as `form` would begin a statement.
  const label = name.kind === 'word' ? spellLabel(name.value) : name.value;
  if (star) return [replace(star, ' '), ...(label === name.value ? [] : [replace(name, label)])];
  return [replace({ start: name.start - Number(text[name.start - 1] === ' '), end: name.start }, '*')];
}

/** Gives each option of an item its star and vector. Only lines that would otherwise mean something else are touched. */
export function recodeItem(analysis: Analysis, source: ItemSource, wanted: readonly Recoding[]): TextEdit[] {
  const { attributes } = analysis.test;
  const model = modelFor(analysis, source);
  const key = closure(wanted.find((option) => option.key)?.vector ?? 0, attributes);
  const hadKey = keyVector(source.item) !== 0;
  return source.options.flatMap((own, h) => {
    const { statement, option, written, readable } = own;
    const vector = closure(wanted[h].vector, attributes);
    const notation = statement.vector?.notation;
    const star = setStar(analysis, own, wanted[h].key);
    let stands = vector === option.vector;
    // Without a coded key, `lacks` had no meaning yet to keep.
    if (notation === 'lacks' && readable && (hadKey || !stands || wanted[h].key))
      stands = !wanted[h].key && (key & ~dependants(written, attributes)) === vector;
    if (stands) return star;
    const words = spellVector(
      analysis,
      notation === 'bits' ? statement : model,
      notation,
      vector,
      wanted[h].key ? undefined : key,
    );
    return [...star, ...writeVector(analysis, own, words)];
  });
}

const codings = (source: ItemSource): Recoding[] => source.options.map(({ option }) => option);

/**
 * Sets the vector of option `h` (from 0), or what a scored item needs. Prerequisites are added. Accepted answers change
 * together, and every distractor keeps its meaning.
 */
export function setVector(analysis: Analysis, source: ItemSource, h: number | undefined, vector: Mask): TextEdit[] {
  if (source.item.kind === 'scored') {
    const needs = closure(vector, analysis.test.attributes);
    if (source.readable && needs === source.item.needs) return [];
    return writeVector(analysis, source, spellVector(analysis, modelFor(analysis, source), undefined, needs));
  }
  const now = codings(source);
  const ofKey = h === undefined || now[h].key;
  const wanted = now.map((option, at) => (at === h || (ofKey && option.key) ? { key: option.key, vector } : option));
  return recodeItem(analysis, source, wanted);
}

/** Makes option `h` the only key. Every option keeps its vector. */
export const moveKey = (analysis: Analysis, source: ItemSource, h: number): TextEdit[] =>
  recodeItem(
    analysis,
    source,
    codings(source).map(({ vector }, at) => ({ key: at === h, vector })),
  );

/** Makes option `h` the key, with the key's vector; the old key takes the vector that `h` had. */
export function swapKey(analysis: Analysis, source: ItemSource, h: number): TextEdit[] {
  const now = codings(source);
  if (now[h].key) return [];
  const wanted = now.map((option, at) => {
    if (at === h) return { key: true, vector: keyVector(source.item) || option.vector };
    return option.key ? { key: false, vector: now[h].vector } : option;
  });
  return recodeItem(analysis, source, wanted);
}

/** Writes an item's vectors another way. What they mean does not change. */
export function convertNotation(analysis: Analysis, source: ItemSource, to: Exclude<Notation, 'uncoded'>): TextEdit[] {
  const key = keyVector(source.item);
  return vectorSources(source).flatMap((own, h) => {
    const { vector: syntax, slip, star, scored } = own.statement;
    if (!syntax || slip || !own.readable || syntax.notation === to || syntax.notation === 'uncoded') return [];
    if (syntax.notation === 'lacks' && !key) return [];
    const vector = scored ? key : source.options[h].option.vector;
    if (to === 'lacks' && (star || scored || !vector || !lacked(analysis, key, vector))) return [];
    // Prerequisites that were left unwritten stay so.
    const mask = to === 'lacks' || syntax.notation === 'lacks' ? vector : own.written;
    return writeVector(analysis, own, spellVector(analysis, undefined, to, mask, key));
  });
}
