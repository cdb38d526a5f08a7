import type { ExtensionContext } from 'vscode';
import { followActiveTest } from './active-test.js';
import { registerAuthoring } from './authoring/index.js';
import { stopChildren } from './cli.js';
import { log } from './command.js';
import { registerDesign } from './design/index.js';
import { startLanguageClient } from './language-client.js';
import { registerAnalyses } from './results/analyses.js';

let stopLanguageClient: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  stopLanguageClient = startLanguageClient(context);
  context.subscriptions.push(log, followActiveTest());
  registerAnalyses(context);
  registerAuthoring(context);
  registerDesign(context);
}

export async function deactivate(): Promise<void> {
  stopChildren();
  await stopLanguageClient?.();
}
