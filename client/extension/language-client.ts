import { commands, Uri, workspace, type Diagnostic, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { STATUS, type InitializationOptions, type Status } from '../../server/lsp/protocol.js';
import { CLI, readableFolders } from './cli.js';
import { log, showFailure } from './command.js';
import { StatusBar } from './status.js';

const EXPLAIN = 'qmc.explain';

/** A link to the reference would open its source, so it goes through a command that shows the heading in a preview. */
function previewed(diagnostic: Diagnostic): Diagnostic {
  const { code } = diagnostic;
  if (typeof code === 'object')
    code.target = Uri.from({ scheme: 'command', path: EXPLAIN, query: JSON.stringify([code.target.fragment]) });
  return diagnostic;
}

/** Starts the language server, and gives the function that stops it. */
export function startLanguageClient({ extension, extensionUri, subscriptions }: ExtensionContext): () => Promise<void> {
  const reference = Uri.joinPath(extensionUri, 'docs', 'diagnostics.md');
  const { contributes } = extension.packageJSON as { contributes: { commands: { command: string }[] } };
  const client = new LanguageClient(
    'qmc',
    'QMC',
    { module: CLI, args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: ['file', 'untitled'].map((scheme) => ({ language: 'qmc', scheme })),
      outputChannel: log,
      initializationOptions: (): InitializationOptions => ({
        within: readableFolders(),
        docs: reference.toString(),
        commands: contributes.commands.map(({ command }) => command),
      }),
      middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(previewed)) },
    },
  );
  const bar = new StatusBar();
  // The server learns what it may read only when it starts.
  const restart = (): Promise<void> => client.restart().catch(showFailure);
  subscriptions.push(
    bar,
    client.onNotification(STATUS, (status: Status) => bar.update(status)),
    commands.registerCommand(EXPLAIN, (fragment: string) =>
      commands.executeCommand('markdown.showPreviewToSide', reference.with({ fragment })),
    ),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeWorkspaceFolders(() => workspace.isTrusted || restart()),
  );
  client.start().catch((error: Error) => log.error(error));
  return async () => (client.isRunning() ? client.stop() : undefined);
}
