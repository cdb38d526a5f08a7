// From terms to a chunk's tables, and from the posterior mass on the tables' entries back to counts by term.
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
    for (let group = 0, entry = mixtures[m]; group < factor.groups; group++, entry++)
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
const atNodes = new Float64Array(64);
const scaling = new Float64Array(1);

/** The likelihood of a testlet's pattern in one group, summed over the effect. */
function weighNodes(
  { bundles, mixture }: Factor,
  group: number,
  mixtures: Int32Array,
  places: number,
  arena: Float64Array,
): number {
  const { weights, columns } = mixture!;
  let total = 0;
  scaling[0] = 0;
  for (let b = 0, source = weights; b < bundles.length; b++, source = atNodes) {
    if (b && total < 1e-100) {
      for (let q = 0; q < weights.length; q++) atNodes[q] /= total;
      scaling[0] += Math.log(total);
    }
    const place = mixtures[places + b] + columns[group * bundles.length + b];
    total = 0;
    for (let q = 0; q < weights.length; q++) total += atNodes[q] = source[q] * arena[place + q];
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
    for (let group = 0, entry = mixtures[m]; group < factor.groups; group++, entry++)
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
  for (let b = 0; b < bundles.length; b++) {
    const place = mixtures[places + b] + columns[group * bundles.length + b];
    for (let q = 0; q < weights.length; q++) masses[place + q] += scale * atNodes[q];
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
