import { InputError, type Problem } from '../errors.js';
import type { Link } from '../qmatrix/link.js';
import type { Account } from './account.js';
import { Mismatch, Refusal, type Clauses } from './refusal.js';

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

/** The link with a way's clauses added. Lists that collect are extended. */
function settled(link: Link, clauses: Clauses): Link {
  const lists = (['missing', 'ignore', 'column'] as const).flatMap((clause) =>
    clauses[clause] ? [[clause, [...(link[clause] ?? []), ...clauses[clause]]]] : [],
  );
  const entries = Object.entries({ ...link, ...clauses, ...Object.fromEntries(lists) } as Link);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as unknown as Link;
}

/** Adds what a refusal says to an inspection. */
export function noteRefusal(inspection: Inspection, error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  const kind = error instanceof Mismatch ? 'mismatch' : 'unreadable';
  for (const problem of error.problems) inspection.problems.push({ ...problem, kind });
  for (const { description, clauses } of error instanceof Refusal ? error.ways : [])
    inspection.choices.push({ description, link: settled(inspection.link, clauses) });
}
