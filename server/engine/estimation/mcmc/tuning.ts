// What the burn-in learns, from all chains together: the directions in which to move.
import { cellsOf, curvatureOf } from '../../models/blocks.js';
import type { LogitBlock } from '../../models/model.js';
import { factorise } from '../../numeric/envelope.js';
import type { EStep } from '../e-step.js';
import type { JointPrior } from './prior.js';
import type { Slide } from './slide.js';
import type { Line } from './walk.js';

export interface Tuning {
  /** The iteration from which it holds. */
  since: number;
  /** For the values of logit blocks, given counts. There are as many at every tuning. */
  lines: Line[];
  passes: number;
  slides: Slide[];
}

/** Rough nanoseconds. They decide how work is shared out, so they are counted from the job and never timed. */
function iterationCost({ model, evidence }: EStep): number {
  const perExaminee = 100 + 10 * model.classes.sizes.length + (model.testlets.length ? 60 : 8) * model.items.length;
  return evidence.examinees * perExaminee + 100 * model.constants.length;
}

export const within = (value: number, least: number, most: number): number =>
  Math.round(Math.max(least, Math.min(most, value)));

/** How many iterations fit in a time, within bounds. */
export const affordable = (eStep: EStep, budget: { least: number; most: number; nanoseconds: number }): number =>
  within(budget.nanoseconds / iterationCost(eStep), budget.least, budget.most);

const PASSES = { least: 2, most: 4 };
/** A value nearer to its bound than this still takes steps of this size. */
const LEAST_ROOM = 0.1;

/** Lines that are uncorrelated given counts, near `state`, and each bounded value alone, which a bound cannot block. */
export function conditionalLines(
  eStep: EStep,
  prior: JointPrior,
  state: Float64Array,
): Pick<Tuning, 'lines' | 'passes'> {
  const { model } = eStep;
  const blocks = model.blocks.filter((block) => block.kind === 'logit');
  if (!blocks.length) return { lines: [], passes: 1 };
  const cells = cellsOf(model, state);
  const { counts } = eStep.expect(cells);

  function linesOf(block: LogitBlock): Line[] {
    const { information } = curvatureOf(block, cells, counts);
    const { first, rows, data } = information;
    const least = new Float64Array(block.size);
    const alone: Line[] = [];
    for (let i = 0, index = block.from; i < block.size; i++, index++) {
      const room = Math.max(LEAST_ROOM, state[index] - model.lower[index]);
      data[rows[i] + i] += least[i] = prior.poolOf[index]!.scale(state) ** -2 + room ** -2;
      if (room < Infinity)
        alone.push({ indices: Int32Array.of(index), deltas: Float64Array.of(data[rows[i] + i] ** -0.5) });
    }
    factorise(
      information,
      least.map((precision) => precision / 2),
    );
    // The columns of the inverse of the factor's transpose.
    const whitened = Array.from(least, (_, column): Line => {
      const rest = new Map([[column, 1]]);
      const line = new Map<number, number>();
      for (let i = column, lowest = column; i >= lowest; i--) {
        const delta = (rest.get(i) ?? 0) / data[rows[i] + i];
        if (!delta) continue;
        line.set(block.from + i, delta);
        lowest = Math.min(lowest, first[i]);
        for (let k = first[i]; k < i; k++) rest.set(k, (rest.get(k) ?? 0) - data[rows[i] + k] * delta);
      }
      return { indices: Int32Array.from(line.keys()), deltas: Float64Array.from(line.values()) };
    });
    return [...whitened, ...alone];
  }

  const cost = blocks.reduce((sum, { rows }) => rows.reduce((total, row) => total + 60 * row.design.length, sum), 0);
  return {
    lines: blocks.flatMap(linesOf),
    passes: within(iterationCost(eStep) / cost, PASSES.least, PASSES.most),
  };
}
