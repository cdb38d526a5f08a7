import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { commands, env, Uri, window, workspace, type TextDocument } from 'vscode';
import { withoutExtension } from '../../server/engine/exchange/formats.js';
import { nameOf, reveal } from './active-test.js';
import { homeFolder, plainText } from './cli.js';

/** The name of a file beside another: `beside('a/b.qmc', '-key.csv')` is `a/b-key.csv`. */
export const beside = (path: string, ending: string): string => withoutExtension(path) + ending;

export async function askToOpen(
  title: string,
  filters: Record<string, string[]>,
  folder = homeFolder(),
): Promise<string | undefined> {
  return (await window.showOpenDialog({ title, filters, defaultUri: Uri.file(folder) }))?.[0].fsPath;
}

/** Undefined if the user declines. The dialog has asked before it gives a file that exists. */
export async function askToSave(title: string, suggested: string): Promise<string | undefined> {
  const ending = extname(suggested);
  const filters = { [ending.slice(1).toUpperCase()]: [ending.slice(1)] };
  const path = (await window.showSaveDialog({ title, filters, defaultUri: Uri.file(suggested) }))?.fsPath;
  // An ending is never added here: the dialog did not ask about that file.
  return !path || extname(path).toLowerCase() === ending ? path : askToSave(title, path + ending);
}

export const confirmReplacing = async (path: string, detail: string): Promise<boolean> =>
  !existsSync(path) ||
  !!(await window.showWarningMessage(`Replace ${basename(path)}?`, { modal: true, detail }, 'Replace'));

/** Links are relative to the test, so one that has never been saved must first get a place. */
export async function placed(test: TextDocument): Promise<TextDocument | undefined> {
  if (!test.isUntitled) return test;
  const uri = await workspace.save(test.uri);
  return uri && workspace.openTextDocument(uri);
}

/** Other programs cannot reach the files of a remote or browser-based window. */
export const isLocal = (): boolean => !env.remoteName;

/** Says which files were written, and offers the first. */
export async function announce(paths: string[], remark = ''): Promise<void> {
  const files = paths.map((path) => Uri.file(path));
  const external = /\.(html|xlsx|zip)$/i.test(paths[0]);
  const choice = await window.showInformationMessage(
    plainText(`Wrote ${files.map(nameOf).join(' and ')}. ${remark}`.trim()),
    ...(external && !isLocal() ? [] : ['Open']),
    'Show in Folder',
  );
  if (choice === 'Open') await (external ? env.openExternal(files[0]) : reveal(files[0]));
  else if (choice) await commands.executeCommand(isLocal() ? 'revealFileInOS' : 'revealInExplorer', files[0]);
}
