import { designOf, type Verdict } from './design.js';
import { addComment, insert, sourceOf } from './edits/text.js';
import { ambiguousDistractors } from './rules/ambiguous-distractors.js';
import { bitsShifted, type BitOrder } from './rules/bits-shifted.js';
import { duplicateName } from './rules/duplicate-name.js';
import { incomplete } from './rules/incomplete.js';
import { keysIncomplete } from './rules/keys-incomplete.js';
import type { Linked } from './rules/linked.js';
import { missingKey } from './rules/missing-key.js';
import { multipleKeys } from './rules/multiple-keys.js';
import { notAChain } from './rules/not-a-chain.js';
import { notNested } from './rules/not-nested.js';
import { prerequisiteCycle } from './rules/prerequisite-cycle.js';
import { redundantDistractor } from './rules/redundant-distractor.js';
import { responsesMismatch } from './rules/responses-mismatch.js';
import { responsesUnreadable } from './rules/responses-unreadable.js';
import type { Entry, Finding, Fix, Rule, Severity } from './rules/rule.js';
import { syntax } from './rules/syntax.js';
import { thinAttribute } from './rules/thin-attribute.js';
import { tooFewOptions } from './rules/too-few-options.js';
import { tooLarge } from './rules/too-large.js';
import { uncodedKey } from './rules/uncoded-key.js';
import { unknownName } from './rules/unknown-name.js';
import { unusedAttribute } from './rules/unused-attribute.js';
import { vectorLength } from './rules/vector-length.js';
import { itemAt, lineAt, type Analysis } from './source.js';
import type { Line } from './tokens.js';

export interface Diagnostic extends Finding {
  code: string;
  severity: Severity;
}

const ERRORS = [
  syntax,
  unknownName,
  duplicateName,
  vectorLength,
  missingKey,
  multipleKeys,
  uncodedKey,
  tooFewOptions,
  prerequisiteCycle,
  tooLarge,
];
const DESIGN = [notNested, notAChain, redundantDistractor, ambiguousDistractors, unusedAttribute, thinAttribute];
const COMPLETENESS = [incomplete, keysIncomplete];
const LINKS = [responsesUnreadable, responsesMismatch];

export const RULES: readonly Entry[] = [...ERRORS, ...DESIGN, ...COMPLETENESS, ...LINKS, bitsShifted];

const IGNORE = /#\s*qmc-ignore\b:?([^#]*)/gi;

function ignores(analysis: Analysis, line: Line | undefined, code: string): boolean {
  if (!line?.comment) return false;
  const directives = [...sourceOf(analysis, line.comment).matchAll(IGNORE)];
  return directives.some(([, codes]) =>
    codes
      .toLowerCase()
      .split(/[^\w-]+/)
      .includes(code),
  );
}

/** An `item` line speaks for its options too. Errors cannot be silenced. */
const isSilenced = (analysis: Analysis, { code, severity, start }: Diagnostic): boolean =>
  severity !== 'error' &&
  (ignores(analysis, lineAt(analysis, start), code) ||
    ignores(analysis, itemAt(analysis, start)?.statement.line, code));

function run<Subject>(analysis: Analysis, rules: Rule<Subject>[], subject: Subject): Diagnostic[] {
  return rules
    .flatMap((rule) => rule.check(subject).map((finding) => ({ code: rule.code, severity: rule.severity, ...finding })))
    .filter((diagnostic) => !isSilenced(analysis, diagnostic));
}

const inOrder = (diagnostics: Diagnostic[]): Diagnostic[] => diagnostics.sort((a, b) => a.start - b.start);

/** What keeps a test from being used, in the order of the text. */
export const errorsIn = (analysis: Analysis): Diagnostic[] => inOrder(run(analysis, ERRORS, analysis));

/** What is slow to find out, or known only to an editor. The rules that need a part wait for it. */
export interface Knowledge {
  verdict?: Verdict;
  inspections?: Linked[1];
  bitOrder?: BitOrder;
}

export function diagnose(analysis: Analysis, { verdict, inspections = [], bitOrder }: Knowledge = {}): Diagnostic[] {
  const design = designOf(analysis);
  return inOrder([
    ...run(analysis, ERRORS, analysis),
    ...run(analysis, DESIGN, design),
    ...(verdict ? run(analysis, COMPLETENESS, [design, verdict]) : []),
    ...run(analysis, LINKS, [analysis, inspections]),
    ...(bitOrder ? run(analysis, [bitsShifted], [analysis, bitOrder]) : []),
  ]);
}

export function silence(analysis: Analysis, { code, severity, start }: Diagnostic): Fix[] {
  const line = lineAt(analysis, start);
  if (severity === 'error' || code === bitsShifted.code || !line) return [];
  const listing = line.comment && /#\s*qmc-ignore\b[^#]*$/i.test(sourceOf(analysis, line.comment));
  const edit = listing ? insert(line.end, ` ${code}`) : addComment(line, `qmc-ignore ${code}`);
  return [{ title: `Silence ${code} on this line`, edits: [edit] }];
}

/** The safe fixes that can be applied together. */
export function safeFixes(analysis: Analysis): { diagnostic: Diagnostic; fix: Fix }[] {
  let reached = 0;
  return errorsIn(analysis).flatMap((diagnostic) => {
    const fix = diagnostic.fixes?.(true).find(({ safe }) => safe);
    if (!fix || !fix.edits.length || fix.edits.some((edit) => edit.start < reached)) return [];
    reached = Math.max(...fix.edits.map((edit) => edit.end));
    return { diagnostic, fix };
  });
}
