import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ProgressLocation, Uri, window, workspace, type TextDocument } from 'vscode';
import { runChild, type ChildOptions } from '../../server/runner/child.js';

export const CLI = join(__dirname, 'cli.mjs');

/** Aborted when the extension host ends, so that no child outlives its window. */
const hostEnded = new AbortController();
export const stopChildren = (): void => hostEnded.abort();

export const homeFolder = (): string => workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();

/** Where a document is, or would be once saved. */
export const pathOf = ({ uri, isUntitled }: TextDocument): string =>
  isUntitled ? join(homeFolder(), `${uri.path}.qmc`) : uri.fsPath;

/** The only folders from which linked files may be read. Undefined in a trusted workspace, which sets no bound. */
export const readableFolders = (): string[] | undefined =>
  workspace.isTrusted ? undefined : (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);

/** The same for one test. An untrusted window with no folder keeps to the test's own. */
export function boundsOf(test: string): string[] | undefined {
  const folders = readableFolders();
  return folders?.length === 0 ? [dirname(test)] : folders;
}

export const mayRead = (path: string): boolean => workspace.isTrusted || !!workspace.getWorkspaceFolder(Uri.file(path));

export function seedArguments({ uri }: TextDocument): string[] {
  const seed = workspace.getConfiguration('qmc', uri).get<number | null>('seed');
  return typeof seed === 'number' ? ['--seed', `${seed}`] : [];
}

/** Runs `qmc ARGS` and gives what it prints. */
export async function runCli(args: string[], options: ChildOptions = {}): Promise<string> {
  const signal = AbortSignal.any([hostEnded.signal, ...(options.signal ? [options.signal] : [])]);
  return (await runChild(CLI, args, { ...options, signal })).toString();
}

/** Runs `qmc COMMAND TEST ARGS` on the text as it is in the editor, saved or not. */
export function runOnTest(
  command: string,
  test: TextDocument,
  args: string[],
  options?: ChildOptions,
): Promise<string> {
  const path = pathOf(test);
  const within = (boundsOf(path) ?? []).flatMap((folder) => ['--within', folder]);
  return runCli([command, path, '--stdin', ...within, ...args], { input: test.getText(), ...options });
}

/** A notification shows `[label](command:…)` as a link, which a name or a cell from a user's file must never become. */
export const plainText = (text: string): string => text.replaceAll('](', ']\u200B(');

/** Shows a run's progress, with a button that cancels it. A cancelled run rejects with an AbortError. */
export async function withProgress<Result>(
  title: string,
  run: (options: Required<Pick<ChildOptions, 'signal' | 'progress'>>) => Promise<Result>,
): Promise<Result> {
  const options = { title: plainText(title), location: ProgressLocation.Notification, cancellable: true };
  return window.withProgress(options, (bar, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    return run({
      signal: cancel.signal,
      // In words, because each stage starts from nothing and the bar cannot go back.
      progress: ({ message, fraction }) =>
        bar.report({
          message: plainText(fraction === undefined ? message : `${message} ${Math.floor(100 * fraction)}%`),
        }),
    });
  });
}
