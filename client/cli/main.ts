#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError, UsageError } from '../../server/engine/errors.js';
import { VERSION } from '../../server/engine/version.js';
import { complain } from './door.js';

/** Each module declares its arguments and action. Only the one that is called is loaded, so start-up stays short. */
const COMMANDS: Record<string, [string, () => Promise<{ define(command: Command): void }>]> = {
  check: ['Show what is wrong with tests', () => import('./commands/check.js')],
  format: ['Align the options of tests', () => import('./commands/format.js')],
  fit: ['Tell which attributes each student has', () => import('./commands/fit.js')],
  report: ['Turn a saved result into a report or a table', () => import('./commands/report.js')],
  compare: ['Rank models on the same responses', () => import('./commands/compare.js')],
  review: ['Check the coding and the keys against responses', () => import('./commands/review.js')],
  forecast: ['Tell how well a test will classify, before anybody sits it', () => import('./commands/forecast.js')],
  repair: ['Find the fewest changes that make a test complete', () => import('./commands/repair.js')],
  link: ['Show how a response file would be read', () => import('./commands/link.js')],
  simulate: ['Simulate responses to a test', () => import('./commands/simulate.js')],
  study: ['Run a simulation study', () => import('./commands/study.js')],
  import: ['Make a test from a Q-matrix or a question bank', () => import('./commands/import.js')],
  export: ['Write a test or its responses in another format', () => import('./commands/export.js')],
  lsp: ['Start the language server', () => import('./commands/lsp.js')],
};

const program = new Command('qmc')
  .description('Diagnostic multiple-choice tests: check the design, classify the students.')
  .version(VERSION)
  .exitOverride()
  .configureOutput({ outputError: (text) => complain([{ message: text.trim().replace(/^error: /, '') }]) });

try {
  for (const [name, [description, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (process.argv.slice(2, 4).includes(name)) (await load()).define(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else {
    const expected = error instanceof UsageError ? '' : 'QMC failed: ';
    complain(error instanceof InputError ? error.problems : [{ message: expected + (error as Error).message }]);
    if (process.env.QMC_DEBUG) console.error(error);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
