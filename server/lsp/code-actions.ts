import { CodeActionKind, LSPErrorCodes, ResponseError, type CodeAction } from 'vscode-languageserver';
import { safeFixes, silence, type Diagnostic } from '../engine/language/diagnose.js';
import { lineAt } from '../engine/language/source.js';
import type { Span } from '../engine/language/tokens.js';
import { published } from './diagnostics.js';
import type { OpenTest } from './open-test.js';
import { refactoringsAt } from './refactorings.js';

/** What finds a refactoring again when it is chosen. */
export interface Deferred {
  uri: string;
  version: number;
  offset: number;
}

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.qmc`;
// A selection can cover thousands.
const MOST_DIAGNOSTICS = 10;

function quickFixes(test: OpenTest, diagnostic: Diagnostic): CodeAction[] {
  const shared = { kind: CodeActionKind.QuickFix, diagnostics: [published(test, diagnostic)] };
  const actions: CodeAction[] = [...(diagnostic.fixes?.() ?? []), ...silence(test.analysis, diagnostic)]
    .filter(({ edits }) => edits.length)
    .map(({ title, edits, safe }) => ({ ...shared, title, isPreferred: safe, edit: test.workspaceEdit(edits) }));
  if (diagnostic.code !== 'incomplete' || !test.hasCommand('qmc.repair')) return actions;
  const title = 'Find the fewest changes that make the test complete…';
  return [{ ...shared, title, command: { title, command: 'qmc.repair', arguments: [test.document.uri] } }, ...actions];
}

/** `defer` leaves the edits of refactorings to `resolveAction`. */
export function codeActions(
  test: OpenTest,
  span: Span,
  only: readonly string[] | undefined,
  defer: boolean,
): CodeAction[] {
  const { analysis, document } = test;
  const wanted = (kind: string): boolean =>
    !only || only.some((prefix) => `${kind}.`.startsWith(prefix && `${prefix}.`));
  const actions: CodeAction[] = [];
  if (wanted(CodeActionKind.QuickFix)) {
    const [start, end] = [lineAt(analysis, span.start)?.start ?? 0, lineAt(analysis, span.end)?.end ?? 0];
    const near = test.diagnostics.filter((diagnostic) => diagnostic.start <= end && diagnostic.end >= start);
    actions.push(...near.slice(0, MOST_DIAGNOSTICS).flatMap((diagnostic) => quickFixes(test, diagnostic)));
  }
  if (wanted(CodeActionKind.RefactorRewrite))
    for (const refactoring of refactoringsAt(analysis, span.start)) {
      const data: Deferred = { uri: document.uri, version: document.version, offset: span.start };
      const rest = defer ? { data } : { edit: test.workspaceEdit(refactoring.edits()) };
      actions.push({ title: refactoring.title, kind: CodeActionKind.RefactorRewrite, ...rest });
    }
  const edits = only && wanted(FIX_ALL) ? safeFixes(analysis).flatMap(({ fix }) => fix.edits) : [];
  if (edits.length) actions.push({ title: 'Apply every safe fix', kind: FIX_ALL, edit: test.workspaceEdit(edits) });
  return actions;
}

export function resolveAction(test: OpenTest | undefined, action: CodeAction): CodeAction {
  const { version, offset } = action.data as Deferred;
  const found =
    test?.document.version === version &&
    refactoringsAt(test.analysis, offset).find(({ title }) => title === action.title);
  if (!found)
    throw new ResponseError(LSPErrorCodes.ContentModified, 'The test has changed since. Choose the action again.');
  return { ...action, edit: test.workspaceEdit(found.edits()) };
}
