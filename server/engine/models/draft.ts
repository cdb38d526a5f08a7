import { labelsOf, namesIn, type Attribute, type Item } from '../qmatrix/test.js';
import type { Mask } from '../qmatrix/mask.js';
import type { Grouping } from './groups.js';
import type { Block, ItemModel, LogitRow, Quantity, TestletModel } from './model.js';

/** An analysed item, with its position and the hit rate at which it starts. */
export interface Entry<Kind extends Item = Item> {
  item: Kind;
  index: number;
  hitRate: number;
}

export const logit = (share: number): number => Math.log(share / (1 - share));

/** A model as it is put together. Each model's file adds its items, values and blocks. */
export class Draft {
  readonly items: ItemModel[] = [];
  readonly testlets: TestletModel[] = [];
  readonly blocks: Block[] = [];
  readonly start: number[] = [];
  readonly lower: number[] = [];
  readonly roles: number[] = [];
  readonly roleNames = new Map<string, number>();
  readonly owners: number[] = [];
  readonly constants: [at: number, shares: ArrayLike<number>][] = [];
  /** Names are spelled only when they are asked for. */
  readonly quantities: (() => Quantity[])[] = [];
  cells = 0;

  constructor(readonly attributes: readonly Attribute[]) {}

  names(vector: Mask): string[] {
    return namesIn(vector, this.attributes);
  }

  /** Gives an item its cells, and returns the first. Its outcomes are its categories unless they are given. */
  place({ item, index }: Entry, grouping: Grouping, as: Partial<Pick<ItemModel, 'outcomes' | 'testlet'>> = {}): number {
    const { involved, groups, groupOf } = grouping;
    const { outcomes = [...labelsOf(item).keys()], testlet } = as;
    const width = Math.max(...outcomes) + 1;
    const wrong = item.kind === 'choice' ? [...new Set(outcomes.filter((_, h) => !item.options[h].key))] : [0];
    const at = this.cells;
    this.items[index] = { id: item.id, outcomes, width, wrong, involved, groups, groupOf, at, testlet };
    this.cells += (testlet === undefined ? 1 : this.testlets[testlet].nodes.length) * groups.length * width;
    return at;
  }

  /** Adds a value, and returns its index. */
  value(start: number, role: string, owner: number, lower = -Infinity): number {
    if (!this.roleNames.has(role)) this.roleNames.set(role, this.roleNames.size);
    this.roles.push(this.roleNames.get(role)!);
    this.lower.push(lower);
    this.owners.push(owner);
    return this.start.push(start) - 1;
  }

  /** Adds free probabilities for the cells from `at`, and returns the index of the first. */
  simplex(
    at: number,
    shares: ArrayLike<number>,
    owner: number,
    family: string,
    roleOf: (cell: number) => string,
  ): number {
    const from = this.start.length;
    for (let cell = 0; cell < shares.length; cell++) this.value(shares[cell], `${family}: ${roleOf(cell)}`, owner, 0);
    this.blocks.push({ kind: 'simplex', from, size: shares.length, at, family });
    return from;
  }

  /** Makes one block of the values that `add` adds and the rows that it returns. */
  logits(add: () => LogitRow[]): void {
    const from = this.start.length;
    const rows = add();
    if (rows.length) this.blocks.push({ kind: 'logit', from, size: this.start.length - from, rows });
  }
}

/** A value's index, and its coefficient in the logit of each cell. */
export type Column = [index: number, coefficient: (cell: number) => number];

export function logitRow(at: number, offsets: Float64Array, columns: Column[]): LogitRow {
  columns.sort((a, b) => a[0] - b[0]);
  const design = new Float64Array(offsets.length * columns.length);
  const indices = new Int32Array(columns.length);
  for (let k = 0; k < columns.length; k++) {
    indices[k] = columns[k][0];
    for (let cell = 0; cell < offsets.length; cell++) design[cell * columns.length + k] = columns[k][1](cell);
  }
  return { at, offsets, columns: indices, design };
}
