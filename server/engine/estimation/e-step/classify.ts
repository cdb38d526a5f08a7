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

/** Shares that change no reported digit. */
const UNSEEN = 1e-7;

/**
 * Profiles that the items cannot tell apart compete as one, under the name of the simplest: how the model splits
 * their share is no evidence.
 */
export function classifier(
  classes: Classes,
  attributes: number,
): (posterior: Pick<Posterior, 'classes' | 'shares' | 'count'>, row: number, into: Columns) => void {
  const { profiles, classOf, sizes, named, undetermined } = classes;
  const holds = new Float32Array(sizes.length * attributes);
  profiles.forEach((profile, p) => {
    for (let k = 0; k < attributes; k++) holds[classOf[p] * attributes + k] += (profile >> k) & 1;
  });
  const byName = new Float64Array(1 << attributes);
  const sums = new Float64Array(attributes);

  return ({ classes: listed, shares, count }, row, into) => {
    let best = listed[0];
    for (let n = 0; n < count; n++) {
      const c = listed[n];
      if (shares[n] < UNSEEN) continue;
      if ((byName[named[c]] += shares[n]) > byName[named[best]]) best = c;
      const each = shares[n] / sizes[c];
      for (let k = 0; k < attributes; k++) sums[k] += each * holds[c * attributes + k];
    }
    into.profiles[row] = named[best];
    into.undetermined[row] = undetermined[best];
    into.probability[row] = byName[named[best]];
    for (let k = 0; k < attributes; k++) {
      into.mastery[row * attributes + k] = sums[k];
      sums[k] = 0;
    }
    for (let n = 0; n < count; n++) byName[named[listed[n]]] = 0;
  };
}
