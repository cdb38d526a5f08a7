import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { commands, Uri, window, workspace, type Disposable, type LogOutputChannel, type TextDocument } from 'vscode';
import { describeProblem, InputError, UsageError, type Problem } from '../../server/engine/errors.js';
import { counted } from '../../server/engine/wording.js';
import { activeTest, reveal, type Target } from './active-test.js';
import { plainText } from './cli.js';

export const log: LogOutputChannel = window.createOutputChannel('QMC', { log: true });

const canShow = (path?: string): path is string =>
  !!path && isAbsolute(path) && existsSync(path) && !/\.(xlsx|zip)$/i.test(path);

type Remedies = Record<string, () => unknown>;

async function showProblems(problems: Problem[], offered: Remedies): Promise<void> {
  for (const problem of problems) log.error(describeProblem(problem));
  const [{ path, line, message }] = problems;
  const first = describeProblem({ ...problems[0], path: path && basename(path) });
  const others = problems.length - 1;
  const remedies = { ...offered };
  if (line && canShow(path)) remedies['Open File'] = () => reveal(Uri.file(path), line);
  if (others || message.includes('\n')) remedies['Show All'] = () => log.show();
  if (!workspace.isTrusted && message.includes('outside'))
    remedies['Manage Trust'] = () => commands.executeCommand('workbench.trust.manage');
  const text = others ? `${first} (and ${counted(others, 'more problem')})` : first;
  const choice = await window.showErrorMessage(plainText(text), ...Object.keys(remedies));
  if (choice) await remedies[choice]();
}

/** Tells the user why something failed, with a button for each remedy. A cancelled run needs no word. */
export function showFailure(error: unknown, remedies: Remedies = {}): void {
  if ((error as Error).name === 'AbortError') return;
  if (!(error instanceof InputError || error instanceof UsageError)) log.error(error as Error);
  void showProblems(error instanceof InputError ? error.problems : [{ message: (error as Error).message }], remedies);
}

/** Registers a command whose failures are shown. */
export const command = (id: string, run: (target: Target) => Promise<unknown>): Disposable =>
  commands.registerCommand(id, (target: Target) => run(target).catch(showFailure));

/** Registers a command that works on a test. */
export const testCommand = (id: string, run: (test: TextDocument) => Promise<unknown>): Disposable =>
  command(id, async (target) => {
    const test = await activeTest(target);
    if (test) await run(test);
  });
