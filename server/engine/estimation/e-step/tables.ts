// From terms to a chunk's tables, and from the posterior mass on the tables' entries back to counts by term.
// A bundled module's constants are variables, so hot loops take local copies.
import { STEP, type Chunk } from './chunk.js';
import type { Factor, Plan } from './plan.js';

/** `needed` marks the entries that will be read, when they are not all. */
export function fillTables(
  plan: Plan,
  chunk: Chunk,
  terms: Float64Array,
  arena: Float64Array,
  needed?: Uint8Array,
): void {
  addSteps(chunk.sums, plan.maps, terms, arena);
  if (!chunk.mixtures.length) return;
  multiplySteps(chunk.products, plan.maps, terms, arena);
  const { mixtures } = chunk;
  for (let m = 0; m < mixtures.length;) {
    const factor = plan.factors[mixtures[m + 1]];
    for (let group = 0, entry = mixtures[m], { groups } = factor; group < groups; group++, entry++)
      if (!needed || needed[entry])
        arena[entry] = Math.log(weighNodes(factor, group, mixtures, m + 2, arena)) + scaling[0];
    m += 2 + factor.bundles.length;
  }
}

function addSteps(steps: Int32Array, maps: Int32Array, terms: Float64Array, arena: Float64Array): void {
  for (let s = 0; s < steps.length; s += STEP) {
    const place = steps[s],
      shorter = steps[s + 1],
      term = steps[s + 2],
      map = steps[s + 3],
      columns = steps[s + 4];
    for (let c = 0; c < columns; c++) arena[place + c] = arena[shorter + c] + terms[term + maps[map + c]];
  }
}

function multiplySteps(steps: Int32Array, maps: Int32Array, terms: Float64Array, arena: Float64Array): void {
  for (let s = 0; s < steps.length; s += STEP) {
    const place = steps[s],
      shorter = steps[s + 1],
      term = steps[s + 2],
      map = steps[s + 3],
      columns = steps[s + 4];
    for (let c = 0; c < columns; c++) arena[place + c] = arena[shorter + c] * terms[term + maps[map + c]];
  }
}

/** What `weighNodes` leaves: weight × likelihood at each node, and the logarithm of the factor taken out of them. */
const AT_NODES = new Float64Array(64);
const scaling = new Float64Array(1);

/** The likelihood of a testlet's pattern in one group, summed over the effect. Bundles are taken four at a time. */
function weighNodes(
  { bundles, mixture }: Factor,
  group: number,
  mixtures: Int32Array,
  places: number,
  arena: Float64Array,
): number {
  const { weights, columns } = mixture!;
  const nodes = weights.length;
  const atNodes = AT_NODES;
  let total = 1;
  scaling[0] = 0;
  for (let b = 0, column = group * bundles.length, source = weights; b < bundles.length; b += 4, source = atNodes) {
    if (total < 1e-50) {
      for (let q = 0; q < nodes; q++) atNodes[q] /= total;
      scaling[0] += Math.log(total);
    }
    const first = mixtures[places + b] + columns[column++];
    const second = mixtures[places + b + 1] + columns[column++];
    const third = mixtures[places + b + 2] + columns[column++];
    const fourth = mixtures[places + b + 3] + columns[column++];
    total = 0;
    for (let q = 0; q < nodes; q++)
      total += atNodes[q] =
        source[q] *
        (arena[(first + q) | 0] * arena[(second + q) | 0]) *
        (arena[(third + q) | 0] * arena[(fourth + q) | 0]);
  }
  return total;
}

/** Adds to `counts`, and leaves `masses` spent. */
export function foldTables(
  plan: Plan,
  chunk: Chunk,
  arena: Float64Array,
  masses: Float64Array,
  counts: Float64Array,
): void {
  const { mixtures } = chunk;
  for (let m = 0; m < mixtures.length;) {
    const factor = plan.factors[mixtures[m + 1]];
    for (let group = 0, entry = mixtures[m], { groups } = factor; group < groups; group++, entry++)
      if (masses[entry])
        spreadOverNodes(
          factor,
          group,
          mixtures,
          m + 2,
          masses[entry] / weighNodes(factor, group, mixtures, m + 2, arena),
          masses,
        );
    m += 2 + factor.bundles.length;
  }
  foldSteps(chunk.sums, plan.maps, masses, counts);
  foldSteps(chunk.products, plan.maps, masses, counts);
}

function spreadOverNodes(
  { bundles, mixture }: Factor,
  group: number,
  mixtures: Int32Array,
  places: number,
  scale: number,
  masses: Float64Array,
): void {
  const { weights, columns } = mixture!;
  const nodes = weights.length;
  const atNodes = AT_NODES;
  for (let b = 0, column = group * bundles.length; b < bundles.length; b += 2) {
    const first = mixtures[places + b] + columns[column++];
    const second = mixtures[places + b + 1] + columns[column++];
    if (!bundles[b].items.length) return;
    for (let q = 0; q < nodes; q++) {
      const mass = scale * atNodes[q];
      masses[(first + q) | 0] += mass;
      masses[(second + q) | 0] += mass;
    }
  }
}

function foldSteps(steps: Int32Array, maps: Int32Array, masses: Float64Array, counts: Float64Array): void {
  for (let s = steps.length - STEP; s >= 0; s -= STEP) {
    const place = steps[s],
      shorter = steps[s + 1],
      term = steps[s + 2],
      map = steps[s + 3],
      columns = steps[s + 4];
    for (let c = 0; c < columns; c++) {
      const mass = masses[place + c];
      masses[shorter + c] += mass;
      counts[term + maps[map + c]] += mass;
    }
  }
}
