// A model is data: which profiles answer each item alike, and how its parameters give probabilities.
// Two flat arrays carry all numbers. `values` are the parameters. `cells` are the probabilities that they give, and
// expected counts have the same layout: node × group × outcome for each item, then the share of each class.
import type { Parameter } from '../analysis/result.js';
import type { Mask } from '../qmatrix/mask.js';

export interface ItemModel {
  id: string;
  /** For each category, the outcome that the model sees. */
  outcomes: number[];
  /** The number of outcomes. */
  width: number;
  /** The outcomes that a blank counted as "not the key" stands for. */
  wrong: number[];
  /** The attributes on which the group depends. */
  involved: Mask;
  /** Labels of the latent groups that permitted profiles fall into. */
  groups: string[];
  groupOf: (profile: Mask) => number;
  /** Its first cell. An item with no testlet effect has one node. */
  at: number;
  /** An index into `Model.testlets`. */
  testlet?: number;
}

/** A standard normal effect on a grid. Its standard deviation is a parameter of the items' block. */
export interface TestletModel {
  name: string;
  nodes: Float64Array;
  weights: Float64Array;
}

/** The latent classes of the E-step: the permitted profiles, with those that no item tells apart merged. */
export interface Classes {
  profiles: Int32Array;
  /** For each permitted profile. The members of a class have equal shares. */
  classOf: Int32Array;
  /** For each class: how many profiles it has, and the simplest of those that the items cannot tell from them. */
  sizes: Int32Array;
  named: Int32Array;
  /** For each class: the attributes on which those profiles disagree. */
  undetermined: Int32Array;
  /** For each class: one of its own profiles. `independent` merges nothing, so there this need not be `named`. */
  member: Int32Array;
}

/** `size` values from `from` that sum to 1 and are themselves the cells from `at`. */
export interface SimplexBlock {
  kind: 'simplex';
  from: number;
  size: number;
  at: number;
  /** Simplexes of one family, such as "those who hold the key", are alike enough to share a prior's strength. */
  family: string;
}

/** The cells from `at` are softmax(offsets + design · values[columns]). */
export interface LogitRow {
  at: number;
  /** One for each cell. */
  offsets: Float64Array;
  /** Indices into `values`, ascending. */
  columns: Int32Array;
  /** Cell × column. */
  design: Float64Array;
}

/** `size` values from `from` and every row that they touch. Values that several items share come last. */
export interface LogitBlock {
  kind: 'logit';
  from: number;
  size: number;
  rows: LogitRow[];
}

export type Block = SimplexBlock | LogitBlock;

export type Label = Pick<Parameter, 'name' | 'item' | 'category' | 'group' | 'attributes' | 'testlet' | 'profile'>;

/** A parameter as users know it: Σ coefficient × value, squared for a variance. */
export interface Quantity {
  label: Label;
  /** [index into `values`, coefficient]. The last is the value that this quantity sets, given the earlier ones. */
  terms: [number, number][];
  squared?: boolean;
}

/** The role of a testlet effect's standard deviation. The likelihood is even in it. */
export const TESTLET_SD = 'testlet-sd';

/** The owner of a value that belongs to no one item. */
export const SHARED = -1;

export interface Model {
  items: ItemModel[];
  testlets: TestletModel[];
  classes: Classes;
  /** The first class's cell. */
  classesAt: number;
  /** A full array of cells, of which those that no block sets are constants. */
  constants: Float64Array;
  /** In the order of their values. No two share a value or a cell. */
  blocks: Block[];
  /** Values of a plausible test: where estimation starts, and what priors lean on before there are data. */
  start: Float64Array;
  /** For each value of a logit block: 0 where it may not be negative, else -Infinity. There is no other constraint. */
  lower: Float64Array;
  /** For each value, an index into `roleNames`. Values with one role depart from `start` alike, so priors pool them. */
  roles: Int32Array;
  roleNames: string[];
  /** For each value: the item that it belongs to, or `SHARED`. */
  owners: Int32Array;
  /** The parameters of items and testlets, then those of the distribution over profiles. */
  quantities(): Quantity[];
  /** What the likelihood is of. */
  data: 'options' | 'right/wrong';
}

export function valueOf({ terms, squared }: Quantity, values: Float64Array): number {
  const sum = terms.reduce((total, [index, coefficient]) => total + coefficient * values[index], 0);
  return squared ? sum * sum : sum;
}
