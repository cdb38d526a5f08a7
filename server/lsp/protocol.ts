/** What an editor may pass as `initializationOptions`. */
export interface InitializationOptions {
  /** Set in an untrusted workspace: nothing outside these folders is read, listed or watched. */
  within?: string[];
  /** The URI of the diagnostics reference. Each diagnostic links to its heading there. */
  docs?: string;
  /** The ids of the commands that the editor has. Only these are offered, each with the document's URI as a string. */
  commands?: string[];
  /** Whether completion offers snippets. By default it does where the editor can expand them and has no `commands`, since the extension brings its own. */
  snippets?: boolean;
}

export const STATUS = 'qmc/status';

/** Follows each publication of diagnostics. */
export interface Status {
  uri: string;
  version: number;
  errors: number;
  /** The permitted profiles, and how many of them the test tells apart. Absent until worked out, and without items. */
  profiles?: number;
  distinct?: number;
}
