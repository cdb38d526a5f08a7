import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { packageExtension } from '../../../.setup/package.mjs';
import { commandLine, findEditor, installExtension, serve, writeSettings } from '../../../.setup/vscode.mjs';
import { startChromium } from './chromium.mjs';
import { PATIENCE, Workbench } from './workbench.mjs';

/** Dialogs that the page draws can be driven, and text that is typed stays as typed. */
const DRIVABLE = {
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'files.autoSave': 'off',
  'workbench.editor.enablePreview': false,
  'workbench.reduceMotion': 'on',
  'workbench.tips.enabled': false,
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'security.workspace.trust.startupPrompt': 'never',
};

async function inBrowser(editor, profile, folder, flags, viewport) {
  const [server, browser] = await Promise.all([serve(editor, profile, flags), startChromium()]);
  const page = await browser.newPage({ viewport });
  await page.request.post(`${server.origin}/login`, { form: { password: server.password }, maxRedirects: 0 });
  await page.goto(server.address(folder), { timeout: PATIENCE });
  return { page, pid: server.pid, stop: () => browser.close().then(() => server.stop()) };
}

async function onDesktop(editor, profile, folder, flags, viewport) {
  const { program, args } = commandLine(editor, profile);
  const app = await _electron.launch({
    executablePath: program,
    args: [...args, '--no-sandbox', '--skip-welcome', '--skip-release-notes', ...flags, folder],
  });
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  return { page, pid: app.process().pid, stop: () => app.close() };
}

/** Packages the build, installs it in a real VS Code, and opens an empty folder whose name has a space and an accent. */
export async function startEditor({ trusted = true, settings, viewport = { width: 1440, height: 900 } } = {}) {
  const profile = realpathSync(mkdtempSync(join(tmpdir(), 'qmc-editor-')));
  const folder = join(profile, 'my tésts');
  mkdirSync(folder);
  writeSettings(profile, { ...DRIVABLE, ...settings });

  const editor = await findEditor();
  const vsix = packageExtension({ dist: process.env.QMC_DIST, folder: profile });
  installExtension(editor, profile, vsix);
  const flags = trusted ? ['--disable-workspace-trust'] : [];
  const { page, pid, stop } = await (editor.desktop ? onDesktop : inBrowser)(editor, profile, folder, flags, viewport);
  const close = () => stop().then(() => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  const workbench = new Workbench({ page, pid, profile, folder, vsix, close });
  await workbench.ready();
  return workbench;
}
