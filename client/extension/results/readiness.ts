import { dirname, resolve } from 'node:path';
import { commands, window, type TextDocument } from 'vscode';
import { InputError } from '../../../server/engine/errors.js';
import { analyse } from '../../../server/engine/language/analyse.js';
import { parseTest } from '../../../server/engine/language/parse-test.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import { counted } from '../../../server/engine/wording.js';
import { nameOf, reveal } from '../active-test.js';
import { pathOf, plainText } from '../cli.js';
import { showFailure } from '../command.js';

/** The test, if it has no errors. If it has, the cursor goes to the first. */
export async function soundTest(document: TextDocument): Promise<Test | undefined> {
  try {
    return parseTest(document.getText());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [{ line, column, message }] = error.problems;
    await reveal(document.uri, line, column);
    const errors = counted(error.problems.length, 'error');
    void window.showErrorMessage(
      plainText(`${nameOf(document.uri)} has ${errors} to mend first. Line ${line}: ${message}`),
    );
    return undefined;
  }
}

const LINK = { title: 'Link Responses…', command: 'qmc.linkResponses' };
const SIMULATE = { title: 'Simulate Responses…', command: 'qmc.simulate' };

async function offerResponses({ uri }: TextDocument): Promise<void> {
  const message = `${nameOf(uri)} has no responses yet. Link a file with your students' answers, or simulate a class.`;
  const choice = await window.showInformationMessage(plainText(message), LINK, SIMULATE);
  if (choice) await commands.executeCommand(choice.command, uri);
}

/** The test, if it can be analysed against its responses. If not, the user is led to what it lacks. */
export async function readyTest(document: TextDocument): Promise<Test | undefined> {
  const test = await soundTest(document);
  if (!test || test.links.length) return test;
  void offerResponses(document);
  return undefined;
}

/** Shows a failed run. Where a linked file is at fault, it offers the command that settles how that is read. */
export function showRunFailure(document: TextDocument, error: unknown): void {
  const own = pathOf(document);
  const analysis = analyse(document.languageId === 'qmc' ? document.getText() : '');
  const concerned = (error instanceof InputError ? error.problems : []).some(({ path, line }) =>
    analysis.links.some(
      ({ link, start }) =>
        path === resolve(dirname(own), link.path) || (path === own && line === analysis.locate(start).line),
    ),
  );
  showFailure(error, concerned ? { [LINK.title]: () => commands.executeCommand(LINK.command, document.uri) } : {});
}
