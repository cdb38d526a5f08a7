import { Disposable, StatusBarAlignment, window, workspace } from 'vscode';
import { counted, figure } from '../../server/engine/wording.js';
import type { Status } from '../../server/lsp/protocol.js';

function wordsFor({ errors, profiles, distinct }: Status): { text: string; tooltip: string } | undefined {
  const faults = counted(errors, 'error');
  if (profiles === undefined || distinct === undefined)
    return errors ? { text: `$(error) ${faults}`, tooltip: `This test has ${faults}.` } : undefined;
  const share = `${figure(distinct)} of ${counted(profiles, 'profile')}`;
  const meaning =
    distinct === profiles
      ? 'This test can tell every combination of skills from every other.'
      : `This test can tell apart only ${share}: some students with different skills will look alike.`;
  return {
    text: `$(${errors ? 'error' : distinct === profiles ? 'check' : 'warning'}) ${share}`,
    tooltip: `${meaning}${errors ? ` It has ${faults}, and items in error are not counted.` : ''} Click for its design.`,
  };
}

/** Says how many profiles the test in the active editor tells apart. */
export class StatusBar implements Disposable {
  readonly #item = window.createStatusBarItem('qmc.completeness', StatusBarAlignment.Right, 200);
  readonly #known = new Map<string, Status>();
  #waiting?: NodeJS.Timeout;
  readonly #subscriptions = Disposable.from(
    this.#item,
    window.onDidChangeActiveTextEditor(() => this.#draw()),
    workspace.onDidCloseTextDocument(({ uri }) => this.#known.delete(uri.toString()) && this.#draw()),
  );

  constructor() {
    this.#item.name = 'QMC Completeness';
    this.#item.command = 'qmc.showDesign';
  }

  update(status: Status): void {
    this.#known.set(status.uri, status);
    clearTimeout(this.#waiting);
    // The figures usually follow at once, so the old ones stay a moment and the item does not flicker at each key.
    if (status.profiles === undefined) this.#waiting = setTimeout(() => this.#draw(), 1000);
    else this.#draw();
  }

  #draw(): void {
    const status = this.#known.get(window.activeTextEditor?.document.uri.toString() ?? '');
    const words = status && wordsFor(status);
    if (!words) return this.#item.hide();
    Object.assign(this.#item, words).show();
  }

  dispose(): void {
    clearTimeout(this.#waiting);
    this.#subscriptions.dispose();
  }
}
