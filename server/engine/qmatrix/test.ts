import type { Link } from './link.js';
import type { Mask } from './mask.js';

export interface Attribute {
  name: string;
  text?: string;
  /** Direct prerequisites. */
  requires: Mask;
}

export interface Misconception {
  name: string;
  text?: string;
}

export interface Testlet {
  name: string;
  text?: string;
}

export interface Scale {
  name: string;
  /** Lowest first. */
  labels: string[];
}

export interface Option {
  label: string;
  key: boolean;
  /** What someone who picks it has, closed under prerequisites. 0 is uncoded. */
  vector: Mask;
  shows: string[];
  text?: string;
  why?: string;
}

interface ItemBase {
  id: string;
  omit: boolean;
  testlet?: string;
  text?: string;
  /** Where the item stands in its `.qmc` file, from 1. */
  line?: number;
}

export interface ChoiceItem extends ItemBase {
  kind: 'choice';
  options: Option[];
}

export interface ScoredItem extends ItemBase {
  kind: 'scored';
  scale: Scale;
  /** Closed under prerequisites. */
  needs: Mask;
}

export type Item = ChoiceItem | ScoredItem;

export interface Form {
  name: string;
  /** In printed order. `order` lists a shuffled item's own labels, as printed first to last. */
  items: { id: string; order?: string[] }[];
}

/** What a `.qmc` file means. Plain data. */
export interface Test {
  title?: string;
  text: 'plain' | 'markdown';
  nesting: 'free' | 'key' | 'chain';
  blanks: 'skip' | 'wrong';
  links: Link[];
  attributes: Attribute[];
  misconceptions: Misconception[];
  scales: Scale[];
  testlets: Testlet[];
  /** Omitted items too. */
  items: Item[];
  forms: Form[];
}

/** A test with nothing in it but the given parts. */
export function testOf(parts: Partial<Test>): Test {
  const lists = { links: [], attributes: [], misconceptions: [], scales: [], testlets: [], items: [], forms: [] };
  return { text: 'plain', nesting: 'key', blanks: 'skip', ...lists, ...parts };
}

/** The items that enter analyses. Their order is the order of columns in coded responses. */
export const analysedItems = (test: Test): Item[] => test.items.filter((item) => !item.omit);

/** An item's categories: a response is an index into these. */
export const labelsOf = (item: Item): string[] =>
  item.kind === 'choice' ? item.options.map((option) => option.label) : item.scale.labels;

export const namesIn = (mask: Mask, attributes: readonly Attribute[]): string[] =>
  attributes.filter((_, k) => (mask >> k) & 1).map((attribute) => attribute.name);
