// Priors of simplexes: a Dirichlet on each, whose centre and weight a family of them shares.
import gammaln from '@stdlib/math-base-special-gammaln';
import { PROFILE_FAMILY } from '../../models/distribution.js';
import type { Model, SimplexBlock } from '../../models/model.js';
import type { AddHyper, Hyper } from './pools.js';

export interface Family {
  blocks: SimplexBlock[];
  hypers: Hyper[];
  /** By value. The array is reused. */
  concentrations(state: Float64Array): Float64Array;
}

/** In answers for each cell. */
const USUAL_WEIGHT = 2;
const LOG_WEIGHT_SD = 1.2;
const LOG_FACTOR_SD = 1;
/** In examinees: the most that a flat prior over many classes may weigh. One for each class would drown the data. */
const MOST_FLAT_WEIGHT = 32;

/** Dirichlet(flat + weight × centre), where the centre is the start with a factor for each role. */
export function hierarchicalFamily({ start, roles }: Model, blocks: SimplexBlock[], addHyper: AddHyper): Family {
  const weight = addHyper(Math.log(USUAL_WEIGHT), LOG_WEIGHT_SD);
  const used = [...new Set(blocks.flatMap(({ from, size }) => [...roles.subarray(from, from + size)]))];
  const factors = used.map(() => addHyper(0, LOG_FACTOR_SD));
  const flat = blocks[0].family === PROFILE_FAMILY ? Math.min(1, MOST_FLAT_WEIGHT / blocks[0].size) : 1;
  const byRole = new Float64Array(Math.max(...used) + 1);
  const result = new Float64Array(start.length);

  function concentrations(state: Float64Array): Float64Array {
    for (let r = 0; r < used.length; r++) byRole[used[r]] = Math.exp(state[factors[r].index]);
    const perCell = Math.exp(state[weight.index]);
    for (const { from, size } of blocks) {
      let total = 0;
      for (let i = from; i < from + size; i++) total += result[i] = start[i] * byRole[roles[i]];
      const scale = (perCell * size) / total;
      for (let i = from; i < from + size; i++) result[i] = flat + scale * result[i];
    }
    return result;
  }
  return { blocks, hypers: [weight, ...factors], concentrations };
}

/** Liu and Jiang's Dirichlet(2) on profiles, added up over those that share a class. */
export function publishedFamily({ start, classes }: Model, block: SimplexBlock): Family {
  const result = new Float64Array(start.length);
  classes.sizes.forEach((size, c) => (result[block.from + c] = 2 * size));
  return { blocks: [block], hypers: [], concentrations: () => result };
}

const logHypers = ({ hypers }: Family, state: Float64Array): number =>
  hypers.reduce((sum, hyper) => sum + hyper.logDensity(state), 0);

/** Of the hyperparameters and the logs of the shares, which is the scale that shares are moved on. */
export function logFamily(family: Family, state: Float64Array): number {
  const concentrations = family.concentrations(state);
  let sum = logHypers(family, state);
  for (const { from, size } of family.blocks) {
    let total = 0;
    for (let i = from; i < from + size; i++) {
      total += concentrations[i];
      sum += concentrations[i] * Math.log(state[i]) - gammaln(concentrations[i]);
    }
    sum += gammaln(total);
  }
  return sum;
}

/** Of the hyperparameters and the counts, with the shares summed out. */
export function logCollapsed(family: Family, state: Float64Array, counts: Float64Array): number {
  const concentrations = family.concentrations(state);
  let sum = logHypers(family, state);
  for (const { from, size, at } of family.blocks) {
    let total = 0;
    let answers = 0;
    for (let i = 0; i < size; i++) {
      total += concentrations[from + i];
      answers += counts[at + i];
      sum += logRising(concentrations[from + i], counts[at + i]);
    }
    sum -= logRising(total, answers);
  }
  return sum;
}

/** log Γ(x + count) − log Γ(x), for a whole count. */
function logRising(x: number, count: number): number {
  if (count > 24) return gammaln(x + count) - gammaln(x);
  let product = 1;
  for (let n = 0; n < count; n++) product *= x + n;
  return count && Math.log(product);
}
