// Finds a real VS Code, and gives it a profile of its own with the extension installed.
import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { onPath } from './programs.mjs';

const CODE_SERVER = 'code-server=4.114.0';

const QUIET = {
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  'git.enabled': false,
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'update.mode': 'none',
  'remote.autoForwardPorts': false,
};

/**
 * Gives `{ desktop }`, the executable of desktop VS Code, or where that cannot be downloaded `{ server }`, a conda
 * environment that holds code-server: the same workbench and extension host, in a browser.
 */
export async function findEditor() {
  if (process.env.QMC_CODE_SERVER) return { server: resolve(process.env.QMC_CODE_SERVER) };
  const server = resolve('.vscode-test', CODE_SERVER.replace('=', '-'));
  if (existsSync(join(server, 'share', 'code-server'))) return { server };
  try {
    return { desktop: await downloadAndUnzipVSCode(process.env.QMC_VSCODE_VERSION) };
  } catch (error) {
    const conda = onPath('micromamba', 'mamba', 'conda');
    const reason = `Desktop VS Code could not be downloaded (${error.message ?? error}).`;
    if (!conda) throw new Error(`${reason} Install micromamba, and code-server will be taken from conda-forge.`);
    console.error(`${reason} Installing code-server from conda-forge.`);
    execFileSync(conda, ['create', '-q', '-y', '-p', server, '-c', 'conda-forge', CODE_SERVER], { stdio: 'inherit' });
    return { server };
  }
}

export function writeSettings(profile, settings) {
  const path = join(profile, 'data', 'User', 'settings.json');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ ...QUIET, ...settings }, null, 2));
}

/** The program, arguments and environment that run an editor on a profile. */
export function commandLine({ desktop, server }, profile) {
  const folders = ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
  if (desktop) return { program: desktop, args: folders, env: process.env };
  const config = join(profile, 'code-server.yaml');
  writeFileSync(config, 'auth: password\n');
  return {
    // The bin/code-server wrapper would take whichever Node is first on the PATH.
    program: join(server, 'bin', 'node'),
    args: [join(server, 'share', 'code-server', 'out', 'node', 'entry.js'), ...folders, '--config', config],
    env: { ...process.env, XDG_DATA_HOME: profile, XDG_CONFIG_HOME: profile, EXTENSIONS_GALLERY: '{}' },
  };
}

export function installExtension(editor, profile, vsix) {
  const { program, args, env } = commandLine(editor, profile);
  const cli = editor.desktop ? resolveCliPathFromVSCodeExecutablePath(editor.desktop) : program;
  // On Windows the command is a batch file, which only a shell runs.
  const shell = process.platform === 'win32';
  const words = [cli, ...args, '--install-extension', vsix, '--force'].map((word) => (shell ? `"${word}"` : word));
  execFileSync(words[0], words.slice(1), { env, shell });
}

/** Starts code-server on a free port of this machine. It offers a terminal, so other accounts need its password. */
export async function serve(editor, profile, flags) {
  const { program, args, env } = commandLine(editor, profile);
  const password = randomBytes(8).toString('hex');
  const off = ['telemetry', 'update-check', 'proxy', 'getting-started-override'].map((part) => `--disable-${part}`);
  const child = spawn(program, [...args, '--bind-addr', '127.0.0.1:0', ...off, ...flags], {
    // Given a plain one, code-server runs Argon2 on every request, which adds half a second to each webview.
    env: { ...env, HASHED_PASSWORD: createHash('sha256').update(password).digest('hex') },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(child, 'exit');
  const kill = () => child.exitCode ?? child.signalCode ?? process.kill(-Number(child.pid), 'SIGKILL');
  process.once('exit', kill);
  const origin = await new Promise((listening, fail) => {
    createInterface(child.stdout).on('line', (line) => {
      const address = /listening on (http:\S+?)\/?$/.exec(line);
      if (address) listening(address[1]);
    });
    ended.then(([status]) => fail(new Error(`code-server ended with status ${status}.`)), fail);
  });
  return {
    pid: child.pid,
    origin,
    password,
    address(folder, file) {
      const remote = (path) => `vscode-remote://${new URL(origin).host}${encodeURI(path)}`;
      const payload = JSON.stringify(file ? [['openFile', remote(file)]] : []);
      return `${origin}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`;
    },
    async stop() {
      process.off('exit', kill);
      kill();
      await ended;
    },
  };
}
