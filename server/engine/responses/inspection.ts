import type { Problem } from '../errors.js';
import type { Link } from '../qmatrix/link.js';
import type { Account } from './account.js';

/** One way to settle a problem. `link` is the whole statement: inspect it to preview it, write it to settle. */
export interface Choice {
  description: string;
  link: Link;
}

/** What came of reading one link. */
export interface Inspection {
  link: Link;
  /** The file's columns, as clauses name them, where they could be told. */
  headers: string[];
  /** There when the file itself could be read and coded. */
  account?: Account;
  /** Any of these makes a fit refuse. */
  problems: (Problem & { kind: 'unreadable' | 'mismatch' })[];
  choices: Choice[];
}
