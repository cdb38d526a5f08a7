import { join } from 'node:path';
import {
  Disposable,
  TabInputWebview,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type WebviewPanel,
} from 'vscode';
import type { PanelState } from '../../report/host.js';
import { nameOf } from '../active-test.js';
import { plainText, runOnTest, seedArguments, withProgress } from '../cli.js';
import { log } from '../command.js';
import { readyTest, showRunFailure, soundTest } from './readiness.js';
import { openPage, ResultPanel, type OpenPage, type PanelHost } from './panel.js';
import { keyOf, type Request } from './request.js';
import { Shares } from './shares.js';
import { ResultStore, type ResultFiles, type StoredResult } from './store.js';
import { Suggestions } from './suggestions.js';

const VIEW_TYPE = 'qmc.result';
const [MINUTE, MONTH] = [60_000, 30 * 24 * 3_600_000];

function argumentsOf({ command, args }: Request, source: TextDocument, result: ResultFiles): string[] {
  const threads = workspace.getConfiguration('qmc').get<number>('threads');
  const estimates = command === 'fit' && !args.includes('--calibration');
  const seeded = (estimates || command === 'compare') && !args.includes('--seed');
  return [
    ...args,
    ...(threads ? ['--threads', `${threads}`] : []),
    ...(seeded ? seedArguments(source) : []),
    ...(estimates && args.includes('mcmc') ? ['--draws', result.draws] : []),
    '--out',
    result.path,
  ];
}

/** Runs analyses, and keeps their panels. */
export class Results implements PanelHost {
  readonly shares = new Shares();
  readonly suggestions = new Suggestions();
  readonly store: ResultStore;
  readonly #panels = new Set<ResultPanel>();
  readonly #running = new Map<string, { text: string; stop: AbortController }>();

  constructor(private readonly context: ExtensionContext) {
    this.store = new ResultStore(join((context.storageUri ?? context.globalStorageUri).fsPath, 'results'));
    const started = Date.now();
    const sweeping = setTimeout(() => this.#sweep(started).catch((error: Error) => log.error(error)), MINUTE);
    context.subscriptions.push(
      this.store,
      this.shares.register(),
      this.suggestions.register(),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (tab, state?: PanelState) => this.#restore(tab, state?.restore),
      }),
      new Disposable(() => clearTimeout(sweeping)),
    );
  }

  /** A tab that has not been looked at does not say which result it has, and windows with no folder share a store. */
  #sweep(started: number): Promise<void> {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    const waiting = tabs.some(({ input }) => input instanceof TabInputWebview && input.viewType.endsWith(VIEW_TYPE));
    return this.store.sweep(waiting || !this.context.storageUri ? started - MONTH : started);
  }

  async #restore(tab: WebviewPanel, id: unknown): Promise<void> {
    const result = typeof id === 'string' ? await this.store.find(id) : undefined;
    if (result) return this.#adopt(openPage(tab), result);
    void window.showInformationMessage('The result that was shown in this tab is no longer kept. Run it again.');
    tab.dispose();
  }

  #adopt(page: OpenPage, result: StoredResult): void {
    const { tab } = page;
    tab.iconPath = Uri.joinPath(this.context.extensionUri, 'client', 'extension', 'media', 'file.svg');
    const panel = new ResultPanel(page, result, this);
    this.#panels.add(panel);
    tab.onDidDispose(() => this.#panels.delete(panel));
  }

  #answering(request: Request): ResultPanel | undefined {
    return [...this.#panels].find((panel) => keyOf(panel.result.request) === keyOf(request));
  }

  #open(): OpenPage {
    const text = window.activeTextEditor?.viewColumn;
    const withOthers = [...this.#panels]
      .map(({ tab }) => tab.viewColumn)
      .findLast((column) => column && column !== text);
    const viewColumn = withOthers ?? (text ? ViewColumn.Beside : ViewColumn.Active);
    // The focus stays where it is: the writer may have gone on typing during the run.
    return openPage(
      window.createWebviewPanel(VIEW_TYPE, 'QMC', { viewColumn, preserveFocus: true }, { enableFindWidget: true }),
    );
  }

  /** Shows a result beside the text, in place of an earlier answer to the same request. */
  async show(result: StoredResult): Promise<void> {
    const earlier = this.#answering(result.request);
    if (!earlier) return this.#adopt(this.#open(), result);
    earlier.tab.reveal(undefined, true);
    return earlier.replace(result);
  }

  /** Different requests run side by side. A repeated one joins the run under way or, if the text is new, replaces it. */
  async run(source: TextDocument, what: Omit<Request, 'source'>, abandoned?: AbortSignal): Promise<void> {
    const request = { ...what, source: source.uri.toString(), inputs: undefined };
    const key = keyOf(request);
    const mine = { text: source.getText(), stop: new AbortController() };
    const earlier = this.#running.get(key);
    if (earlier?.text === mine.text) return;
    earlier?.stop.abort();
    this.#running.set(key, mine);
    let notices = 0;
    // A page takes longer to start than mc-npc takes to run, so the two start together.
    const quick = request.command === 'fit' && request.args.includes('mc-npc') && !this.#answering(request);
    let waiting = quick ? this.#open() : undefined;
    const closing = waiting?.tab.onDidDispose(() => {
      waiting = undefined;
      mine.stop.abort();
    });
    try {
      const result = await withProgress(`${request.label}: ${nameOf(source.uri)}`, ({ signal, progress }) =>
        this.store.create(async (into) => {
          await runOnTest(request.command, source, argumentsOf(request, source, into), {
            input: mine.text,
            signal: AbortSignal.any([signal, mine.stop.signal, ...(abandoned ? [abandoned] : [])]),
            progress,
            notice(text) {
              log.info(text);
              // A study says first how large it is, so that one can still cancel.
              if (request.command === 'study' && !notices++) void window.showInformationMessage(plainText(text));
            },
          });
          return request;
        }),
      );
      closing?.dispose();
      if (waiting) this.#adopt(waiting, result);
      else await this.show(result);
    } catch (error) {
      waiting?.tab.dispose();
      showRunFailure(source, error);
    } finally {
      if (this.#running.get(key) === mine) this.#running.delete(key);
    }
  }

  async rerun({ result: { request }, closed }: ResultPanel): Promise<void> {
    const source = await workspace.openTextDocument(Uri.parse(request.source));
    const check = request.args.includes('--responses') ? soundTest : readyTest;
    if (request.command === 'study' || (await check(source))) await this.run(source, request, closed);
  }
}
