import { InputError } from '../errors.js';
import { sumOver } from './blocks.js';
import { valueOf, type Label, type Model, type Quantity } from './model.js';

export type NamedValue = Label & { estimate: number };

export const namedValues = (quantities: Quantity[], values: Float64Array): NamedValue[] =>
  quantities.map((quantity) => ({ ...quantity.label, estimate: valueOf(quantity, values) }));

/** What makes a parameter the same in any fit. A group's wording is no part of it, nor the order of attributes. */
export const identityOf = ({ name, item, category, attributes, testlet, profile }: Label): string =>
  JSON.stringify([name, item, category, attributes?.toSorted() ?? [], testlet, profile]);

export const describeLabel = ({ name, item, category, attributes, testlet, profile }: Label): string =>
  [name, item, category, attributes?.join('+'), testlet, profile].filter(Boolean).join(' ');

/** Stored figures are rounded. */
const SLACK = 1e-4;

/** The values that give these parameters. Those not given keep their start, or share what is left of a simplex. */
export function valuesFrom(
  model: Model,
  parameters: readonly NamedValue[],
): { values: Float64Array; missing: Label[] } {
  const estimates = new Map(parameters.map((parameter) => [identityOf(parameter), parameter.estimate]));
  const values = model.start.slice();
  const givenBy: (Label | undefined)[] = [];
  const missing: Label[] = [];
  for (const { label, terms, squared } of model.quantities()) {
    const estimate = estimates.get(identityOf(label));
    if (estimate === undefined) {
      missing.push(label);
      continue;
    }
    const [own, coefficient] = terms[terms.length - 1];
    const earlier = terms.slice(0, -1).reduce((sum, [index, factor]) => sum + factor * values[index], 0);
    const value = ((squared ? Math.sqrt(estimate) : estimate) - earlier) / coefficient;
    if (!Number.isFinite(value) || value < model.lower[own] - SLACK)
      throw new InputError(`The parameter ${describeLabel(label)} cannot be ${estimate}.`);
    values[own] = Math.max(value, model.lower[own]);
    givenBy[own] = label;
  }

  for (const { kind, from, size } of model.blocks) {
    if (kind !== 'simplex') continue;
    const cells = Array.from({ length: size }, (_, i) => from + i);
    const open = cells.filter((i) => !givenBy[i]);
    const openStart = open.reduce((sum, i) => sum + values[i], 0);
    const given = sumOver(values, from, size) - openStart;
    if (given > 1 + SLACK || (!open.length && given < 1 - SLACK))
      throw new InputError(
        `The probabilities that ${describeLabel(givenBy[cells.find((i) => givenBy[i])!]!)} belongs to sum to ${+given.toPrecision(4)}, not 1.`,
      );
    for (const i of open) values[i] *= Math.max(0, 1 - given) / openStart;
  }
  return { values, missing };
}
