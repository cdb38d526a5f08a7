import { contains, type Mask } from '../qmatrix/mask.js';
import { analysedItems, labelsOf, type ChoiceItem, type Item, type Test } from '../qmatrix/test.js';

/**
 * Whether a distractor with this vector can join an item without a warning. It then shows in the ideal response of
 * every profile that holds it, and hides nothing that showed before.
 */
export function fits(vector: Mask, key: Mask, distractors: readonly Mask[], nesting: Test['nesting']): boolean {
  if (vector === key || !contains(key, vector) || distractors.includes(vector)) return false;
  return distractors.every((other) => {
    const both = vector | other;
    if (both === vector || both === other) return true;
    return nesting !== 'chain' && (contains(both, key) || distractors.includes(both));
  });
}

export const recoded = (item: ChoiceItem, label: string, vector: Mask): ChoiceItem => ({
  ...item,
  options: item.options.map((option) => (option.label === label ? { ...option, vector } : option)),
});

const PLAIN_LABELS = ['A', 'B', 'C', 'D'];

/** The last of the items whose kind and labels are commonest: what a new item should look like. */
export function typicalItem(test: Test): Item | undefined {
  const counts = new Map<string, number>();
  let [typical, most]: [Item | undefined, number] = [undefined, 0];
  for (const item of analysedItems(test)) {
    const shape = JSON.stringify([item.kind, labelsOf(item).toSorted()]);
    const count = (counts.get(shape) ?? 0) + 1;
    counts.set(shape, count);
    if (count >= most) [typical, most] = [item, count];
  }
  return typical;
}

export const distractorsLike = (typical: Item | undefined): number =>
  typical?.kind === 'scored' ? 0 : (typical?.options ?? PLAIN_LABELS).length - 1;

/** An item like the typical one, with the key first and no text yet. */
export function draftItem(typical: Item | undefined, id: string, key: Mask, distractors: readonly Mask[] = []): Item {
  if (typical?.kind === 'scored') return { kind: 'scored', id, omit: false, scale: typical.scale, needs: key };
  const vectors = [key, ...distractors];
  const options = (typical ? labelsOf(typical) : PLAIN_LABELS).map((label, m) => ({
    label,
    key: m === 0,
    vector: vectors[m] ?? 0,
    shows: [],
  }));
  return { kind: 'choice', id, omit: false, options };
}

/** Carries on the test's numbering: F12 is followed by F13, and Q09 by Q10. */
export function nextId(items: readonly Item[]): string {
  const numbered = /^(.*?)(\d{1,9})$/su.exec(items.at(-1)?.id ?? '');
  const [prefix, digits] = numbered ? numbered.slice(1) : ['Q', `${items.length}`];
  const taken = new Set(items.map((item) => item.id.toLowerCase()));
  for (let number = +digits + 1; ; number++) {
    const id = prefix + `${number}`.padStart(digits.length, '0');
    if (!taken.has(id.toLowerCase())) return id;
  }
}
