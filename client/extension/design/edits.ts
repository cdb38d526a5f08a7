import { commands, Range, window, type TextDocument } from 'vscode';
import { nextItemEdits } from '../../../server/engine/design/edits.js';
import type { NextItem } from '../../../server/engine/design/next-item.js';
import { InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { moveKey, setVector, type TextEdit } from '../../../server/engine/language/edits.js';
import { keyVector, type Analysis } from '../../../server/engine/language/source.js';
import { dependants } from '../../../server/engine/qmatrix/profiles.js';
import type { FromDesign, Place } from '../../report/design/protocol.js';
import { reveal } from '../active-test.js';
import { editTest } from '../edit.js';
import { sourceAt } from './grid.js';

const analyses = new WeakMap<TextDocument, { version: number; analysis: Analysis }>();

export function analysisOf(document: TextDocument): Analysis {
  const { version } = document;
  if (analyses.get(document)?.version !== version)
    analyses.set(document, { version, analysis: analyse(document.getText()) });
  return analyses.get(document)!.analysis;
}

/** One step on the undo stack. The first change is brought into sight, and the focus stays where it is. */
export async function apply(document: TextDocument, edits: TextEdit[]): Promise<void> {
  if (!edits.length) return;
  const first = document.positionAt(edits[0].start);
  if (!(await editTest(document, edits))) throw new InputError('The test could not be changed. Try again.');
  window.visibleTextEditors.find((editor) => editor.document === document)?.revealRange(new Range(first, first));
}

export async function editGrid(
  document: TextDocument,
  message: Extract<FromDesign, { type: 'toggle' | 'key' }>,
): Promise<void> {
  const analysis = analysisOf(document);
  const { attributes } = analysis.test;
  const found = sourceAt(analysis, message);
  if (!found) return;
  const { item, row, h } = found;
  // Writing over a line that is only half understood would lose what the writer has typed there.
  if (row.statement.vector && !row.readable)
    throw new InputError(`Line ${analysis.locate(row.start).line} has an error. Mend it in the text first.`);
  if (message.type === 'key') return apply(document, h === undefined ? [] : moveKey(analysis, item, h));
  const k = attributes.findIndex(({ name }) => name === message.attribute);
  if (k < 0) return;
  const now = h === undefined ? keyVector(item.item) : item.options[h].option.vector;
  const vector = (now >> k) & 1 ? now & ~dependants(1 << k, attributes) : now | (1 << k);
  return apply(document, setVector(analysis, item, h, vector));
}

export async function goTo(document: TextDocument, place: Place): Promise<void> {
  const analysis = analysisOf(document);
  const found = sourceAt(analysis, place);
  if (!found) return;
  const { line, column } = analysis.locate(found.row.name.start);
  await reveal(document.uri, line, column);
}

export async function addItem(document: TextDocument, next: NextItem): Promise<void> {
  const edits = nextItemEdits(analysisOf(document), next);
  await apply(document, edits);
  await reveal(document.uri, document.positionAt(edits[0].start).line + 3);
}

/** Undo and Redo act on the editor that has the focus. */
export async function stepHistory(document: TextDocument, step: 'undo' | 'redo'): Promise<void> {
  await reveal(document.uri);
  await commands.executeCommand(step);
}
