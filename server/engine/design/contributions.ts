import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { analysedItems, type ChoiceItem, type Item, type Option, type Test } from '../qmatrix/test.js';
import { recoded } from './drafts.js';
import type { Gain, Variant } from './trial.js';

/** What the test would lose without it. */
export interface Contribution extends Gain {
  /** Why it adds nothing, when that is so. */
  addsNothing?: string;
}

export interface ItemContribution extends Contribution {
  id: string;
  /** The coded distractors, each against the same option uncoded. */
  distractors: (Contribution & { label: string })[];
}

/** Items with the same options in any order contribute alike, so they are tried once and get one figure. */
function kindOf(item: Item): string {
  const { vectors, levels } = codingOf(item);
  return `${item.kind} ${vectors.join()} ${levels.toSorted((a, b) => a - b).join()}`;
}

function idleByCoding(item: ChoiceItem, option: Option): string | undefined {
  const coding = codingOf(item);
  const first = item.options.find((other) => !other.key && other.vector === option.vector)!;
  if (idealLevel(coding, option.vector) === coding.top) return 'Whoever has its attributes can answer correctly.';
  return first === option ? undefined : `Option ${first.label} draws the same students.`;
}

/** A gain that rounds to 0.0 points, unless it is beyond simulation error. */
const NEGLIGIBLE = 0.0005;

function idleByGain({ gain, se }: Gain, accuracy: number, allCoded: boolean): string | undefined {
  // Where hardly any profile is right, the simulation cannot tell nothing from much.
  if (se > accuracy / 50) return undefined;
  if (gain > Math.min(2 * se, NEGLIGIBLE)) return undefined;
  if (allCoded) return 'mc-npc learns little from an item with every option coded. Leave one wrong answer uncoded.';
  return `mc-npc does ${gain < -2 * se ? 'better' : 'as well'} without it.`;
}

/** The variants that leave out each item and uncode each distractor, and the reading of their gains. */
export function contributionsOf(test: Test): {
  variants: Variant[];
  read(gains: Gain[], accuracy: number): ItemContribution[];
} {
  const variants: Variant[] = [];
  const known = new Map<string, number>();
  function indexOf(name: string, variant: Variant): number {
    if (!known.has(name)) known.set(name, variants.push(variant) - 1);
    return known.get(name)!;
  }

  const items = analysedItems(test).map((item, replaces) => {
    const kind = kindOf(item);
    const distractors =
      item.kind === 'scored'
        ? []
        : item.options
            .filter((option) => !option.key && option.vector)
            .map((option) => ({
              label: option.label,
              idle: idleByCoding(item, option),
              variant: indexOf(`${kind} ${option.vector}`, { replaces, item: recoded(item, option.label, 0) }),
            }));
    const allCoded = item.kind === 'choice' && item.options.every((option) => option.vector);
    return { id: item.id, allCoded, variant: indexOf(kind, { replaces }), distractors };
  });

  function read(gains: Gain[], accuracy: number): ItemContribution[] {
    const lost = (variant: number, allCoded: boolean, idle?: string): Contribution => {
      const worth = { gain: 0 - gains[variant].gain, se: gains[variant].se };
      return { ...worth, addsNothing: idle ?? idleByGain(worth, accuracy, allCoded) };
    };
    return items.map(({ id, allCoded, variant, distractors }) => ({
      id,
      ...lost(variant, allCoded),
      distractors: distractors.map(({ label, variant, idle }) => ({ label, ...lost(variant, allCoded, idle) })),
    }));
  }
  return { variants, read };
}
