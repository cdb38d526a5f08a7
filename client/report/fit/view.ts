import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { FitResult } from '../../../server/engine/analysis/result.js';
import type { Standing } from '../findings/teaching.js';
import type { Query } from '../parts/listing.js';

export type Tab = 'class' | 'students' | 'items' | 'model' | 'parameters' | 'convergence' | 'method';

/** Which students to list. */
export type Filter =
  | { skill: number; standing: Standing | 'not-yet' }
  | { pattern: string }
  | { misconception: number }
  | { caution: true };

/** Where the reader is. Plain JSON, which survives a reload. Students, items and cohorts go by their positions. */
export interface View {
  tab: Tab;
  /** The tab shows the page of its `student` or `item`, not its table. */
  open?: boolean;
  student?: number;
  item?: number;
  cohort?: number;
  filter?: Filter;
  students?: Query;
  items?: Query;
  parameters?: Query;
}

export interface Reading {
  /** `cut`: the page holds only the first of the examinees. */
  result: FitResult & { cut?: true };
  prerequisites: number[][];
  view: View;
  change: (view: Partial<View>) => void;
}

export const ReadingContext = createContext<Reading>(undefined!);
export const useReading = (): Reading => useContext(ReadingContext);

export const studentPage = (student: number): Partial<View> => ({ tab: 'students', open: true, student });
export const itemPage = (item: number): Partial<View> => ({ tab: 'items', open: true, item });

/** Printing more students or items than this would keep a browser busy for minutes. */
export const MOST_SHEETS = 500;
