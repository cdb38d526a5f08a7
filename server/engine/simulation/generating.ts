import { InputError } from '../errors.js';
import type { FittedModel } from '../estimation/fitted.js';
import { fittedModel } from '../estimation/model-fit.js';
import { buildModel, type Plausible, type Specification } from '../models/build.js';
import { describeLabel, identityOf, namedValues, valuesFrom, type NamedValue } from '../models/named.js';
import type { Test } from '../qmatrix/test.js';
import { listed } from '../wording.js';

export interface Generating extends FittedModel {
  /** The truth, named as a fit names its estimates. Match them by `identityOf`. */
  parameters(): NamedValue[];
}

/** Any method's model with uniform profiles and items of the given quality, but for the parameters that are named. */
export function plausibleModel(
  test: Test,
  specification: Specification,
  options: Plausible & { parameters?: readonly NamedValue[] } = {},
): Generating {
  const model = buildModel(test, specification, options);
  const { parameters = [] } = options;
  let values = model.start;
  if (parameters.length) {
    const known = new Set(model.quantities().map(({ label }) => identityOf(label)));
    const unknown = parameters.filter((parameter) => !known.has(identityOf(parameter)));
    if (unknown.length)
      throw new InputError(
        `On this test ${specification.method} has no parameter ${listed(unknown.map(describeLabel), 'or')}.`,
      );
    values = valuesFrom(model, parameters).values;
  }
  return {
    ...fittedModel(model, values),
    parameters: () => namedValues(model.quantities(), values),
  };
}
