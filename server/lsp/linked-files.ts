import { resolve } from 'node:path';
import { printTest } from '../engine/language/print.js';
import { inspectionsFor, standInFor } from '../engine/language/stand-in.js';
import type { Link } from '../engine/qmatrix/link.js';
import type { Inspection } from '../engine/responses/inspection.js';
import { runChild } from '../runner/child.js';
import { mayRead } from '../runner/files.js';
import { linkedPath } from '../runner/responses.js';
import { watchPath } from '../runner/watch.js';
import type { OpenTest } from './open-test.js';

const PAUSE_MS = 300;

const fileOf = ({ path, sheet }: Link): string => JSON.stringify([path, sheet]);

/** Watches the files that one document links, and has a child process read them whenever that could tell something new. */
export class LinkedFiles {
  private known = new Map<string, Inspection>();
  private headers = new Map<string, string[]>();
  /** By path: how to stop watching it. */
  private readonly watched = new Map<string, () => void>();
  /** The stand-in that is read or being read. Forgotten when a file changes. */
  private asked: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private running = new AbortController();

  constructor(
    private readonly test: OpenTest,
    private readonly cli: string,
    private readonly done: () => void,
  ) {}

  get inspections(): (Inspection | undefined)[] {
    return this.test.analysis.test.links.map((link) => this.known.get(JSON.stringify(link)));
  }

  headersOf(link: Link): string[] {
    return this.headers.get(fileOf(link)) ?? [];
  }

  update(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.inspect(), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.running.abort();
    this.watch([]);
  }

  private readonly changed = (): void => {
    this.asked = undefined;
    this.update();
  };

  private watch(paths: string[]): void {
    for (const [path, stop] of this.watched) {
      if (paths.includes(path)) continue;
      stop();
      this.watched.delete(path);
    }
    for (const path of paths) if (!this.watched.has(path)) this.watched.set(path, watchPath(path, this.changed));
  }

  private async inspect(): Promise<void> {
    const { path, analysis, options } = this.test;
    const { links } = analysis.test;
    if (!path) return;
    this.watch(links.map((link) => resolve(linkedPath(path, link))).filter((file) => mayRead(file, options.within)));
    const standIn = links.length ? standInFor(analysis) : undefined;
    const input = standIn && printTest(standIn.test);
    const asked = JSON.stringify([input, links, standIn?.whole]);
    if (asked === this.asked) return;
    this.asked = asked;
    this.running.abort();
    if (!standIn) return this.known.clear();

    const { signal } = (this.running = new AbortController());
    let inspections: Inspection[];
    try {
      // With no folder to trust, no --within would be passed, and the child would read anything.
      if (options.within?.length === 0) throw new Error('No linked file is read until the workspace is trusted.');
      const within = options.within?.flatMap((folder) => ['--within', folder]) ?? [];
      const output = await runChild(this.cli, ['link', path, '--stdin', '--json', ...within], { input, signal });
      inspections = inspectionsFor(standIn, JSON.parse(output.toString()) as Inspection[]);
    } catch (error) {
      const problems = [{ kind: 'unreadable' as const, message: (error as Error).message }];
      inspections = links.map((link) => ({ link, headers: [], problems, choices: [] }));
    }
    if (signal.aborted) return;
    this.known = new Map(links.map((link, at) => [JSON.stringify(link), inspections[at]]));
    this.headers = new Map(links.map((link, at) => [fileOf(link), inspections[at].headers]));
    this.done();
  }
}
