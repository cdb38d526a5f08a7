import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Disposable, Uri, workspace, type TextDocument } from 'vscode';
import type { Source } from '../../../server/engine/analysis/result.js';
import { hashOfText, readTestText } from '../../../server/runner/test-file.js';
import { watchPath } from '../../../server/runner/watch.js';
import { pathOf } from '../cli.js';

const PAUSE = 200;

/** An input that is read as text, from the editor if it is open there; any other is read from the disk. */
export type Input = Source & { text: boolean };

export const inputsOf = ({
  test,
  responses,
  calibration,
}: {
  test: Source;
  responses: Source[];
  calibration?: Source;
}): Input[] =>
  [test, ...responses, ...(calibration ? [calibration] : [])].map((source) => ({
    ...source,
    text: source === test || extname(source.path) === '.qmc',
  }));

/** Follows the inputs of a result, and tells which of them no longer are what the run read. */
export class Freshness implements Disposable {
  readonly #subscriptions: Disposable[];
  /** A large file is hashed again only when its size or time has changed. Checks that overlap share one read. */
  readonly #hashes = new Map<string, { stamp: string; hash: Promise<string> }>();
  #timer?: NodeJS.Timeout;
  #checks = 0;

  constructor(
    private readonly inputs: Input[],
    private readonly tell: (changed: Input[]) => void,
  ) {
    const paths = new Set(inputs.map(({ path }) => Uri.file(path).fsPath));
    const touched = (): void => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.check(), PAUSE);
    };
    const edited = (document: TextDocument): void => {
      if (paths.has(pathOf(document))) touched();
    };
    this.#subscriptions = [
      ...[...paths].map((path) => new Disposable(watchPath(path, touched))),
      workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      workspace.onDidCloseTextDocument(edited),
    ];
    // Polling misses a change made just before its first look, so one check follows that.
    touched();
  }

  async #hashOf({ path, text }: Input): Promise<string> {
    if (text) {
      const open = workspace.textDocuments.find(
        (document) =>
          (document.isUntitled || document.uri.scheme === 'file') && pathOf(document) === Uri.file(path).fsPath,
      );
      return hashOfText(open?.getText() ?? readTestText(path));
    }
    const file = await stat(path);
    if (!file.isFile()) throw new Error(`${basename(path)} is not a file.`);
    const stamp = `${file.size} ${file.ctimeMs}`;
    const known = this.#hashes.get(path);
    if (known?.stamp === stamp) return known.hash;
    const digest = createHash('sha256');
    const hash = pipeline(createReadStream(path), digest).then(() => digest.digest('hex'));
    this.#hashes.set(path, { stamp, hash });
    // A read that failed may work next time.
    hash.catch(() => this.#hashes.delete(path));
    return hash;
  }

  async check(): Promise<void> {
    const turn = ++this.#checks;
    // A file that can no longer be read has changed too.
    const hashes = await Promise.all(this.inputs.map((input) => this.#hashOf(input).catch(() => null)));
    if (turn === this.#checks) this.tell(this.inputs.filter(({ hash }, i) => hash !== hashes[i]));
  }

  dispose(): void {
    this.#checks++;
    clearTimeout(this.#timer);
    for (const subscription of this.#subscriptions) subscription.dispose();
  }
}
