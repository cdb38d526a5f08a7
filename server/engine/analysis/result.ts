// The saved result. Users keep these files: fields may be added, but never changed or removed within a format.
// A profile or vector is a string of bits in attribute order. An undefined figure is null, with the reason in `warnings`.
import type { Account } from '../responses/account.js';
import type { Columns } from './examinees.js';
import type { Estimator, FitSettings, Method } from './settings.js';

export interface Examinee {
  id: string;
  name?: string;
  group?: string;
  occasion?: string;
  answered: number;
  /** A character an item of `items`: `a` for its first category, `b` for the second…; `.` a blank; `_` not given. */
  answers: string;
  /** Null for someone who answered nothing. */
  profile: string | null;
  /** Posterior probability of each attribute, or its share of the tied profiles. Null where undetermined or unanswered. */
  mastery: (number | null)[];
  /** A character an attribute: `1` mastered, `0` not yet, `?` the answers leave it open, `-` the test cannot tell. */
  verdicts: string;
  /** Parametric methods: the posterior probability of `profile`, with those that the test cannot tell from it. */
  probability?: number;
  /** mc-npc and npc. */
  distance?: number | null;
  tied?: string[];
  /** Standardised agreement of the answers with the profile (lz); far below 0 is unusual. Null where no answer could surprise. */
  personFit?: number | null;
  flags?: ('few-answers' | 'unusual')[];
}

export interface Described {
  name: string;
  text?: string;
}

export interface OptionResult {
  label: string;
  text?: string;
  why?: string;
  /** True for the top category of a scale too. */
  key: boolean;
  vector: string;
  level: number;
  shows: string[];
  /** How many chose it. */
  count: number;
  /** A distractor that next to nobody chose. */
  dead?: boolean;
}

/** The profiles that a method expects to answer an item alike. */
export interface LatentGroup {
  /** In the writer's names: "subtract, not borrow". */
  label: string;
  /** Examinees classified into it who answered the item. */
  students: number;
  /** Their shares of each option; null when there are none. */
  observed: number[] | null;
  /** The model's probability of each option. Null for mc-npc and npc, and for the wrong options under right/wrong models. */
  expected: (number | null)[] | null;
  /** mc-npc and npc: the labels of the ideal options. */
  ideal?: string[];
}

export interface ItemResult {
  id: string;
  kind: 'choice' | 'scored';
  line?: number;
  text?: string;
  testlet?: string;
  /** The key's vector. */
  needs: string;
  options: OptionResult[];
  answered: number;
  blanks: number;
  /** Share right; on a scale, the mean score as a share of the top. */
  difficulty: number | null;
  /** Correlation of the item's score with the score on the other items. */
  discrimination: number | null;
  groups: LatentGroup[];
  /** Parametric methods: root mean square difference of observed and expected shares over the latent groups. */
  rmsd?: number | null;
  /** Pairs of student groups for which the item works differently at equal mastery (Mantel–Haenszel). */
  dif?: { group: string; against: string; favours: string; gap: number; p: number }[];
}

export interface AttributeSummary {
  /** Students with each verdict. */
  mastered: number;
  notYet: number;
  unsure: number;
  undetermined: number;
  /** Mean mastery where it is determined, and a 95% interval for everybody. Null when it is undetermined for most. */
  share: number | null;
  interval: [number, number] | null;
  /** Of those not yet there, how many have mastered every prerequisite. */
  ready: number;
}

export interface Cohort {
  group?: string;
  occasion?: string;
  /** Students with a profile. */
  students: number;
  /** Too few to be compared with others: `attributes` is then empty. */
  small?: boolean;
  attributes: AttributeSummary[];
}

export interface Summary extends Cohort {
  /** Students who answered nothing. */
  silent: number;
  /** The commonest patterns of verdicts, commonest first. */
  profiles: { verdicts: string; count: number }[];
  /** A cohort for each occasion, each group, and each group on each occasion. */
  cohorts: Cohort[];
  /** `students` chose it at least once, `repeated` at least twice and on half or more of their chances. */
  misconceptions: { name: string; chosen: number; chances: number; students: number; repeated: number }[];
}

export interface Parameter {
  name: string;
  item?: string;
  category?: string;
  /** The latent group, as in `LatentGroup.label`. */
  group?: string;
  attributes?: string[];
  testlet?: string;
  profile?: string;
  estimate: number;
  /** Null on a boundary. Under mcmc, the posterior sd. */
  se: number | null;
  /** mcmc: the central 95% interval, R-hat, bulk and tail ESS. */
  interval?: [number, number];
  rhat?: number | null;
  ess?: number | null;
  essTail?: number | null;
  /** mcmc: the data say nothing about it, so it keeps its prior. */
  priorOnly?: boolean;
}

export interface FitStatistics {
  converged: boolean;
  iterations: number | null;
  /** What the likelihood is of. Fits are ranked together only when this is equal. */
  data: 'options' | 'right/wrong';
  deviance: number | null;
  parameters: number | null;
  aic: number | null;
  bic: number | null;
  srmsr: number | null;
  /** The item pairs whose correlation the model misses most. */
  worstPairs: { items: [string, string]; observed: number; expected: number; p: number }[];
  /** Estimated share of profiles, and of each attribute, classified rightly. */
  accuracy: { profile: number; attributes: (number | null)[] } | null;
  looic: number | null;
  /** Posterior predictive p-value of the whole test. */
  ppp: number | null;
}

export interface Sampling {
  chains: number;
  /** For each chain, burn-in included. */
  iterations: number;
  burnIn: number;
  /** Convergence in plain words. */
  verdict: string;
  /** Indices into `parameters`. */
  unsettled: number[];
  /** Thinned draws, chain by chain, of the parameters most worth a look. */
  traces: { parameter: number; chains: number[][] }[];
  checks: { name: string; testlet?: string; p: number }[];
  waic: { elpd: number; se: number; effectiveParameters: number } | null;
  loo: { elpd: number; se: number; effectiveParameters: number; worstK: number | null; highK: number } | null;
  /** As the MC-CDT paper defines them, on the deviance given profiles and testlet effects. */
  conditional: { aic: number; bic: number; dic: number } | null;
}

/** A file as it was when it was read. `hash` is the SHA-256, in hex, of its bytes (of its text, for the test). */
export interface Source {
  path: string;
  hash?: string;
}

export interface FitResult {
  format: 1;
  /** The release of QMC that made it. */
  version: string;
  method: Method;
  estimator: Estimator | null;
  /** With the defaults filled in. */
  settings: FitSettings;
  inputs: { test: Source; responses: Source[]; calibration?: Source };
  attributes: string[];
  test: {
    title?: string;
    text: 'plain' | 'markdown';
    blanks: 'skip' | 'wrong';
    attributes: (Described & { requires: string[] })[];
    misconceptions: Described[];
    testlets: Described[];
    /** Local figures in markdown texts, by the path written, as data URLs. */
    images?: Record<string, string>;
  };
  /** Under the method's own latent groups. A witness is two profiles that it cannot tell apart. */
  completeness: {
    complete: boolean;
    profiles: number;
    distinct: number;
    witnesses: { attribute: string; pair: [string, string] }[];
  };
  accounts: Account[];
  summary: Summary;
  /** The analysed items. */
  items: ItemResult[];
  fit: FitStatistics;
  parameters: Parameter[];
  sampling?: Sampling;
  /** What `--calibration` needs to classify others with these parameters. */
  calibration?: Record<string, unknown>;
  warnings: string[];
  seconds: { read: number; fit: number };
  /** In file order. */
  examinees: Examinee[];
}

/** Rows made on demand. An array is one. */
export interface Rows<Row> extends Iterable<Row> {
  readonly length: number;
  at(index: number): Row | undefined;
}

/** A result whose examinees need not all be in memory as objects. Every `FitResult` is one. */
export type LazyResult = Omit<FitResult, 'examinees'> & { examinees: Rows<Examinee> & { columns?: () => Columns } };

export interface ComparedFit extends Pick<
  FitStatistics,
  'converged' | 'data' | 'deviance' | 'parameters' | 'aic' | 'bic' | 'srmsr' | 'looic'
> {
  method: Method;
  /** From 1, among the converged fits of the same `data`. */
  rank: number | null;
  recommended: boolean;
  accuracy: number | null;
  /** mcmc: ELPD less that of the best fit of the same data. */
  elpdDifference?: { estimate: number; se: number };
}

export interface Comparison {
  format: 1;
  kind: 'comparison';
  title?: string;
  estimator: Estimator;
  criterion: 'bic' | 'looic';
  inputs: FitResult['inputs'];
  attributes: string[];
  students: number;
  fits: ComparedFit[];
  /** For each pair of methods, the share of students given the same profile, and the same value of each attribute. */
  agreement: { methods: [Method, Method]; profiles: number; attributes: number[] }[];
  warnings: string[];
}
