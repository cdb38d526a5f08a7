import {
  Disposable,
  EventEmitter,
  InlayHint,
  languages,
  workspace,
  type InlayHintsProvider,
  type Range,
  type TextDocument,
} from 'vscode';
import { analyse } from '../../../server/engine/language/analyse.js';
import type { Review } from '../../../server/engine/review/result.js';
import { counted, figure } from '../../../server/engine/wording.js';

type Counts = Review['items'];

/** The same width for every share, so that options which were aligned stay so. */
const percent = (count: number, of: number): string => `${Math.round((100 * count) / of)}%`.padStart(4, '\u2007');

/** Inlay hints with the share of students who chose each option. They follow ids and labels, so they outlast edits. */
export class Shares implements InlayHintsProvider {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChangeInlayHints = this.#changed.event;
  /** One for each open result, oldest first. */
  #shown: { test: string; counts: Counts }[] = [];

  register(): Disposable {
    return Disposable.from(
      languages.registerInlayHintsProvider('qmc', this),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('qmc') && this.#changed.fire()),
    );
  }

  show(test: string, counts: Counts): Disposable {
    const entry = { test, counts };
    this.#shown.push(entry);
    this.#changed.fire();
    return new Disposable(() => {
      this.#shown = this.#shown.filter((other) => other !== entry);
      this.#changed.fire();
    });
  }

  provideInlayHints(document: TextDocument, range: Range): InlayHint[] {
    const counts = this.#shown.findLast(({ test }) => test === document.uri.toString())?.counts;
    if (!counts || !workspace.getConfiguration('qmc').get('optionShares')) return [];
    const [from, to] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    const sources = analyse(document.getText()).names.item;
    return counts.flatMap(({ id, answered, options }) => {
      const source = sources.get(id);
      if (!source || !answered || source.end < from || source.start > to) return [];
      const hint = (offset: number, label: string, tooltip: string): InlayHint =>
        Object.assign(new InlayHint(document.positionAt(offset), label), { tooltip, paddingLeft: true });
      const ofAll = `of the ${counted(answered, 'student')} who answered ${id}`;
      if (source.item.kind === 'scored') {
        const shares = options.map(({ label, count }) => `${label} ${percent(count, answered).trim()}`);
        return [hint(source.end, shares.join(' · '), `The shares ${ofAll}.`)];
      }
      return source.options.flatMap(({ option, name }) => {
        const count = options.find(({ label }) => label === option.label)?.count;
        return count === undefined
          ? []
          : [hint(name.end, percent(count, answered), `Chosen by ${figure(count)} ${ofAll}.`)];
      });
    });
  }
}
