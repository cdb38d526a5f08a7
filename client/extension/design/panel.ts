import { setImmediate as pause } from 'node:timers/promises';
import {
  DiagnosticSeverity,
  languages,
  window,
  workspace,
  type Disposable,
  type TextDocument,
  type WebviewPanel,
} from 'vscode';
import { coverageOf } from '../../../server/engine/design/coverage.js';
import type { Forecast } from '../../../server/engine/design/forecast.js';
import type { Repair } from '../../../server/engine/design/repair.js';
import { workableTest } from '../../../server/engine/design/workable.js';
import { completenessSteps } from '../../../server/engine/qmatrix/completeness.js';
import { codingOf } from '../../../server/engine/qmatrix/levels.js';
import { analysedItems } from '../../../server/engine/qmatrix/test.js';
import { DEFAULT_HIT_RATE } from '../../../server/engine/simulation/hit-rate.js';
import { embedImages } from '../../../server/runner/images.js';
import type { FromDesign, Mark, Place, Shown, ToDesign } from '../../report/design/protocol.js';
import { nameOf, reveal, standsForTest } from '../active-test.js';
import { boundsOf, pathOf } from '../cli.js';
import { showFailure } from '../command.js';
import { loadPage } from '../webview.js';
import { Background, textOf } from './background.js';
import { addItem, analysisOf, editGrid, goTo, stepHistory } from './edits.js';
import { GridModel } from './grid.js';
import { inputOf, repairTest } from './repair.js';

/** Milliseconds without an edit before anything but the grid is worked out. */
const QUIET = 300;

/** "Show Design". The grid follows every edit at once; the rest waits for a pause, and yields to the next edit. */
export class DesignPanel {
  private hitRate = DEFAULT_HIT_RATE;
  /** What the page has, each part as JSON. Undefined while there is no page to tell. */
  private page?: { parts: Partial<Record<keyof Shown, string>>; grid: GridModel };
  private soon?: NodeJS.Immediate;
  private later?: NodeJS.Timeout;
  /** The page's requests are served in turn, each on the text that the last one left. */
  private queue = Promise.resolve();
  private readonly forecast: Background<Forecast> = new Background(() =>
    this.post({ forecast: this.forecast.outcome }),
  );
  private readonly repair: Background<Repair> = new Background(() => this.post({ repair: this.repair.outcome }));

  constructor(
    readonly panel: WebviewPanel,
    private test: TextDocument,
  ) {
    const isOurs = ({ uri }: Pick<TextDocument, 'uri'>): boolean => uri.toString() === this.test.uri.toString();
    const listeners: Disposable[] = [
      panel.webview.onDidReceiveMessage((message: FromDesign) => {
        this.queue = this.queue.then(() => this.serve(message)).catch(showFailure);
      }),
      panel.onDidChangeViewState(() => panel.visible || this.rest()),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (isOurs(document) && contentChanges.length) this.follow(document);
      }),
      window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.languageId === 'qmc') this.follow(editor.document);
      }),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (this.page && !this.soon && isOurs(textEditor.document)) this.post({ cursor: this.cursor() });
      }),
      languages.onDidChangeDiagnostics(({ uris }) => {
        if (this.page && !this.soon && uris.some((uri) => isOurs({ uri }))) this.post({ marks: this.marks() });
      }),
    ];
    panel.onDidDispose(() => {
      this.rest();
      for (const listener of listeners) listener.dispose();
    });
    standsForTest(panel, () => this.test.uri);
    loadPage(panel.webview, 'design');
    this.follow(test);
  }

  follow(test: TextDocument): void {
    if (test.uri.toString() !== this.test.uri.toString()) {
      if (this.page) this.page.grid = new GridModel();
      this.forecast.clear();
      this.repair.clear();
      this.post({ coverage: null, marks: [] });
    }
    this.test = test;
    const title = `Design: ${nameOf(test.uri)}`;
    if (this.panel.title !== title) this.panel.title = title;
    if (!this.page) return;
    this.soon ??= setImmediate(() => this.showEdit());
    this.judgeAfter(QUIET);
  }

  /** A hidden page is thrown away, and says `ready` when it is back. */
  private rest(): void {
    this.page = undefined;
    clearTimeout(this.later);
    this.later = undefined;
    this.forecast.stop();
    this.repair.stop();
  }

  private post(parts: Partial<Shown>, splice?: ToDesign['splice']): void {
    const { page } = this;
    if (!page) return;
    const changed = Object.entries(parts).filter(([name, part]) => {
      const known = page.parts[name as keyof Shown];
      return known !== (page.parts[name as keyof Shown] = JSON.stringify(part));
    });
    if (changed.length || splice) void this.panel.webview.postMessage({ ...Object.fromEntries(changed), splice });
  }

  private showEdit(): void {
    this.soon = undefined;
    const splice = this.page?.grid.revise(this.test.getText());
    if (splice) this.post({ cursor: this.cursor() }, splice);
    else this.showGrid();
  }

  private showGrid(others: Partial<Shown> = {}): void {
    const { page, test: document } = this;
    if (!page) return;
    const analysis = analysisOf(document);
    const { title = nameOf(document.uri), text, attributes } = analysis.test;
    const [fault] = analysis.faults.toSorted((a, b) => a.start - b.start);
    const error = fault && { line: analysis.locate(fault.start).line, message: fault.message };
    const splice = page.grid.read(analysis);
    const parts = { uri: document.uri.toString(), heading: { title, text, attributes, error }, cursor: this.cursor() };
    this.post({ ...others, ...parts }, splice);
  }

  private judgeAfter(milliseconds: number): void {
    clearTimeout(this.later);
    const timer = (this.later = setTimeout(
      () => void this.judge(() => this.later === timer).catch(showFailure),
      milliseconds,
    ));
  }

  /** Works in slices, and gives up as soon as it is not `wanted`. */
  private async judge(wanted: () => boolean): Promise<void> {
    const yields = async (): Promise<boolean> => (await pause(), !wanted());
    this.showGrid();
    if (await yields()) return;
    const analysis = analysisOf(this.test);
    const path = pathOf(this.test);
    const { images, warnings } = embedImages(analysis.test, path, boundsOf(path));
    const { test, leftOut } = workableTest(analysis);
    this.post({ images, imageWarnings: warnings, leftOut, marks: this.marks() });
    if (await yields()) return;
    const codings = analysedItems(test).map(codingOf);
    const steps = completenessSteps(codings, test.attributes);
    let step = steps.next();
    for (; !step.done; step = steps.next()) if (await yields()) return;
    if (await yields()) return;
    this.post({ coverage: coverageOf(codings, test.attributes, step.value) });
    if (await yields()) return;
    const text = textOf(test);
    if (step.value.complete) this.repair.clear();
    else this.repair.run(['repair'], text);
    // One thread leaves the others to the editor.
    this.forecast.run(['forecast', '--hit-rate', `${this.hitRate}`, '--threads', '1'], text);
  }

  private placeOf(line: number): Place | null {
    const { test } = this;
    const { start, end } = test.lineAt(Math.min(line, test.lineCount - 1)).range;
    return this.page?.grid.placeAt(test.offsetAt(start), test.offsetAt(end)) ?? null;
  }

  private cursor(): Place | null {
    const editors = [window.activeTextEditor, ...window.visibleTextEditors];
    const editor = editors.find((one) => one?.document === this.test);
    return editor ? this.placeOf(editor.selection.active.line) : null;
  }

  private marks(): Mark[] {
    return languages.getDiagnostics(this.test.uri).flatMap(({ severity, range, message }) => {
      const place = severity <= DiagnosticSeverity.Warning ? this.placeOf(range.start.line) : null;
      return place ? [{ ...place, message }] : [];
    });
  }

  private async serve(message: FromDesign): Promise<void> {
    // The editor lets go of a file some time after its last tab closes.
    if (this.test.isClosed) this.test = await workspace.openTextDocument(this.test.uri);
    const { test, forecast, repair } = this;
    switch (message.type) {
      case 'ready': {
        this.page = { parts: {}, grid: new GridModel() };
        this.hitRate = message.hitRate ?? this.hitRate;
        const awaited = { images: {}, imageWarnings: [], leftOut: [], marks: [], coverage: null };
        this.showGrid({ ...awaited, hitRate: this.hitRate, forecast: forecast.outcome, repair: repair.outcome });
        return this.judgeAfter(0);
      }
      case 'hit-rate':
        this.post({ hitRate: (this.hitRate = message.hitRate) });
        return this.judgeAfter(QUIET);
      case 'toggle':
      case 'key':
        return editGrid(test, message);
      case 'go-to':
        return goTo(test, message);
      case 'go-to-line':
        await reveal(test.uri, message.line);
        return;
      case 'undo':
      case 'redo':
        await stepHistory(test, message.type);
        return this.panel.reveal();
      case 'repair':
        return repairTest(test);
      case 'add-item': {
        // The button outlives an edit by a moment, as in a double click. Its advice was for the text before.
        const next = forecast.valueFor(inputOf(test))?.next[message.next];
        if (next) await addItem(test, next);
      }
    }
  }
}
