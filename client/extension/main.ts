import type { ExtensionContext } from 'vscode';
import { followActiveTest } from './active-test.js';
import { registerAuthoring } from './authoring/index.js';
import { stopChildren } from './cli.js';
import { log } from './command.js';
import { registerDesign } from './design/index.js';
import { registerAnalyses } from './results/analyses.js';

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(log, followActiveTest());
  registerAnalyses(context);
  registerAuthoring(context);
  registerDesign(context);
}

export function deactivate(): void {
  stopChildren();
}
