import type { Mask } from '../qmatrix/mask.js';

export const NO_PROFILE = -1;
export const SEVERAL = -1;

/** Response codes stay distinct modulo this (26 options and three special codes), so tables by code are small. */
export const SLOTS = 32;

/** What any method says about the examinees, a column a field. */
export interface Classification {
  /** The nearest or most probable profile; `NO_PROFILE` for someone who answered nothing. */
  profiles: Int32Array;
  /** Examinee × attribute: the posterior probability. Or the share of the tied profiles, in `nearest.rows`. */
  mastery: Float32Array;
  /** The attributes on which profiles that the method cannot tell from the named one disagree. */
  undetermined: Int32Array;
  /** Parametric methods: the posterior probability of the named profile. */
  probability?: Float32Array;
  /** mc-npc and npc. `tied` gives every nearest profile, the named one included. */
  nearest?: {
    distances: Float64Array;
    /** The attributes in which the one other nearest profile differs: 0 without a tie, and `SEVERAL` with more. */
    rivals: Int32Array;
    /** For an examinee with a tie, their row of `mastery`. The others need none: theirs is their profile. */
    rows: Int32Array;
    tied(examinee: number): readonly Mask[];
  };
}

/** Where an examinee's row of `mastery` starts. */
export const masteryAt = ({ nearest }: Classification, examinee: number, attributes: number): number =>
  (nearest ? nearest.rows[examinee] : examinee) * attributes;

/** How many examinees have a profile. */
export function classifiedCount(profiles: Int32Array): number {
  let count = 0;
  for (let i = 0; i < profiles.length; i++) if (profiles[i] !== NO_PROFILE) count++;
  return count;
}
