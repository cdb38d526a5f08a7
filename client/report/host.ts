// What a report page and the editor that hosts it say to each other. Both sides import this file.

export type ExportFormat = 'csv' | 'xlsx' | 'json' | 'html' | 'draws';

export type ToPage =
  /** Any kind of result, as `pageData` gives it. It clears the out-of-date mark. `restore` comes back in `PanelState`. */
  | { type: 'show'; json: Uint8Array; restore?: unknown }
  /** The paths of the inputs that have changed since the run. None clears the mark. */
  | { type: 'out-of-date'; changed: string[] };

export type FromPage =
  /** Sent at every load: a hidden webview is thrown away, and needs its result again. */
  | { type: 'ready' }
  | { type: 'export'; format: ExportFormat }
  /** A webview cannot print, so the host opens the HTML report in a browser. */
  | { type: 'print' }
  | { type: 'rerun' }
  /** `line` is where the item stood at the time of the run. */
  | { type: 'go-to'; item: string; line?: number }
  /** Indices into a review's `suggestions`. */
  | { type: 'apply'; suggestions: number[] };

/** What the page keeps with `setState`, and so what a panel serializer receives. `view` is the page's own. */
export interface PanelState {
  restore?: unknown;
  view?: unknown;
}

/** The most JSON that a page takes. Students past it are left off its list, and the page says so. */
export const PAGE_BYTES = 100_000_000;

/** Ends a list of examinees that stops short. */
export const CUT = '],"cut":true}';

/** A result's JSON, cut to `PAGE_BYTES`. A saved fit ends in its examinees, one to a line. */
export function pageData(json: Uint8Array, limit = PAGE_BYTES): Uint8Array {
  const [newline, brace, comma] = new TextEncoder().encode('\n{,');
  const end = json.length > limit ? json.lastIndexOf(newline, limit - 1) : -1;
  const betweenRows = json[end - 1] === comma && json[end + 1] === brace;
  // Always a plain copy: VS Code sends a Node Buffer to a webview as a JSON list of numbers.
  if (!betweenRows) return new Uint8Array(json);
  const data = new Uint8Array(end - 1 + CUT.length);
  data.set(json.subarray(0, end - 1));
  data.set(new TextEncoder().encode(CUT), end - 1);
  return data;
}

/** `source` allows the page's own script and stylesheet: a webview's `cspSource`, or their hashes. */
export const contentPolicy = (source: string): string =>
  `default-src 'none'; script-src ${source}; style-src ${source}; img-src data:; base-uri 'none'; form-action 'none'`;
