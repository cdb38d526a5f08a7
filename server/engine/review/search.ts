import type { Context } from '../numeric/threads.js';
import { fittableProfiles } from '../qmatrix/profiles.js';
import type { Item, Test } from '../qmatrix/test.js';
import type { Matrix } from '../responses/coded.js';
import { judgeCoding, judgeKey, type Case, type Finding } from './judge.js';
import { habitOf, rulesDiffer, type Habit } from './marginal.js';
import { Beliefs } from './sample.js';

/** Fewer answers than this cannot tell a fault from chance. */
export const LEAST_STUDENTS = 30;
/** Beside the best finding of a round, those this large, and this near to it, cannot be its side effects. */
const PLAIN = { gain: 20, share: 0.3 };
const MOST_ROUNDS = 40;
/** Enough items to show the test's habit. */
const HABIT_ITEMS = 40;

export interface Outcome {
  /** Each item as written, after any change of key, and as finally coded. */
  rekeyed: Item[];
  corrected: Item[];
  /** The evidence on an item, given the other items as corrected. */
  caseOf: (item: number) => Case;
}

/** Accepts the best changes, refits, and looks again, so that one fault raises no false alarms elsewhere. */
export function searchCodings(test: Test, matrix: Matrix, { threads, progress }: Context): Outcome {
  const profiles = fittableProfiles(test.attributes);
  const rekeyed = [...test.items];
  const corrected = [...test.items];
  const all = [...corrected.keys()];
  const choices = all.filter((j) => corrected[j].kind === 'choice');
  const shown = choices.filter((_, place) => place % Math.ceil(choices.length / HABIT_ITEMS) === 0);
  function fitUnder(exact: boolean): { beliefs: Beliefs; habit: Habit; score: number } {
    const beliefs = new Beliefs({ ...test, items: corrected }, matrix, threads, exact);
    const items = shown.map((j) => corrected[j]);
    return { beliefs, ...habitOf(items, (place) => beliefs.without(shown[place]), exact) };
  }

  // The first round settles which rule the distractors follow, where the two differ.
  let rules = shown.some((j) => rulesDiffer(corrected[j], profiles)) ? [false, true] : [false];
  let suspects = all;
  for (let round = 1; ; round++) {
    progress({ message: `Round ${round}: fitting` });
    const { beliefs, habit } = rules.map(fitUnder).reduce((best, other) => (other.score > best.score ? other : best));
    rules = [habit.exact];
    const caseOf = (j: number): Case => ({
      test,
      profiles,
      habit,
      original: test.items[j],
      sample: beliefs.without(j),
    });

    const judge = (items: number[]): (Finding & { j: number; key: boolean })[] =>
      items.flatMap((j, done) => {
        progress({ message: `Round ${round}: weighing the items`, fraction: done / items.length });
        const found = caseOf(j);
        if (found.sample.answers.length < LEAST_STUDENTS) return [];
        const key = rekeyed[j] === test.items[j] ? judgeKey(test.items[j], found) : undefined;
        const finding = key ?? judgeCoding(corrected[j], rekeyed[j], found);
        return finding ? [{ ...finding, j, key: key !== undefined }] : [];
      });
    // The rest are looked at again only when the suspects are settled.
    let findings = round > MOST_ROUNDS ? [] : judge(suspects);
    if (!findings.length && round <= MOST_ROUNDS) findings = judge(all.filter((j) => !suspects.includes(j)));
    if (!findings.length) return { rekeyed, corrected, caseOf };

    const best = Math.max(...findings.map(({ gain }) => gain));
    for (const { j, item, gain, key } of findings) {
      if (gain < best && gain < Math.max(PLAIN.gain, PLAIN.share * best)) continue;
      corrected[j] = item;
      if (key) rekeyed[j] = item;
    }
    suspects = findings.map(({ j }) => j);
  }
}
