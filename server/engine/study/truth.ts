import { sum } from '../lists.js';
import type { ParametricMethod } from '../analysis/settings.js';
import { EStep } from '../estimation/e-step.js';
import type { FittedModel } from '../estimation/fitted.js';
import { fittedModel } from '../estimation/model-fit.js';
import { cellsOf } from '../models/blocks.js';
import { buildModel } from '../models/build.js';
import { logit } from '../models/draft.js';
import type { Model } from '../models/model.js';
import { namedValues, type NamedValue } from '../models/named.js';
import type { Random } from '../numeric/random.js';
import { compareBits } from '../qmatrix/mask.js';
import type { Test } from '../qmatrix/test.js';
import type { Matrix } from '../responses/coded.js';
import { DEFAULT_HIT_RATE } from '../simulation/hit-rate.js';
import { correlatedShares } from '../simulation/population.js';
import { boundsOf, HIT_RATE, sharesOf, type Conditions, type Range } from './conditions.js';

const USUAL_CORRELATION = 0.5;

/** What one replication's responses are drawn from. */
export interface Truth {
  model: FittedModel;
  /** Its shares of profiles are in `model`, not here. */
  parameters: NamedValue[];
  /** The most probable profiles under it. */
  classify(evidence: Matrix): Int32Array;
}

export function truthOf(cell: Conditions, test: Test, random: Random): Truth {
  function draw(range: Range, scale = (value: number): number => value): number {
    const [low, high] = boundsOf(range).map(scale);
    return low + (high - low) * random();
  }
  // Slip rates are drawn on the scale of their parameter, as in the MC-CDT paper.
  const rate = cell['hit-rate'] ?? DEFAULT_HIT_RATE;
  const slips = /^mc-(s-|cdt)/.test(cell.model);
  const hitRates = test.items.map(() => (slips ? 1 / (1 + Math.exp(-draw(rate, logit))) : draw(rate)));
  const kind =
    cell.model === HIT_RATE
      ? ({ method: 'mc-dina', core: 'dina' } as const)
      : { method: cell.model as ParametricMethod };
  const model = buildModel(
    test,
    { ...kind, profiles: 'free' },
    { hitRate: (j) => hitRates[j], testletVariance: cell['testlet-variance'] },
  );
  const values = ordinalValues(cell, model, draw);
  const fitted = fittedModel(model, values);

  const { profiles } = fitted;
  let weights = new Float64Array(profiles.length).fill(1 / profiles.length) as Float64Array;
  if (cell.profiles === 'correlated') {
    const { mastery = 0.5 } = cell;
    const shares = test.attributes.map((_, k, { length }) =>
      mastery === 'graded' ? 1 - (k + 1) / (length + 1) : draw(mastery),
    );
    weights = correlatedShares(test.attributes, draw(cell.correlation ?? USUAL_CORRELATION), shares);
  } else if (cell.profiles === 'given') {
    const shares = sharesOf(cell.shares!);
    const total = sum(shares);
    [...profiles.keys()]
      .sort((a, b) => compareBits(profiles[a], profiles[b]))
      .forEach((p, place) => (weights[p] = shares[place] / total));
  }

  return {
    model: { ...fitted, weights },
    parameters: namedValues(model.quantities(), values),
    classify(evidence) {
      const cells = cellsOf(model, values).fill(0, model.classesAt);
      weights.forEach((weight, p) => (cells[model.classesAt + model.classes.classOf[p]] += weight));
      return new EStep(model, evidence).classify(cells).classification.profiles;
    },
  };
}

/** An ordinal item's first intercept, each step down to the next, and its effects, where the study gives them. */
function ordinalValues(
  { intercept, step, effect }: Conditions,
  model: Model,
  draw: (range: Range) => number,
): Float64Array {
  const values = model.start.slice();
  const ranges = { intercept, drop: step, effect };
  model.roles.forEach((role, index) => {
    const range = ranges[model.roleNames[role].split(' ')[0] as keyof typeof ranges];
    if (range !== undefined) values[index] = draw(range);
  });
  return values;
}
