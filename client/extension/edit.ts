import { Range, workspace, WorkspaceEdit, type TextDocument } from 'vscode';
import type { TextEdit } from '../../server/engine/language/edits.js';

/** Applies the engine's edits as one step that Undo takes back. */
export async function editTest(test: TextDocument, edits: TextEdit[]): Promise<boolean> {
  const edit = new WorkspaceEdit();
  for (const { start, end, text } of edits)
    edit.replace(test.uri, new Range(test.positionAt(start), test.positionAt(end)), text);
  return workspace.applyEdit(edit);
}
