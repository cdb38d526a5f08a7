import { dirname, relative, sep } from 'node:path';
import { commands, window, type TextDocument } from 'vscode';
import { analyse } from '../../../server/engine/language/analyse.js';
import { setLink, type TextEdit } from '../../../server/engine/language/edits.js';
import type { Analysis } from '../../../server/engine/language/source.js';
import type { Link } from '../../../server/engine/qmatrix/link.js';
import { reveal } from '../active-test.js';
import { plainText } from '../cli.js';
import { editTest } from '../edit.js';

export const RESPONSES = { Responses: ['csv', 'tsv', 'xlsx', 'txt', 'dat'], 'Any file': ['*'] };

/** A file as a test names it: relative to the test, and the same on every system. */
export const linkPath = (test: TextDocument, path: string): string =>
  relative(dirname(test.fileName), path).split(sep).join('/');

const indexOf = ({ links }: Analysis, wanted?: Link): number =>
  links.findIndex(({ link }) => link.path === wanted?.path && link.sheet === wanted.sheet);

/** The edits that write a `responses` statement, in place of `old` if that is still there. */
export function linkEdits(test: TextDocument, link: Link, old?: Link): TextEdit[] {
  const analysis = analyse(test.getText());
  const index = indexOf(analysis, old);
  return setLink(analysis, link, index < 0 ? undefined : index);
}

/** A test with no other unsaved change is saved, so that the command line reads the same. */
export async function writeLink(test: TextDocument, link: Link, old?: Link): Promise<void> {
  const clean = !test.isDirty;
  await editTest(test, linkEdits(test, link, old));
  if (clean) await test.save();
  const analysis = analyse(test.getText());
  await reveal(test.uri, analysis.locate(analysis.links[indexOf(analysis, link)]?.start ?? 0).line);
}

export async function offerToClassify({ uri }: TextDocument, message: string): Promise<void> {
  if (await window.showInformationMessage(plainText(message), 'Classify'))
    await commands.executeCommand('qmc.classify', uri);
}
