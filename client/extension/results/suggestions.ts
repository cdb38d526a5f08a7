import {
  CodeAction,
  CodeActionKind,
  commands,
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  InlayHint,
  languages,
  Range,
  workspace,
  type CodeActionProvider,
  type InlayHintsProvider,
  type TextDocument,
} from 'vscode';
import { InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { applyEdits } from '../../../server/engine/language/edits.js';
import type { Review, Suggestion } from '../../../server/engine/review/result.js';
import { counted } from '../../../server/engine/wording.js';
import { hashOfText } from '../../../server/runner/test-file.js';
import { showFailure } from '../command.js';
import { editTest } from '../edit.js';
import { editsFor, placeOf } from './suggested-edits.js';

const APPLY = 'qmc.applySuggestions';

interface Reviewed {
  all: Suggestion[];
  /** For each text that the review holds for, by its hash, the suggestions that are still open there. */
  open: Map<string, number[]>;
}

/**
 * A review's suggestions as hints with quick fixes. They hold for the reviewed text, and for what their own fixes make
 * of it: any other edit hides them, and Undo brings them back.
 */
export class Suggestions implements CodeActionProvider, InlayHintsProvider {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChangeInlayHints = this.#changed.event;
  readonly #hints = languages.createDiagnosticCollection('qmc review');
  readonly #reviews = new Map<string, Reviewed>();

  register(): Disposable {
    return Disposable.from(
      this.#hints,
      languages.registerInlayHintsProvider('qmc', this),
      languages.registerCodeActionsProvider('qmc', this, { providedCodeActionKinds: [CodeActionKind.QuickFix] }),
      commands.registerCommand(APPLY, (test: TextDocument, chosen: number[]) =>
        this.apply(test, chosen).catch(showFailure),
      ),
      workspace.onDidChangeTextDocument(({ document }) => this.#publish(document)),
      workspace.onDidOpenTextDocument((document) => this.#publish(document)),
      workspace.onDidCloseTextDocument(({ uri }) => this.#hints.delete(uri)),
    );
  }

  show(test: string, { suggestions, inputs }: Review): void {
    this.#reviews.set(test, { all: suggestions, open: new Map([[inputs.test.hash ?? '', [...suggestions.keys()]]]) });
    for (const document of workspace.textDocuments) this.#publish(document);
    this.#changed.fire();
  }

  #hintsFor(test: TextDocument): { index: number; suggestion: Suggestion; hint: Diagnostic }[] {
    const review = this.#reviews.get(test.uri.toString());
    const open = review?.open.get(hashOfText(test.getText()));
    if (!review || !open?.length) return [];
    const analysis = analyse(test.getText());
    return open.map((index) => {
      const suggestion = review.all[index];
      const { message, evidence, reclassified } = suggestion;
      const { start, end } = placeOf(analysis, suggestion);
      const hint = new Diagnostic(
        new Range(test.positionAt(start), test.positionAt(end)),
        `${message} ${evidence.summary} This would reclassify ${counted(reclassified, 'student')}.`,
        DiagnosticSeverity.Hint,
      );
      return { index, suggestion, hint: Object.assign(hint, { source: 'qmc review' }) };
    });
  }

  #publish(test: TextDocument): void {
    if (this.#reviews.has(test.uri.toString()))
      this.#hints.set(
        test.uri,
        this.#hintsFor(test).map(({ hint }) => hint),
      );
  }

  /** VS Code marks a hint with three faint dots, which are easily missed. */
  provideInlayHints(test: TextDocument, within: Range): InlayHint[] {
    return this.#hintsFor(test)
      .filter(({ hint }) => within.contains(hint.range.start))
      .map(({ suggestion, hint: { range, message } }) =>
        Object.assign(new InlayHint(range.start, `${suggestion.kind}?`), { tooltip: message, paddingRight: true }),
      );
  }

  provideCodeActions(test: TextDocument, { start, end }: Range): CodeAction[] {
    const hints = this.#hintsFor(test);
    const here = hints.filter(({ hint: { range } }) => range.start.line <= end.line && range.end.line >= start.line);
    const fix = (title: string, chosen: typeof hints): CodeAction =>
      Object.assign(new CodeAction(title, CodeActionKind.QuickFix), {
        diagnostics: chosen.map(({ hint }) => hint),
        command: { title, command: APPLY, arguments: [test, chosen.map(({ index }) => index)] },
      });
    return [
      ...here.map((one) => fix(one.suggestion.message.replace(/\.$/, ''), [one])),
      ...(here.length && hints.length > 1 ? [fix(`Apply all ${hints.length} suggestions of the review`, hints)] : []),
    ];
  }

  async apply(test: TextDocument, chosen: number[]): Promise<void> {
    const text = test.getText();
    const review = this.#reviews.get(test.uri.toString());
    const open = review?.open.get(hashOfText(text));
    if (!review || !open) throw new InputError('The test has changed since it was reviewed. Run the review again.');
    const due = open.filter((index) => chosen.includes(index));
    const edits = editsFor(
      analyse(text),
      due.map((index) => review.all[index]),
    );
    review.open.set(
      hashOfText(applyEdits(text, edits)),
      open.filter((index) => !due.includes(index)),
    );
    await editTest(test, edits);
  }
}
