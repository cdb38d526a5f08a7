import type { Specification } from '../models/build.js';
import { cellsOf, sumOver } from '../models/blocks.js';
import type { ItemModel, Model } from '../models/model.js';
import { namedValues } from '../models/named.js';
import type { Test } from '../qmatrix/test.js';
import { calibrationOf } from './calibration.js';
import type { EStep } from './e-step.js';
import type { FittedModel, ModelFit } from './fitted.js';

/** The item's group × outcome table at each node. */
function tablesOf({ testlets }: Model, { at, groups, width, testlet }: ItemModel, cells: Float64Array): Float64Array[] {
  const size = groups.length * width;
  const nodes = testlet === undefined ? 1 : testlets[testlet].nodes.length;
  return Array.from({ length: nodes }, (_, q) => cells.slice(at + q * size, at + (q + 1) * size));
}

function mixed(tables: Float64Array[], weights?: Float64Array): Float64Array {
  if (tables.length === 1) return tables[0];
  return tables[0].map((_, cell) => tables.reduce((sum, table, q) => sum + table[cell] * (weights?.[q] ?? 1), 0));
}

export function fittedModel(model: Model, values: Float64Array): FittedModel {
  const cells = cellsOf(model, values);
  const { profiles, classOf, sizes } = model.classes;
  return {
    profiles,
    weights: new Float64Array(classOf).map((c) => cells[model.classesAt + c] / sizes[c]),
    items: model.items.map((item) => {
      const { outcomes, groups, groupOf, testlet: index } = item;
      const tables = tablesOf(model, item, cells);
      const testlet =
        index === undefined ? undefined : { index, weights: model.testlets[index].weights, probabilities: tables };
      return { outcomes, groups, groupOf, probabilities: mixed(tables, testlet?.weights), testlet };
    }),
  };
}

/** The free parameters that the data bear on: none for an item that nobody answered, nor for a split that no item shows. */
function parameterCount(
  { blocks, owners, classes, classesAt }: Model,
  answered: boolean[],
  counts: Float64Array,
): number {
  let count = 0;
  for (const block of blocks) {
    const { from, size } = block;
    if (block.kind === 'simplex') count += (answered[owners[from]] ?? true) ? size - 1 : 0;
    else if (block.rows[0].at === classesAt) count += Math.min(size, new Set(classes.named).size - 1);
    else if (block.rows.some(({ at, offsets }) => sumOver(counts, at, offsets.length) > 0))
      count += owners.subarray(from, from + size).filter((owner) => answered[owner] ?? true).length;
  }
  return count;
}

export type FitAt = Omit<ModelFit, 'converged' | 'iterations' | 'parameters' | 'warnings' | 'calibration'> & {
  calibration: () => ModelFit['calibration'];
  /** As the E-step lays them out. */
  cellCounts: Float64Array;
};

/** The closing E-step, which is exact, and all that follows from it. */
export function fitAt(
  test: Test,
  specification: Specification,
  eStep: EStep,
  values: Float64Array,
  closing = eStep.classify(cellsOf(eStep.model, values)),
): FitAt {
  const { model } = eStep;
  const { logLikelihood, counts: cellCounts, classification } = closing;
  const counts = model.items.map((item) => mixed(tablesOf(model, item, cellCounts)));
  const fitted = fittedModel(model, values);
  const answered = counts.map((table) => table.some((count) => count > 0));
  return {
    model: fitted,
    classification,
    deviance: Math.max(0, -2 * logLikelihood),
    parameterCount: parameterCount(model, answered, cellCounts),
    counts,
    cellCounts,
    data: model.data,
    estimates: () => namedValues(model.quantities(), values),
    calibration: () => ({ ...calibrationOf(test, specification, model, values, fitted.weights) }),
  };
}
