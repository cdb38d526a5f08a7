// What the design page and the editor say to each other. Both sides import this file.
import type { Coverage } from '../../../server/engine/design/coverage.js';
import type { Forecast } from '../../../server/engine/design/forecast.js';
import type { Repair } from '../../../server/engine/design/repair.js';
import type { Attribute, Test } from '../../../server/engine/qmatrix/test.js';

/** An option or, without a label, what a scored item needs. */
export interface GridRow {
  label?: string;
  key: boolean;
  vector: number;
  text?: string;
}

/** It has no line number, so that a new line changes no item below it. */
export interface GridItem {
  id: string;
  text?: string;
  omit: boolean;
  testlet?: string;
  /** The testlet's text, on the first of a run of its items. */
  passage?: string;
  scale?: string[];
  rows: GridRow[];
}

export interface Heading {
  title: string;
  text: Test['text'];
  attributes: Attribute[];
  /** The first error in the file. The rest of it is shown all the same. */
  error?: { line: number; message: string };
}

/** An item by its position and id, and one of its rows. The id finds it again when the text has moved on. */
export interface Place {
  item: number;
  id: string;
  label?: string;
}

/** A warning or an error of the language server. */
export interface Mark extends Place {
  message: string;
}

/** The work of a child process. `value` stays while the next one is awaited. */
export interface Outcome<Value> {
  value?: Value;
  state: 'done' | 'running' | 'failed';
  failure?: string;
}

/** What the page shows beside the items. A message carries only the parts that changed. */
export interface Shown {
  /** The test's address. */
  uri: string;
  heading: Heading;
  images: Record<string, string>;
  imageWarnings: string[];
  cursor: Place | null;
  marks: Mark[];
  /** The items with errors, which coverage, forecast and repair do without. */
  leftOut: string[];
  coverage: Coverage | null;
  hitRate: number;
  forecast: Outcome<Forecast>;
  repair: Outcome<Pick<Repair, 'steps'>>;
}

export interface ToDesign extends Partial<Shown> {
  /** The items between the first `head` and the last `tail` give way to these. */
  splice?: { head: number; tail: number; items: GridItem[] };
}

export type FromDesign =
  /** Sent at every load: a hidden webview is thrown away. */
  | { type: 'ready'; hitRate?: number }
  | ({ type: 'toggle'; attribute: string } & Place)
  | ({ type: 'key' } & Place)
  | ({ type: 'go-to' } & Place)
  | { type: 'go-to-line'; line: number }
  | { type: 'undo' | 'redo' | 'repair' }
  | { type: 'hit-rate'; hitRate: number }
  /** An index into the forecast's `next`. */
  | { type: 'add-item'; next: number };

export type Send = (message: FromDesign) => void;

export type Tab = 'items' | 'coverage' | 'gaps' | 'forecast';

/** What the page keeps with `setState`, and so what the serializer receives. */
export interface DesignState {
  uri?: string;
  tab?: Tab;
  hitRate?: number;
}
