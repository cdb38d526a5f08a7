import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileError } from '../../../server/runner/files.js';
import { PAGE_BYTES, pageData } from '../../report/host.js';
import type { Request } from './request.js';

/** Written last, so it also says that the result is whole. */
const REQUEST = 'request.json';

/** The files of a result in the extension's storage. They hold students' data, so they stay only while it is shown. */
export class ResultFiles {
  readonly path: string;
  readonly draws: string;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(readonly folder: string) {
    this.path = join(folder, 'result.json');
    this.draws = join(folder, 'draws.csv');
  }

  get id(): string {
    return basename(this.folder);
  }

  /** Its JSON, with as many students as a page takes. */
  async read(): Promise<Uint8Array> {
    return pageData(await this.hold(buffer(createReadStream(this.path, { end: PAGE_BYTES, highWaterMark: 2 ** 20 }))));
  }

  /** Keeps the files until the work on them has ended, even if the panel closes. */
  hold<Value>(work: Promise<Value>): Promise<Value> {
    this.#reading = Promise.allSettled([this.#reading, work]).then(() => {});
    return work;
  }

  async discard(): Promise<void> {
    await this.#reading;
    await rm(this.folder, { recursive: true, force: true });
  }
}

export type StoredResult = ResultFiles & { request: Request };

export class ResultStore {
  readonly #unfinished = new Set<string>();

  constructor(readonly root: string) {}

  /** The extension host is ending, and will not wait for its runs to tidy up. */
  dispose(): void {
    for (const folder of this.#unfinished) rmSync(folder, { recursive: true, force: true });
  }

  /** Has `write` make a result, and say what it answers. One that fails leaves nothing behind. */
  async create(write: (files: ResultFiles) => Promise<Request>): Promise<StoredResult> {
    const files = new ResultFiles(join(this.root, randomUUID()));
    this.#unfinished.add(files.folder);
    try {
      await mkdir(files.folder, { recursive: true, mode: 0o700 });
      const request = await write(files);
      await writeFile(join(files.folder, REQUEST), JSON.stringify(request));
      return Object.assign(files, { request });
    } catch (error) {
      await files.discard();
      throw fileError(error, this.root);
    } finally {
      this.#unfinished.delete(files.folder);
    }
  }

  async find(id: string): Promise<StoredResult | undefined> {
    const folder = join(this.root, basename(id));
    if (!existsSync(join(folder, REQUEST))) return undefined;
    await utimes(folder, new Date(), new Date());
    const request = JSON.parse(await readFile(join(folder, REQUEST), 'utf8')) as Request;
    return Object.assign(new ResultFiles(folder), { request });
  }

  /** Removes what was last used before a time: results whose window ended before it could discard them. */
  async sweep(before: number): Promise<void> {
    for (const name of existsSync(this.root) ? await readdir(this.root) : []) {
      const path = join(this.root, name);
      if ((await stat(path)).mtimeMs < before) await rm(path, { recursive: true, force: true });
    }
  }
}
