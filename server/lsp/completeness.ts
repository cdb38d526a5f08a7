import { designOf, verdictKey, verdictSteps, type Verdict } from '../engine/language/design.js';
import type { Analysis } from '../engine/language/source.js';
import type { Steps } from '../engine/qmatrix/completeness.js';

/** Up to this many attributes the work is begun at once, and usually done within the first slice. */
const FEW_ATTRIBUTES = 12;
const SLICE_MS = 6;
const PAUSE_MS = 200;

/** Keeps one document's completeness up to date, in slices that never hold up typing. */
export class CompletenessTask {
  /** While a new one is worked out this is the last, so that warnings do not flicker. */
  verdict: Verdict | undefined;
  /** Whether `verdict` is that of the present text. */
  settled = false;
  private key: string | undefined;
  private attributes: string | undefined;
  private cancel = (): void => {};

  /** `done` is called when a verdict comes later than `update` returns. */
  constructor(private readonly done: () => void) {}

  update(analysis: Analysis): void {
    const design = designOf(analysis);
    const key = verdictKey(design);
    if (key === this.key) return;
    const attributes = analysis.test.attributes.map(({ name }) => name).join('\n');
    if (attributes !== this.attributes) this.verdict = undefined;
    this.dispose();
    [this.key, this.attributes, this.settled] = [key, attributes, false];
    const steps = verdictSteps(design);
    if (analysis.attributes.length <= FEW_ATTRIBUTES && this.work(steps)) return;
    const timer = setTimeout(() => this.resume(steps), PAUSE_MS);
    this.cancel = () => clearTimeout(timer);
  }

  dispose(): void {
    this.cancel();
  }

  private resume(steps: Steps<Verdict>): void {
    if (this.work(steps)) return this.done();
    const next = setImmediate(() => this.resume(steps));
    this.cancel = () => clearImmediate(next);
  }

  private work(steps: Steps<Verdict>): boolean {
    for (const until = performance.now() + SLICE_MS; !this.settled && performance.now() < until;) {
      const step = steps.next();
      if (step.done) [this.verdict, this.settled] = [step.value, true];
    }
    return this.settled;
  }
}
