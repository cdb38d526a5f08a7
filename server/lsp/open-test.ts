import type { Range, TextEdit as ProtocolEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { analyse } from '../engine/language/analyse.js';
import { diagnose, type Diagnostic, type Knowledge } from '../engine/language/diagnose.js';
import type { TextEdit } from '../engine/language/edits.js';
import type { Analysis } from '../engine/language/source.js';
import type { Span } from '../engine/language/tokens.js';
import type { InitializationOptions } from './protocol.js';

/** A document in an editor. It is analysed once for each version, when first asked. */
export class OpenTest {
  /** Absent until the document is a file. */
  readonly path: string | undefined;
  private cached: { version: number; analysis: Analysis } | undefined;
  private found: { analysis: Analysis; diagnostics: Diagnostic[] } | undefined;

  constructor(
    readonly document: TextDocument,
    readonly options: InitializationOptions = {},
  ) {
    const uri = URI.parse(document.uri);
    this.path = uri.scheme === 'file' ? uri.fsPath : undefined;
  }

  get analysis(): Analysis {
    const { version } = this.document;
    if (this.cached?.version !== version)
      this.cached = { version, analysis: analyse(this.document.getText(), this.cached?.analysis) };
    return this.cached.analysis;
  }

  /** The diagnostics last worked out, if they are of this version; otherwise those that cost little. */
  get diagnostics(): Diagnostic[] {
    return this.found?.analysis === this.analysis ? this.found.diagnostics : this.diagnose({});
  }

  diagnose(knowledge: Knowledge): Diagnostic[] {
    const { analysis } = this;
    this.found = { analysis, diagnostics: diagnose(analysis, knowledge) };
    return this.found.diagnostics;
  }

  range({ start, end }: Span): Range {
    return { start: this.document.positionAt(start), end: this.document.positionAt(end) };
  }

  span({ start, end }: Range): Span {
    return { start: this.document.offsetAt(start), end: this.document.offsetAt(end) };
  }

  edits(edits: readonly TextEdit[]): ProtocolEdit[] {
    return edits
      .toSorted((a, b) => a.start - b.start || a.end - b.end)
      .map((edit) => ({ range: this.range(edit), newText: edit.text }));
  }

  workspaceEdit(edits: readonly TextEdit[]): WorkspaceEdit {
    return { changes: { [this.document.uri]: this.edits(edits) } };
  }

  hasCommand(command: string): boolean {
    return this.options.commands?.includes(command) ?? false;
  }
}
