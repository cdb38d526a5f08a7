import type { Classes } from '../../models/model.js';
import { NO_PROFILE, type Classification } from '../classification.js';
import type { Posterior } from './posterior.js';

export type Columns = Required<Omit<Classification, 'nearest'>>;

/** In shared memory, for every thread to write its own rows. */
export function emptyColumns(examinees: number, attributes: number): Columns {
  const memory = (each: number): SharedArrayBuffer => new SharedArrayBuffer(4 * each * examinees);
  return {
    profiles: new Int32Array(memory(1)).fill(NO_PROFILE),
    mastery: new Float32Array(memory(attributes)),
    undetermined: new Int32Array(memory(1)),
    probability: new Float32Array(memory(1)),
  };
}

/**
 * Profiles that the items cannot tell apart compete as one, under the name of the simplest: how the model splits
 * their share is no evidence.
 */
export function classifier(
  classes: Classes,
  attributes: number,
): (posterior: Pick<Posterior, 'classes' | 'shares' | 'count'>, row: number, into: Columns) => void {
  const { profiles, classOf, sizes, named, undetermined } = classes;
  const size = sizes.length;
  /** By attribute: the share of each class's profiles that have it. */
  const holds = Array.from({ length: attributes }, (_, k) => {
    const counts = new Float64Array(size);
    for (let p = 0; p < profiles.length; p++) counts[classOf[p]] += (profiles[p] >> k) & 1;
    return counts.map((count, c) => count / sizes[c]);
  });
  const byName = new Set(named).size < size ? new Float64Array(1 << attributes) : undefined;

  return ({ classes: listed, shares, count }, row, into) => {
    const totals = byName ? pooled(named, listed, shares, count, byName) : shares;
    const best = largest(totals, count);
    into.profiles[row] = named[listed[best]];
    into.undetermined[row] = undetermined[listed[best]];
    into.probability[row] = totals[best];
    for (let k = 0; k < attributes; k++) into.mastery[row * attributes + k] = meanOf(holds[k], listed, shares, count);
  };
}

/** For each listed class: the share of all those with its name. `byName` is all zeros, before and after. */
function pooled(
  named: Int32Array,
  listed: Int32Array,
  shares: Float64Array,
  count: number,
  byName: Float64Array,
): Float64Array {
  const totals = new Float64Array(count);
  for (let n = 0; n < count; n++) byName[named[listed[n]]] += shares[n];
  for (let n = 0; n < count; n++) totals[n] = byName[named[listed[n]]];
  for (let n = 0; n < count; n++) byName[named[listed[n]]] = 0;
  return totals;
}

/** Blanks can leave two profiles equally probable, and rounding must not choose between them. */
const TIE = 1 + 1e-9;

function largest(numbers: Float64Array, count: number): number {
  let best = 0;
  for (let n = 1; n < count; n++) if (numbers[n] > TIE * numbers[best]) best = n;
  return best;
}

function meanOf(values: Float64Array, listed: Int32Array, shares: Float64Array, count: number): number {
  let sum = 0;
  for (let n = 0; n < count; n++) sum += shares[n] * values[listed[n]];
  return sum;
}
