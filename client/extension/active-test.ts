import { basename } from 'node:path';
import {
  commands,
  Range,
  TabInputText,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Disposable,
  type TextDocument,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';

/** What a menu, a code lens or a link passes to a command. */
export type Target = Uri | string | undefined;

export const uriOf = (target: unknown): Uri | undefined =>
  target instanceof Uri ? target : typeof target === 'string' ? Uri.parse(target) : undefined;

export const nameOf = (uri: Uri): string => basename(uri.fsPath);

const isTest = (document?: TextDocument): document is TextDocument =>
  document?.languageId === 'qmc' && (document.isUntitled || document.uri.scheme === 'file');

const panels = new Map<WebviewPanel, () => Uri | undefined>();
let latest: TextDocument | undefined;

/** While the panel has the focus, commands go to the test that it shows. */
export function standsForTest(panel: WebviewPanel, test: () => Uri | undefined): void {
  panels.set(panel, test);
  panel.onDidDispose(() => panels.delete(panel));
}

export function followActiveTest(): Disposable {
  const note = (editor?: TextEditor): void => {
    if (isTest(editor?.document)) latest = editor.document;
  };
  note(window.activeTextEditor);
  return window.onDidChangeActiveTextEditor(note);
}

async function chooseTest(): Promise<Uri | undefined> {
  const files = await workspace.findFiles('**/*.qmc', '**/node_modules/**', 500);
  if (files.length) {
    const choices = files.map((uri) => ({ uri, label: nameOf(uri), description: workspace.asRelativePath(uri) }));
    choices.sort((a, b) => a.description.localeCompare(b.description));
    return (await window.showQuickPick(choices, { title: 'Which test?', matchOnDescription: true }))?.uri;
  }
  const choice = await window.showInformationMessage(
    'This needs a test: open a .qmc file, or start one.',
    { title: 'Open Sample', command: 'qmc.openSample' },
    { title: 'New Test', command: 'qmc.newTest' },
  );
  if (choice) await commands.executeCommand(choice.command);
  return undefined;
}

/** The test in focus, in sight or last used. */
export async function testAtHand(): Promise<TextDocument | undefined> {
  const shown = [...panels].find(([panel]) => panel.active)?.[1]();
  if (shown) return workspace.openTextDocument(shown);
  const inSight = [window.activeTextEditor, ...window.visibleTextEditors].map((editor) => editor?.document);
  return [...inSight, latest && columnOf(latest.uri) ? latest : undefined].find(isTest);
}

/** The test that a command is meant for: the one named, or at hand. Failing those, it asks. */
export async function activeTest(target?: Target): Promise<TextDocument | undefined> {
  const named = uriOf(target);
  const known = await (named ? workspace.openTextDocument(named) : testAtHand());
  const chosen = known ? undefined : await chooseTest();
  return chosen ? (await reveal(chosen)).document : known;
}

const columnOf = (uri: Uri): ViewColumn | undefined =>
  window.tabGroups.all.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString()),
  )?.viewColumn;

/** Shows a file where it is already open, with the cursor at a line and column, from 1. */
export async function reveal(uri: Uri, line?: number, column = 1): Promise<TextEditor> {
  const selection = line ? new Range(line - 1, column - 1, line - 1, column - 1) : undefined;
  return window.showTextDocument(uri, { viewColumn: columnOf(uri) ?? ViewColumn.One, selection, preview: false });
}
