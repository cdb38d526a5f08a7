import { analyse } from '../language/analyse.js';
import { designOf, verdictSteps } from '../language/design.js';
import { diagnose, safeFixes, type Diagnostic } from '../language/diagnose.js';
import { applyEdits } from '../language/edits/text.js';
import type { Linked } from '../language/rules/linked.js';
import type { Severity } from '../language/rules/rule.js';
import { itemAt, type Analysis } from '../language/source.js';
import { confoundedSets, finish, type Completeness } from '../qmatrix/completeness.js';
import { toBits } from '../qmatrix/mask.js';
import { labelsOf } from '../qmatrix/test.js';

export { format } from '../language/format.js';

/** Lines and columns start at 1. The end is just behind the last character. */
export interface CheckDiagnostic {
  code: string;
  severity: Severity;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  item?: string;
  message: string;
}

export interface CheckResult {
  path?: string;
  attributes: string[];
  diagnostics: CheckDiagnostic[];
  /** The items that enter analyses. */
  items: { id: string; levels: Record<string, number> }[];
  /** Of those items. Null when the test is past a limit, or its prerequisites form a cycle. */
  completeness: {
    complete: boolean;
    profiles: number;
    distinct: number;
    /** Sets of profiles that share an ideal response pattern. */
    confounded: string[][];
    /** Present when `confounded` holds only the first of very many. */
    truncated?: true;
  } | null;
}

const MOST_CONFOUNDED = 65_536;

function summary(completeness: Completeness, attributes: number): CheckResult['completeness'] {
  const { complete, profiles, distinct } = completeness;
  const confounded = confoundedSets(completeness, MOST_CONFOUNDED).map((set) =>
    set.map((mask) => toBits(mask, attributes)),
  );
  const truncated = profiles.length - distinct > MOST_CONFOUNDED ? { truncated: true as const } : {};
  return { complete, profiles: profiles.length, distinct, confounded, ...truncated };
}

function placed(analysis: Analysis, { code, severity, start, end, message }: Diagnostic): CheckDiagnostic {
  const { line: endLine, column: endColumn } = analysis.locate(end);
  const item = itemAt(analysis, start)?.item.id;
  return {
    code,
    severity,
    ...analysis.locate(start),
    endLine,
    endColumn,
    ...(item === undefined ? {} : { item }),
    message,
  };
}

/** As `check`, with what came of reading the linked files. */
export function checkAnalysis(analysis: Analysis, path?: string, inspections?: Linked[1]): CheckResult {
  const design = designOf(analysis);
  const attributes = [...analysis.names.attribute.keys()];
  const usable =
    !design.cyclic && analysis.lines.length > 0 && !analysis.faults.some(({ code }) => code === 'too-large');
  const verdict = usable ? finish(verdictSteps(design)) : undefined;
  return {
    path,
    attributes,
    diagnostics: diagnose(analysis, { verdict, inspections }).map((diagnostic) => placed(analysis, diagnostic)),
    items: design.items.map(({ source: { item }, coding }) => ({
      id: item.id,
      levels: Object.fromEntries(labelsOf(item).map((label, h) => [label, coding.levels[h]])),
    })),
    completeness: verdict ? summary(verdict.options, attributes.length) : null,
  };
}

/** Every fault of a test, its levels and its completeness. Never throws, and reads no linked file. */
export const check = (text: string, path?: string): CheckResult => checkAnalysis(analyse(text), path);

// One fix can uncover another on its line.
const MOST_PASSES = 10;

/** Applies the fixes that are safe without asking, and says what each did. */
export function fix(text: string): { text: string; fixed: { line: number; code: string; title: string }[] } {
  const fixed: { line: number; code: string; title: string }[] = [];
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const analysis = analyse(text);
    const found = safeFixes(analysis);
    if (!found.length) break;
    for (const { diagnostic, fix } of found)
      fixed.push({ line: analysis.locate(diagnostic.start).line, code: diagnostic.code, title: fix.title });
    text = applyEdits(
      text,
      found.flatMap(({ fix }) => fix.edits),
    );
  }
  return { text, fixed };
}
