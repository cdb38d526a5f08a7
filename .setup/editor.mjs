// Opens a copy of the samples in a real VS Code that has the extension, and a profile apart from the user's own.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { packageExtension } from './package.mjs';
import { commandLine, findEditor, installExtension, serve, writeSettings } from './vscode.mjs';

// Changes to the copy are kept from one session to the next.
const samples = resolve('out', 'samples');
cpSync('samples', samples, { recursive: true, force: false });
const first = join(samples, 'fractions.qmc');

const profile = mkdtempSync(join(tmpdir(), 'qmc-editor-'));
const editor = await findEditor();
writeSettings(profile, {});
installExtension(editor, profile, packageExtension({ folder: profile }));

const flags = ['--disable-workspace-trust'];
if (editor.desktop) {
  const { program, args } = commandLine(editor, profile);
  spawnSync(program, [...args, ...flags, samples, first]);
} else {
  const server = await serve(editor, profile, flags);
  console.log(`\nOpen this address in a browser, and give the password ${server.password}. Ctrl+C ends it.`);
  console.log(server.address(samples, first));
  await new Promise((end) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, end)));
  await server.stop();
}
rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
