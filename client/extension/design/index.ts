import {
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type WebviewPanel,
} from 'vscode';
import type { DesignState } from '../../report/design/protocol.js';
import { testCommand } from '../command.js';
import type { DesignPanel } from './panel.js';

const VIEW_TYPE = 'qmc.design';

/** A window has one, which follows the test in the active editor. */
let current: DesignPanel | undefined;

async function adopt(panel: WebviewPanel, test: TextDocument): Promise<void> {
  panel.iconPath = Uri.joinPath(Uri.file(__dirname), '..', 'client', 'extension', 'media', 'file.svg');
  const { DesignPanel } = await import('./panel.js');
  current?.panel.dispose();
  current = new DesignPanel(panel, test);
  panel.onDidDispose(() => (current = undefined));
}

async function showDesign(test: TextDocument): Promise<void> {
  const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  if (!current) return adopt(window.createWebviewPanel(VIEW_TYPE, 'Design', beside), test);
  current.follow(test);
  const { panel } = current;
  const overText = panel.viewColumn === window.activeTextEditor?.viewColumn;
  panel.reveal(overText ? ViewColumn.Beside : undefined, true);
}

async function deserializeWebviewPanel(panel: WebviewPanel, state?: DesignState): Promise<void> {
  try {
    await adopt(panel, await workspace.openTextDocument(Uri.parse(state?.uri ?? '', true)));
  } catch {
    // Its test has gone since the window was last open.
    panel.dispose();
  }
}

export function registerDesign(context: ExtensionContext): void {
  context.subscriptions.push(
    testCommand('qmc.showDesign', showDesign),
    testCommand('qmc.repair', async (test) => (await import('./repair.js')).chooseRepair(test)),
    window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
  );
}
