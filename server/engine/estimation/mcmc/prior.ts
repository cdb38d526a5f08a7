import type { FitSettings } from '../../analysis/settings.js';
import { LEAST_PROBABILITY } from '../../models/blocks.js';
import { PROFILE_FAMILY } from '../../models/distribution.js';
import type { Model, SimplexBlock } from '../../models/model.js';
import { hierarchicalFamily, logFamily, publishedFamily, type Family } from './families.js';
import { hierarchicalPool, publishedPool, type AddHyper, type Pool } from './pools.js';

export interface JointPrior {
  pools: Pool[];
  /** By value; none for a share of a simplex. */
  poolOf: (Pool | undefined)[];
  families: Family[];
  /** The values, then each hyperparameter at the centre of its prior. */
  stateOf(values: Float64Array): Float64Array;
  logDensity(state: Float64Array): number;
}

/** No paper gives a prior for the option probabilities of mc-dina, so in a mixed test those keep the default. */
export function jointPrior(model: Model, { priors }: Pick<FitSettings, 'priors'>): JointPrior {
  const centres: number[] = [];
  const addHyper: AddHyper = (mean, sd) => {
    const index = model.start.length + centres.push(mean) - 1;
    return { index, logDensity: (state) => -0.5 * ((state[index] - mean) / sd) ** 2 };
  };

  const byRole = model.roleNames.map((): number[] => []);
  const byFamily = new Map<string, SimplexBlock[]>();
  for (const block of model.blocks)
    if (block.kind === 'logit')
      for (let i = block.from; i < block.from + block.size; i++) byRole[model.roles[i]].push(i);
    else if (!byFamily.get(block.family)?.push(block)) byFamily.set(block.family, [block]);

  const pools = byRole.flatMap((members, role) =>
    members.length ? (priors ? publishedPool : hierarchicalPool)(model, model.roleNames[role], members, addHyper) : [],
  );
  const families = [...byFamily].map(([name, blocks]) =>
    priors && name === PROFILE_FAMILY ? publishedFamily(model, blocks[0]) : hierarchicalFamily(model, blocks, addHyper),
  );
  const poolOf = Array.from(model.start, (): Pool | undefined => undefined);
  for (const pool of pools) for (const member of pool.members) poolOf[member] = pool;
  return {
    pools,
    poolOf,
    families,
    stateOf: (values) => Float64Array.from([...values, ...centres]),
    logDensity: (state) =>
      pools.reduce((sum, pool) => sum + pool.logDensity(state), 0) +
      families.reduce((sum, family) => sum + logFamily(family, state), 0),
  };
}

/** How far inside its bound a value starts. */
const MARGIN = 0.02;

/** A state that the prior allows, at or next to these values. */
export function startingState({ lower }: Model, prior: JointPrior, values: Float64Array): Float64Array {
  const state = prior.stateOf(values);
  prior.poolOf.forEach((pool, i) => {
    state[i] = Math.max(state[i], pool ? lower[i] + MARGIN : LEAST_PROBABILITY);
    if (pool?.logMember(state, i) === -Infinity) state[i] = pool.centre(state, i);
  });
  return state;
}
