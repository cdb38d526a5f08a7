import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

/** Starts `qmc lsp --stdio` and talks to it as an editor does. */
export async function startServer(cli, initializationOptions = {}, capabilities = {}) {
  const child = spawn(process.execPath, [cli, 'lsp', '--stdio', `--clientProcessId=${process.pid}`], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const listeners = new Set();
  connection.onNotification((method, params) => listeners.forEach((listener) => listener(method, params)));
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities, initializationOptions });
  await connection.sendNotification('initialized', {});

  function open(uri, text) {
    const document = TextDocument.create(uri, 'qmc', 1, text);
    const textDocument = { uri };
    const latest = {};
    const waiting = new Set();
    listeners.add((method, params) => {
      if (params.uri !== uri) return;
      latest[method] = params;
      waiting.forEach((wake) => wake());
    });
    const until = (method, holds) =>
      new Promise((resolve) => {
        const wake = () => {
          if (latest[method]?.version !== document.version || !holds(latest[method])) return;
          waiting.delete(wake);
          resolve(latest[method]);
        };
        waiting.add(wake);
        wake();
      });
    const change = (contentChanges) => {
      TextDocument.update(document, contentChanges, document.version + 1);
      void connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: document.version },
        contentChanges,
      });
    };
    const rangeOf = (start, end) => ({ start: document.positionAt(start), end: document.positionAt(end) });
    void connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'qmc', version: 1, text },
    });
    return {
      document,
      rangeOf,
      /** The diagnostics of the present version, once they meet the condition. */
      diagnostics: async (holds = () => true) =>
        (await until('textDocument/publishDiagnostics', ({ diagnostics }) => holds(diagnostics))).diagnostics,
      status: (holds = () => true) => until('qmc/status', holds),
      type: (start, end, text) => change([{ range: rangeOf(start, end), text }]),
      set: (text) => change([{ text }]),
      request: (method, params) => connection.sendRequest(`textDocument/${method}`, { textDocument, ...params }),
      close: () => connection.sendNotification('textDocument/didClose', { textDocument }),
    };
  }

  async function stop() {
    await connection.sendRequest('shutdown');
    const exited = once(child, 'exit');
    await connection.sendNotification('exit');
    connection.dispose();
    return (await exited)[0];
  }
  return { open, stop, connection };
}
