import type { ExtensionContext } from 'vscode';
import { command, testCommand } from '../command.js';
import { exportTest, importTest } from './exchange.js';
import { linkResponses } from './link-responses.js';
import { newTest } from './new-test.js';
import { openSample } from './samples.js';
import { simulateResponses } from './simulate.js';

export function registerAuthoring(context: ExtensionContext): void {
  context.subscriptions.push(
    command('qmc.newTest', newTest),
    command('qmc.openSample', openSample),
    command('qmc.import', importTest),
    testCommand('qmc.export', exportTest),
    testCommand('qmc.linkResponses', linkResponses),
    testCommand('qmc.simulate', simulateResponses),
  );
}
