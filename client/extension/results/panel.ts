import { Uri, workspace, type Disposable, type WebviewPanel } from 'vscode';
import { analyse } from '../../../server/engine/language/analyse.js';
import type { FromPage, ToPage } from '../../report/host.js';
import { nameOf, reveal, standsForTest } from '../active-test.js';
import { showFailure } from '../command.js';
import { loadPage } from '../webview.js';
import { exportResult, printResult } from './export.js';
import { Freshness, inputsOf } from './freshness.js';
import { headOf, type Head } from './head.js';
import type { Shares } from './shares.js';
import type { StoredResult } from './store.js';
import type { Suggestions } from './suggestions.js';

export interface PanelHost {
  shares: Shares;
  suggestions: Suggestions;
  rerun(panel: ResultPanel): Promise<void>;
}

/** A tab whose page is loading, or is ready for a result. */
export interface OpenPage {
  tab: WebviewPanel;
  ready: boolean;
}

export function openPage(tab: WebviewPanel): OpenPage {
  const page = { tab, ready: false };
  loadPage(tab.webview, 'report');
  // A page with no result says nothing else.
  tab.webview.onDidReceiveMessage(() => (page.ready = true));
  return page;
}

/** A tab with the report of one result. It owns the result, which goes when the tab closes or shows another. */
export class ResultPanel {
  readonly tab: WebviewPanel;
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  #head?: Head;
  #freshness?: Freshness;
  #shares?: Disposable;
  /** Whether the page is there to hear. A hidden page is thrown away, and says when it is back. */
  #listening = false;

  constructor(
    { tab, ready }: OpenPage,
    public result: StoredResult,
    private readonly host: PanelHost,
  ) {
    this.tab = tab;
    standsForTest(tab, () => (this.result.request.command === 'study' ? undefined : this.#source));
    tab.webview.onDidReceiveMessage((message: FromPage) => this.#hear(message).catch(showFailure));
    tab.onDidChangeViewState(() => (this.#listening &&= tab.visible));
    tab.onDidDispose(() => {
      this.#closing.abort();
      this.#release();
    });
    this.#name();
    if (ready && tab.visible) this.#hear({ type: 'ready' }).catch(showFailure);
  }

  get #source(): Uri {
    return Uri.parse(this.result.request.source);
  }

  #name(): void {
    this.tab.title = `${this.result.request.label}: ${nameOf(this.#source)}`;
  }

  #release(): void {
    this.#freshness?.dispose();
    this.#shares?.dispose();
    this.#head = this.#freshness = this.#shares = undefined;
    this.result.discard().catch(showFailure);
  }

  async replace(result: StoredResult): Promise<void> {
    this.#release();
    this.result = result;
    this.#name();
    if (this.#listening) await this.#show();
  }

  #post(message: ToPage): void {
    if (!this.closed.aborted) void this.tab.webview.postMessage(message);
  }

  async #show(): Promise<void> {
    const { result } = this;
    const json = await result.read();
    if (result !== this.result || this.closed.aborted) return;
    this.#post({ type: 'show', json, restore: result.id });
    if (!this.#head) {
      const head = headOf(json);
      this.#head = { ...head, inputs: result.request.inputs ?? head.inputs };
      this.#follow(this.#head);
    }
    await this.#freshness?.check();
  }

  /** Marks the test with what the result says of it, and the result when its inputs change. */
  #follow(head: Head): void {
    const { source } = this.result.request;
    if (head.kind === 'review') this.host.suggestions.show(source, head);
    const known = inputsOf(head.inputs).filter(({ hash }) => hash);
    this.#freshness = new Freshness(known, (changed) => {
      this.#post({ type: 'out-of-date', changed: changed.map(({ path }) => path) });
      if (changed.some(({ text }) => !text)) this.#shares = void this.#shares?.dispose();
      else if ('items' in head) this.#shares ??= this.host.shares.show(source, head.items);
    });
  }

  async #hear(message: FromPage): Promise<void> {
    if (message.type === 'ready') {
      this.#listening = true;
      return this.#show();
    }
    if (!this.#head) return;
    switch (message.type) {
      case 'export':
        return exportResult(this.result, this.#head, message.format);
      case 'print':
        return printResult(this.result, this.#head);
      case 'rerun':
        return this.host.rerun(this);
      case 'apply':
        return this.host.suggestions.apply((await reveal(this.#source)).document, message.suggestions);
      case 'go-to': {
        // The item may have moved since the run.
        const analysis = analyse((await workspace.openTextDocument(this.#source)).getText());
        const item = analysis.names.item.get(message.item);
        await reveal(this.#source, item ? analysis.locate(item.start).line : message.line);
      }
    }
  }
}
