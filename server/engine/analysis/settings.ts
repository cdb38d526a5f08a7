export const METHODS = [
  'mc-npc',
  'npc',
  'mc-dina',
  'mc-s-dina1',
  'mc-s-dina2',
  'mc-cdt',
  'dina',
  'dino',
  'gdina',
  'nrdm',
  'ordm',
  'mordm',
] as const;
export const ESTIMATORS = ['map', 'ml', 'mcmc'] as const;
export const DISTRIBUTIONS = ['free', 'uniform', 'independent'] as const;

export type Method = (typeof METHODS)[number];
export type ParametricMethod = Exclude<Method, 'mc-npc' | 'npc'>;
export type Estimator = (typeof ESTIMATORS)[number];
export type Distribution = (typeof DISTRIBUTIONS)[number];

/** A request for a fit. Whatever is left out takes its default; what does not go together is refused. */
export interface FitSettings {
  method?: Method;
  estimator?: Estimator;
  /** The distribution over profiles. */
  profiles?: Distribution;
  /** Ordinal and nominal models: keep only the highest interaction. */
  core?: 'dina';
  priors?: 'published';
  seed?: number;
  /** EM stops here and is marked as not converged. */
  maxIterations?: number;
  chains?: number;
  /** For each chain, burn-in included. */
  iterations?: number;
  burnIn?: number;
}

/** Settings that have been checked, for a parametric method. */
export interface ModelSettings extends FitSettings {
  method: ParametricMethod;
  estimator: Estimator;
  profiles: Distribution;
  seed: number;
}
