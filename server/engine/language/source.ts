import type { Link } from '../qmatrix/link.js';
import type { Mask } from '../qmatrix/mask.js';
import type { Item, Option, Test } from '../qmatrix/test.js';
import type { Parsed } from './parse.js';
import type { Statement } from './syntax.js';
import { indexAt, type Line, type NameKind, type Span, type Token } from './tokens.js';

/** A statement that has its name. Its span runs from its first token to its last. */
export interface Declaration extends Span {
  statement: Statement;
  name: Token;
}

/** An option, or a scored item: whatever carries a vector. */
export interface VectorSource extends Declaration {
  /** The attributes as written, before prerequisites are added. Under `lacks`, those that it lacks. */
  written: Mask;
  /** Whether its vector was understood. */
  readable: boolean;
}

export interface OptionSource extends VectorSource {
  option: Option;
}

/** Its span takes in its options. */
export interface ItemSource extends VectorSource {
  item: Item;
  /** In the order of `item.options`. */
  options: OptionSource[];
  /** Whether a line of it could not be understood, so that nothing should be concluded from what it seems to lack. */
  broken: boolean;
}

/** An error met while reading. `instead` is what probably belongs in the span. */
export interface Fault extends Span {
  code: 'syntax' | 'unknown-name' | 'duplicate-name' | 'vector-length' | 'too-large';
  message: string;
  instead?: string;
  /** The token at fault, where it is a name. */
  token?: Token;
  statement?: Statement;
}

/** A file as far as it can be understood: the test so far, and where each part of it stands. */
export interface Analysis extends Parsed {
  /** Items with errors are in it too: `isUsable` tells them apart. */
  test: Test;
  /** In the order of `test.attributes`. */
  attributes: Declaration[];
  /** In the order of `test.items`. */
  items: ItemSource[];
  /** In the order of `test.links`. */
  links: (Declaration & { link: Link })[];
  /** The first declaration of each name. */
  names: Record<Exclude<NameKind, 'label' | 'item'>, Map<string, Declaration>> & { item: Map<string, ItemSource> };
  faults: Fault[];
  /** The line and column of an offset, from 1. */
  locate(offset: number): { line: number; column: number };
}

export const spanOf = ({ line: { tokens } }: Statement): Span => ({
  start: tokens[0].start,
  end: tokens[tokens.length - 1].end,
});

export const declarationOf = (statement: Statement, name: Token): Declaration => ({
  statement,
  name,
  ...spanOf(statement),
});

/** The vector of an item's (first) key, or 0. */
export const keyVector = (item: Item): Mask =>
  item.kind === 'scored' ? item.needs : (item.options.find((option) => option.key)?.vector ?? 0);

/** Whether an item can enter the mathematics as it stands. A distractor that cannot be read counts as uncoded. */
export function isUsable({ item }: ItemSource): boolean {
  const key = keyVector(item);
  if (item.omit || !key) return false;
  if (item.kind === 'scored') return item.scale.labels.length > 1;
  return (
    item.options.some((option) => !option.key) && item.options.every((option) => !option.key || option.vector === key)
  );
}

export const lineAt = ({ lines }: Analysis, offset: number): Line | undefined =>
  lines[indexAt(lines, offset, (line) => line.start)];

/** The item whose lines hold the offset. */
export function itemAt({ items }: Analysis, offset: number): ItemSource | undefined {
  const source: ItemSource | undefined = items[indexAt(items, offset, (item) => item.statement.line.start)];
  return source && offset <= Math.max(source.end, (source.options.at(-1) ?? source).statement.line.end)
    ? source
    : undefined;
}
