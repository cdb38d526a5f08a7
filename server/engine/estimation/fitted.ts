import type { FitStatistics, Parameter, Sampling } from '../analysis/result.js';
import type { Mask } from '../qmatrix/mask.js';
import type { Classification } from './classification.js';

/** An item under a model with its parameters set. Evaluation and simulation know nothing else of models. */
export interface FittedItem {
  /** For each category, the outcome that the model sees: itself, or 0 and 1 when it is scored right/wrong. */
  outcomes: number[];
  /** The latent groups that permitted profiles fall into, in the writer's names. */
  groups: string[];
  groupOf(profile: Mask): number;
  /** Group × outcome, averaged over any testlet effect. */
  probabilities: Float64Array;
  /** Items with one `index` share an effect: its quadrature weights, and group × outcome probabilities at each node. */
  testlet?: { index: number; weights: Float64Array; probabilities: Float64Array[] };
}

export interface FittedModel {
  /** The permitted profiles, and the share of each. */
  profiles: Int32Array;
  weights: Float64Array;
  /** One for each analysed item. */
  items: FittedItem[];
}

/** What every estimator returns. */
export interface ModelFit extends Pick<FitStatistics, 'converged' | 'iterations' | 'data'> {
  model: FittedModel;
  classification: Classification;
  /** Marginal, at the estimates (under mcmc, at the posterior means). */
  deviance: number;
  parameterCount: number;
  /** For each item, group × outcome: the examinees' answers shared out by their posteriors. */
  counts: Float64Array[];
  /** The estimates alone. */
  estimates: () => Omit<Parameter, 'se'>[];
  /** Estimates with standard errors, which are computed only when asked for, and the reasons for any null. */
  parameters(): { parameters: Parameter[]; warnings: string[] };
  /** Plain JSON from which the same model can be rebuilt. */
  calibration: Record<string, unknown>;
  warnings: string[];
  mcmc?: {
    sampling: Sampling;
    ppp: number | null;
    /** PSIS-LOO's ELPD for each examinee, for comparing fits. */
    pointwise: Float64Array | null;
    /** The draws as a CSV that R's posterior reads, in pieces. */
    draws(): Iterable<string>;
  };
}
