// From terms to a chunk's tables, and from the posterior mass on the tables' entries back to counts by term.
import { STEP, type Chunk } from './chunk.js';
import { fillMixtures, foldMixtures } from './mixtures.js';
import type { Plan } from './plan.js';

/** Given the terms' logarithms, the factors' tables are logarithms too. `needed` is as for `fillMixtures`. */
export function fillTables(
  plan: Plan,
  chunk: Chunk,
  terms: Float64Array,
  arena: Float64Array,
  needed?: Int32Array,
  logTerms?: Float64Array,
): void {
  if (logTerms) addSteps(chunk.plainSteps, plan.maps, logTerms, arena);
  else multiplySteps(chunk.plainSteps, plan.maps, terms, arena);
  if (!chunk.mixtures.length) return;
  multiplySteps(chunk.testletSteps, plan.maps, terms, arena);
  fillMixtures(plan, chunk, arena, logTerms !== undefined, needed);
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

/** Adds to `counts`, and leaves `masses` spent. `entries` are those of the testlets' tables that may have mass. */
export function foldTables(
  plan: Plan,
  chunk: Chunk,
  arena: Float64Array,
  masses: Float64Array,
  entries: Int32Array,
  counts: Float64Array,
): void {
  foldMixtures(plan, chunk, arena, masses, entries);
  foldSteps(chunk.plainSteps, plan.maps, masses, counts);
  foldSteps(chunk.testletSteps, plan.maps, masses, counts);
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
