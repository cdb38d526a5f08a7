import type { TextEdit } from '../edits/text.js';
import type { Analysis, Declaration, Fault } from '../source.js';
import type { Span } from '../tokens.js';

export type Severity = 'error' | 'warning' | 'information';

export interface Fix {
  title: string;
  edits: TextEdit[];
  /** Whether it is so surely what the writer meant that `qmc check --fix` may apply it unasked. */
  safe?: boolean;
}

export interface Finding extends Span {
  message: string;
  /** Worked out only when somebody asks. With `onlySafe`, those that cost much and are not safe may be left out. */
  fixes?: (onlySafe?: boolean) => Fix[];
}

/** A rule's entry in the reference. */
export interface Entry {
  code: string;
  severity: Severity;
  when: string;
  why: string;
  remedy: string;
  /** A whole file that breaks the rule. */
  example?: string;
}

export interface Rule<Subject> extends Entry {
  check(subject: Subject): Finding[];
}

/** The check of a rule whose faults are met while the file is read. */
export const faultsWith =
  (code: Fault['code'], fixes: (analysis: Analysis, fault: Fault, onlySafe?: boolean) => Fix[] = () => []) =>
  (analysis: Analysis): Finding[] =>
    analysis.faults
      .filter((fault) => fault.code === code)
      .map((fault) => ({
        start: fault.start,
        end: fault.end,
        message: fault.message,
        fixes: (onlySafe) => fixes(analysis, fault, onlySafe),
      }));

export const atName = ({ name: { start, end } }: Declaration): Span => ({ start, end });

/** An option's label and vector. */
export const atCoding = ({ name, statement }: Declaration): Span => ({
  start: name.start,
  end: (statement.vector ?? name).end,
});
