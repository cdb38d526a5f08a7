import { InputError } from '../../../server/engine/errors.js';
import { printTest } from '../../../server/engine/language/print.js';
import type { Test } from '../../../server/engine/qmatrix/test.js';
import type { Outcome } from '../../report/design/protocol.js';
import { runCli } from '../cli.js';

export const textOf = (test: Test): string => printTest(test, { notation: 'bits' });

/** Runs `qmc COMMAND` on a text that is no file's, and gives its JSON. */
export async function runOnText<Value>(args: string[], input: string, signal: AbortSignal): Promise<Value> {
  try {
    return JSON.parse(await runCli([...args, 'test.qmc', '--stdin', '--json'], { input, signal })) as Value;
  } catch (error) {
    // Places in that text would mean nothing to the writer.
    throw error instanceof InputError ? new InputError(error.problems.map(({ message }) => ({ message }))) : error;
  }
}

/** A command of the CLI that is run again when its input changes. A new run kills the one before it. */
export class Background<Value> {
  outcome: Outcome<Value> = { state: 'running' };
  private request?: string;
  private running?: AbortController;

  constructor(private readonly changed: () => void) {}

  run(args: string[], input: string): void {
    const request = [...args, input].join('\n');
    if (request === this.request) return;
    this.stop();
    this.request = request;
    const { signal } = (this.running = new AbortController());
    this.settle({ state: 'running', value: this.outcome.value });
    void runOnText<Value>(args, input, signal)
      .then(
        (value): Outcome<Value> => ({ state: 'done', value }),
        (error: Error): Outcome<Value> => ({ state: 'failed', failure: error.message }),
      )
      .then((outcome) => {
        if (signal.aborted) return;
        this.running = undefined;
        this.settle(outcome);
      });
  }

  /** What the command gave for this very input, if it has ended. */
  valueFor(input: string): Value | undefined {
    return this.outcome.state === 'done' && this.request?.endsWith(`\n${input}`) ? this.outcome.value : undefined;
  }

  /** Kills the run, if there is one. What has been computed stays. */
  stop(): void {
    if (this.running) this.request = undefined;
    this.running?.abort();
    this.running = undefined;
  }

  clear(): void {
    this.stop();
    this.request = undefined;
    this.settle({ state: 'running' });
  }

  private settle(outcome: Outcome<Value>): void {
    this.outcome = outcome;
    this.changed();
  }
}
