import type { Source } from '../analysis/result.js';

/** A mean over replications, and its simulation error. The error is null with one replication. */
export interface Mean {
  mean: number;
  se: number | null;
}

/** One method under one set of conditions. The conditions stand beside these fields, under the study file's names. */
export interface StudyCell {
  [condition: string]: unknown;
  examinees: number;
  profiles: string;
  /** A method of `qmc fit`, or `truth`: the generating parameters and profile shares, which nothing can beat. */
  method: string;
  estimator: string | null;
  /** The method with its settings, as the study file has it: "mc-dina ml". Unique among a study's methods. */
  label: string;
  replications: number;
  /** Fits that broke down or did not converge. Only one that broke down has no figures: it counts as all wrong. */
  failed: number;
  /** The first few reasons. */
  failures: string[];
  /** The share of profiles wholly right. */
  accuracy: number;
  se: number | null;
  /** The share of attributes right, over all of them and for each. */
  attributeAccuracy: Mean;
  byAttribute: (Mean & { name: string })[];
  /** For each kind of parameter that the truth and the fit share. */
  recovery: { name: string; bias: Mean; rmse: Mean }[];
  /** Of one fit. */
  seconds: Mean;
}

export interface Study {
  format: 1;
  kind: 'study';
  title?: string;
  /** `test` is the study file. */
  inputs: { test: Source; responses: Source[] };
  seed: number;
  /** The conditions that differ between cells, in the file's order. Their values are numbers or texts. */
  varied: string[];
  /** Those that do not. */
  fixed: Record<string, number | string>;
  cells: StudyCell[];
  seconds: number;
  warnings: string[];
}
