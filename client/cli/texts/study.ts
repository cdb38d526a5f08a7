import type { Mean, Study } from '../../../server/engine/study/result.js';
import { aligned, printable } from '../door.js';
import type { Cell } from '../outputs/csv.js';

const withError = ({ mean, se }: Mean): string =>
  mean.toFixed(3).replace('-0.000', '0.000') + (se === null ? '' : ` ± ${se.toFixed(3)}`);
const conditionsOf = (cell: Study['cells'][number], names: string[]): string[] =>
  names.map((name) => `${(cell[name] as string | number | undefined) ?? ''}`);

export function studyText({ title, varied, fixed, cells }: Study): string {
  const constant = Object.entries(fixed).map(([name, value]) => `${name}: ${value}`);
  const accuracy = aligned([
    ['method', ...varied, 'profiles right', 'attributes right', 'failed', 'ms a fit'],
    ...cells.map((cell) => [
      cell.label,
      ...conditionsOf(cell, varied),
      withError({ mean: cell.accuracy, se: cell.se }),
      withError(cell.attributeAccuracy),
      `${cell.failed} of ${cell.replications}`,
      (1000 * cell.seconds.mean).toFixed(1),
    ]),
  ]);
  const rows = cells.flatMap((cell) =>
    cell.recovery.map(({ name, bias, rmse }) => [
      cell.label,
      ...conditionsOf(cell, varied),
      name,
      withError(bias),
      withError(rmse),
    ]),
  );
  const recovery = rows.length ? `\n${aligned([['method', ...varied, 'parameter', 'bias', 'RMSE'], ...rows])}` : '';
  return `${printable([title ?? 'Study', constant.join(', ')].join('\n'))}\n\n${accuracy}${recovery}\n± is the simulation error.\n`;
}

/** A row a cell, each figure beside its simulation error. */
export function studyRows({ varied, fixed, cells }: Study): Cell[][] {
  const names = [...varied, ...Object.keys(fixed)];
  const kinds = [...new Set(cells.flatMap(({ recovery }) => recovery.map(({ name }) => name)))];
  const figures = [
    'accuracy',
    'attribute accuracy',
    'seconds',
    ...kinds.flatMap((kind) => [`${kind} bias`, `${kind} rmse`]),
  ];
  return [
    [...names, 'method', 'replications', 'failed', ...figures.flatMap((name) => [name, `${name} se`])],
    ...cells.map((cell) => {
      const recovered = kinds
        .map((kind) => cell.recovery.find(({ name }) => name === kind))
        .flatMap((found) => [found?.bias, found?.rmse]);
      const means = [{ mean: cell.accuracy, se: cell.se }, cell.attributeAccuracy, cell.seconds, ...recovered];
      return [
        ...conditionsOf(cell, names),
        cell.label,
        cell.replications,
        cell.failed,
        ...means.flatMap((found) => [found?.mean, found?.se]),
      ];
    }),
  ];
}
