// The ways in which a column's cells may name options.
import type { Item } from '../../qmatrix/test.js';
import type { Job } from '../job.js';
import { codeLookup, isDoubleMark, lookupsOf, type Lookup } from './options.js';
import type { Place, Way } from '../refusal.js';
import { isSameValue } from '../spelling.js';
import { isBlank } from '../table.js';
import { isNoAnswer } from '../vocabulary.js';

/** One column's values for the students of one version, so for one item. */
export interface Strand {
  item: Item;
  header: string;
  /** The options' indices in printed order. */
  order: number[];
  /** The distinct values, how often each stands, and where first. */
  values: { value: string; token: number; count: number; place: () => Place }[];
}

export interface Reading {
  name: 'labels' | 'texts' | 'letters' | 'numbers' | 'codes' | 'either';
  lookup: (strand: Strand) => Lookup;
}

/** An option's index, why the value is a blank, or nothing where it is neither. */
export type Meaning = number | 'an empty cell' | 'a missing code' | 'no answer' | 'a double mark' | undefined;

/** A label or a position is as it was printed. A text is its option's wherever that was printed. */
function asPrinted(name: Reading['name'], lookupOf: (item: Item, size: number) => Lookup): Reading {
  function lookup({ item, order }: Strand): Lookup {
    const printed = lookupOf(item, order.length);
    return (value) => printed(value).map((index) => order[index]);
  }
  return { name, lookup };
}

export const LABELS = asPrinted('labels', (item) => lookupsOf(item).labels);
export const BY_LETTER = asPrinted('letters', (item) => lookupsOf(item).letters);
export const BY_NUMBER = asPrinted('numbers', (item) => lookupsOf(item).numbers);
export const byCodes = (codes: readonly string[]): Reading =>
  asPrinted('codes', (_, size) => codeLookup(codes.slice(0, size)));
export const TEXTS: Reading = { name: 'texts', lookup: ({ item }) => lookupsOf(item).texts };
export const EITHER: Reading = {
  name: 'either',
  lookup: (strand) => (value) => [...new Set([LABELS, TEXTS].flatMap(({ lookup }) => lookup(strand)(value)))],
};

export const sizeOf = (strands: readonly Strand[]): number =>
  strands.reduce((most, { order }) => Math.max(most, order.length), 0);

export const hasTexts = ({ item }: Strand): boolean => item.kind === 'choice' && item.options.some(({ text }) => text);

export const codesWay = (codes: string[]): Way => ({
  description: `${codes[0]} is the first option, ${codes[1]} the second`,
  clauses: { codes },
});

/** Tries readings on strands, each once. */
export class Trials {
  private readonly known = new Map<Reading, Map<Strand, Meaning[]>>();

  constructor(readonly job: Job) {}

  isMissing(value: string): boolean {
    return this.job.link.missing?.some((code) => isSameValue(code, value)) ?? false;
  }

  /** The values that are not plainly blanks. */
  spoken({ values }: Strand): Strand['values'] {
    return values.filter(({ value }) => !isBlank(value) && !this.isMissing(value) && !isNoAnswer(value));
  }

  /** One for each of the strand's values. */
  meanings(strand: Strand, reading: Reading): Meaning[] {
    const tried = this.known.get(reading) ?? new Map<Strand, Meaning[]>();
    let meanings = tried.get(strand);
    if (!meanings) {
      const lookup = reading.lookup(strand);
      meanings = strand.values.map(({ value }) => this.meaningOf(lookup, value));
      this.known.set(reading, tried.set(strand, meanings));
    }
    return meanings;
  }

  fits(strands: readonly Strand[], reading: Reading): boolean {
    return strands.every((strand) => !this.meanings(strand, reading).includes(undefined));
  }

  /** Lower is better: first by the values that it cannot read, then by those that it takes for blanks. */
  cost(strand: Strand, reading: Reading): number {
    const costOf = (meaning: Meaning): number => (meaning === undefined ? 1e9 : typeof meaning === 'string' ? 1 : 0);
    return this.meanings(strand, reading).reduce<number>((sum, meaning) => sum + costOf(meaning), 0);
  }

  private meaningOf(lookup: Lookup, value: string): Meaning {
    if (isBlank(value)) return 'an empty cell';
    if (this.isMissing(value)) return 'a missing code';
    const found = lookup(value);
    if (found.length) return found.length === 1 ? found[0] : undefined;
    if (isNoAnswer(value)) return 'no answer';
    return isDoubleMark(value, lookup) ? 'a double mark' : undefined;
  }
}
