import { InputError, UsageError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { contains, type Mask } from '../../qmatrix/mask.js';
import { counted, listed } from '../../wording.js';
import type { MatrixItem } from './read.js';

/** An item whose key the writer must name. */
export interface KeyQuestion {
  item: string;
  options: { label: string; attributes: string[] }[];
}

export class KeysNeeded extends InputError {
  constructor(
    readonly questions: KeyQuestion[],
    path: string,
  ) {
    const [{ item, options }] = questions;
    const byOption = options.some(({ attributes }) => attributes.length);
    const labels = listed(
      options.map(({ label }) => label),
      'or',
      26,
    );
    const message =
      `The Q-matrix does not tell the key of ${listed(questions.map((question) => question.item))}: ` +
      (byOption
        ? 'no one option holds the attributes of all the others. '
        : 'it has a row an item, and the responses are options, not scores. ') +
      `Name each, as in --key ${item}=${options[0].label} (${labels}), or list every item's key in order (--key 2,4,1,…). ` +
      (byOption
        ? "If each item's first row is its key, write --key first."
        : 'For a rating scale, import without --responses, and write its labels into the scale.');
    super({ path, message });
  }
}

/** The options that hold the attributes of all the others. */
export function evidentKeys<Coded extends { vector: Mask }>(options: readonly Coded[]): Coded[] {
  const union = options.reduce((all, { vector }) => all | vector, 0);
  return options.filter(({ vector }) => union && contains(vector, union));
}

/** By item, the keys that the call names: `F1=B`, a key for every item in order, or `first`. Else those of the table. */
export function namedKeys(items: readonly MatrixItem[], ids: readonly string[], given: readonly string[]): string[][] {
  const known = new Map([...items.map(({ id }, j) => [id, j] as const), ...ids.map((id, j) => [id, j] as const)]);
  const pairOf = (entry: string): [number | undefined, string] => {
    const at = entry.lastIndexOf('=');
    return [known.get(entry.slice(0, Math.max(0, at)).trim()), entry.slice(at + 1).trim()];
  };
  // An id may hold a comma.
  const entries = given
    .flatMap((entry) => (pairOf(entry)[0] === undefined ? entry.split(',') : entry))
    .map((entry) => entry.trim());
  const inOrder = entries.filter((entry) => !entry.includes('='));
  const first = inOrder.join() === 'first';
  if (first && items.some(({ rows }) => !rows[0].label))
    throw new UsageError('--key first needs a Q-matrix with a row for each option.');
  if (inOrder.length && !first && inOrder.length !== items.length)
    throw new UsageError(
      `--key lists ${counted(inOrder.length, 'key')}, and the Q-matrix has ${counted(items.length, 'item')}.`,
    );
  const named = items.map((): string[] => []);
  for (const entry of entries.filter((pair) => pair.includes('='))) {
    const [j, label] = pairOf(entry);
    if (j === undefined) throw new UsageError(`--key ${cited(entry)} names no item. The items are ${listed(ids)}.`);
    named[j].push(label);
  }
  return items.map(({ rows, keys }, j) => {
    if (named[j].length) return named[j];
    return inOrder.length ? [first ? rows[0].label : inOrder[j]] : keys;
  });
}
