import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { printTest } from '../engine/language/print.js';
import { inspectionsFor, standInFor } from '../engine/language/stand-in.js';
import type { Link } from '../engine/qmatrix/link.js';
import type { Inspection } from '../engine/responses/inspection.js';
import { runChild } from '../runner/child.js';
import { mayRead } from '../runner/files.js';
import { linkedPath } from '../runner/responses.js';
import type { OpenTest } from './open-test.js';

const PAUSE_MS = 300;
// Polling is the one way that sees a file in a folder yet to be made, on a network drive, or replaced by a spreadsheet.
const POLL_MS = 500;

const fileOf = ({ path, sheet }: Link): string => JSON.stringify([path, sheet]);

/** Watches the files that one document links, and has a child process read them whenever that could tell something new. */
export class LinkedFiles {
  private known = new Map<string, Inspection>();
  private headers = new Map<string, string[]>();
  private watched = new Set<string>();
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

  private readonly changed = (now: Stats, before: Stats): void => {
    // An absent file is reported once when watching begins.
    if (!now.ctimeMs && !before.ctimeMs) return;
    this.asked = undefined;
    this.update();
  };

  private watch(paths: string[]): void {
    const wanted = new Set(paths);
    for (const path of this.watched) if (!wanted.has(path)) unwatchFile(path, this.changed);
    for (const path of wanted) if (!this.watched.has(path)) watchFile(path, { interval: POLL_MS }, this.changed);
    this.watched = wanted;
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
