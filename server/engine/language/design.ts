import { completenessSteps, type Completeness, type Steps } from '../qmatrix/completeness.js';
import { codingOf, keyOnly, type Coding } from '../qmatrix/levels.js';
import { fromBits, type Mask } from '../qmatrix/mask.js';
import { closure } from '../qmatrix/profiles.js';
import { isUsable, type Analysis, type ItemSource } from './source.js';
import { nearest } from './spelling.js';
import type { Statement } from './syntax.js';

/** The mathematics of a file, as far as its errors allow. */
export interface Design {
  analysis: Analysis;
  items: { source: ItemSource; coding: Coding }[];
  /** The attributes that require themselves. */
  cyclic: Mask;
  /** The attributes that a line in error may be about. Nothing is said of how well they are measured. */
  doubtful: Mask;
}

/** What takes time exponential in the number of attributes. */
export interface Verdict {
  options: Completeness;
  /** Under right/wrong scoring. Only worked out for a complete test. */
  keys?: Completeness;
}

function mentioned({ line }: Statement, names: string[]): Mask {
  let mask = 0;
  let bits = '';
  for (const { kind, role, value, unclosed } of line.tokens.slice(1, 100)) {
    if (kind === 'block' && unclosed) return -1;
    if (role === 'bits') bits += value;
    const name = role !== 'text' && role !== 'bits' && role !== 'label' ? nearest(value, names) : undefined;
    if (name !== undefined) mask |= 1 << names.indexOf(name);
  }
  return mask | fromBits(bits.slice(0, names.length));
}

function doubtfulAttributes(analysis: Analysis): Mask {
  const { attributes } = analysis.test;
  const names = attributes.map(({ name }) => name);
  const faulty = new Set(analysis.faults.map(({ statement }) => statement));
  if (analysis.faults.some(({ code }) => code === 'too-large')) return -1;
  for (const source of analysis.items)
    if (!source.item.omit && (source.broken || !isUsable(source)))
      for (const own of [source, ...source.options]) if (!own.readable || !isUsable(source)) faulty.add(own.statement);
  // The options of an item without an ID belong to no item.
  let orphaned = false;
  for (const statement of analysis.statements) {
    if (statement.kind !== 'option') orphaned = statement.kind === 'item' && !statement.name;
    else if (orphaned) faulty.add(statement);
  }
  let mask = 0;
  for (const statement of faulty) if (statement) mask |= mentioned(statement, names);
  return closure(mask & ((1 << names.length) - 1), attributes);
}

const designs = new WeakMap<Analysis, Design>();

export function designOf(analysis: Analysis): Design {
  let design = designs.get(analysis);
  if (design) return design;
  const cyclic = cyclicAttributes(analysis);
  const items = analysis.items.filter(isUsable).map((source) => ({ source, coding: codingOf(source.item) }));
  designs.set(analysis, (design = { analysis, items, cyclic, doubtful: cyclic ? -1 : doubtfulAttributes(analysis) }));
  return design;
}

export const cyclicAttributes = ({ test: { attributes } }: Analysis): Mask =>
  attributes.reduce((mask, { requires }, k) => mask | (closure(requires, attributes) & (1 << k)), 0);

export function* verdictSteps({ analysis, items }: Design): Steps<Verdict> {
  const { attributes } = analysis.test;
  const codings = items.map(({ coding }) => coding);
  const options = yield* completenessSteps(codings, attributes);
  if (!options.complete) return { options };
  return { options, keys: yield* completenessSteps(codings.map(keyOnly), attributes) };
}

/** Equal for two designs that have the same verdict, so that typing in a text never repeats the work. */
export const verdictKey = ({ analysis, items }: Design): string =>
  [analysis.test.attributes.map(({ requires }) => requires), ...items.map(({ coding }) => coding.vectors)].join(';');
