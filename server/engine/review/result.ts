import type { FitResult } from '../analysis/result.js';

export interface Evidence {
  /** In plain words, with the shares that chose the option. */
  summary: string;
  /** The natural log of how much better the new coding explains the item's answers. */
  logBayesFactor: number;
  /** How many answered the item. */
  students: number;
}

/** Applied in order, the suggestions give the corrected test. */
export type Suggestion = {
  item: string;
  /** The item's line in the test. */
  line?: number;
  /** What to do, in the writer's names. */
  message: string;
  evidence: Evidence;
  /** How many students get another profile if this item alone is corrected. */
  reclassified: number;
} & (
  | {
      kind: 'recode';
      /** Absent for a scored item, whose `needs` it is. */
      option?: string;
      /** Bits, closed under prerequisites. All zeros is uncoded. */
      vector: string;
      was: string;
    }
  | {
      /** The option becomes the key, and swaps its coding with the old key, `was`. */
      kind: 'key';
      option: string;
      was: string;
    }
);

export interface Review {
  format: 1;
  kind: 'review';
  title?: string;
  inputs: FitResult['inputs'];
  attributes: string[];
  students: number;
  /** False when there are too few students to tell anything. */
  conclusive: boolean;
  /** The outcome in a sentence. */
  verdict: string;
  suggestions: Suggestion[];
  /** How many students get another profile if all are applied. */
  reclassified: number;
  items: { id: string; answered: number; options: { label: string; count: number }[] }[];
  warnings: string[];
}
