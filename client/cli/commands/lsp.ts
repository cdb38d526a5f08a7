import { fileURLToPath } from 'node:url';
import { Option, type Command } from 'commander';
import { UsageError } from '../../../server/engine/errors.js';
import { serve } from '../../../server/lsp/server.js';

export function define(command: Command): void {
  command
    .option('--stdio', 'talk to the editor over standard input and output')
    .addOption(new Option('--node-ipc', "talk to the editor over Node's channel to the parent").conflicts('stdio'))
    .option('--clientProcessId <pid>', 'end when this process does')
    .action(({ stdio, nodeIpc }: { stdio?: boolean; nodeIpc?: boolean }) => {
      if (!stdio && !nodeIpc) throw new UsageError('The language server is started by an editor, as: qmc lsp --stdio');
      const docs = new URL('../docs/diagnostics.md', import.meta.url).href;
      serve(fileURLToPath(new URL('cli.mjs', import.meta.url)), { docs });
    });
}
