// How one cell names one option.
import { range } from '../../lists.js';
import { labelsOf, type Item } from '../../qmatrix/test.js';
import { typedAsDate } from '../dates.js';
import { fold, gist, isSameValue, numberOf, tidy, unguarded } from '../spelling.js';
import { DOUBLE_MARK, isNoAnswer } from '../vocabulary.js';

/** The options that a value could name, by index. It names one only when there is just one. */
export type Lookup = (value: string) => number[];

const indicesWhere = <Thing>(things: readonly Thing[], holds: (thing: Thing) => boolean): number[] =>
  things.flatMap((thing, index) => (holds(thing) ? [index] : []));

/** Tries ever looser likenesses, and stops at the first that finds anything. */
function lookupIn(names: readonly (string | undefined)[], spellings: ((text: string) => unknown)[]): Lookup {
  const spelled: unknown[][] = [];
  return (value) => {
    // NA is not sodium.
    for (const [tier, spell] of spellings.slice(0, isNoAnswer(value) ? 1 : undefined).entries()) {
      const wanted = spell(value);
      if (wanted === undefined || wanted === '') continue;
      spelled[tier] ??= names.map((name) => name && spell(name));
      const found = indicesWhere(spelled[tier], (name) => name === wanted);
      if (found.length) return found;
    }
    return [];
  };
}

const either =
  (...lookups: Lookup[]): Lookup =>
  (value) =>
    lookups.reduce<number[]>((found, lookup) => (found.length ? found : lookup(value)), []);

const exact = (text: string): string => text.trim().normalize('NFC');
const bare = (text: string): string => fold(text).replace(/^(?:option|choice)[ _]?|^[([]|[.)\]]$/g, '');
/** Survey tools code the first option as A1 or AO01. */
const unprefixed = (text: string): string => text.replace(/^AO?(?=\d\d?$)/, '');
const truthOf = (text: string): number | undefined => numberOf(bare(text)) ?? { false: 0, true: 1 }[fold(text)];

export const codeLookup = (codes: readonly string[]): Lookup =>
  lookupIn(codes, [exact, unguarded, fold, bare, numberOf]);

/** The number that a spreadsheet stores for 50%, $4, 1,200 or 1 3/4. */
function amountOf(text: string): number | undefined {
  const plain = tidy(text).replace(/^\p{Sc} ?| ?\p{Sc}$|(?<=\d),(?=\d{3}\b)/gu, '');
  const [, whole, top, bottom] = /^(?:(\d+) )?(\d+)\/(\d+)$/.exec(plain) ?? [];
  if (top) return +(whole ?? 0) + +top / +bottom;
  return plain.endsWith('%') ? (numberOf(plain.slice(0, -1)) ?? NaN) / 100 : numberOf(plain);
}

const LABEL_AND_TEXT = /^\(?([\p{L}\p{M}]{1,2}|\d\d?)(?:\)|[.:]\s| [-=–•] )\s*(\S.*)$/su;

function textLookup(texts: readonly (string | undefined)[]): Lookup {
  const asWritten = lookupIn(texts, [exact, tidy, fold, numberOf, gist]);
  const asAmount: Lookup = (value) => {
    const amount = value.includes('/') ? undefined : (numberOf(value) ?? amountOf(value));
    if (amount === undefined) return [];
    return indicesWhere(texts, (text) => Math.abs((amountOf(text ?? '') ?? NaN) - amount) <= 1e-9 * Math.abs(amount));
  };
  const asDate: Lookup = (value) => {
    const typed = typedAsDate(value);
    if (!typed.length) return [];
    return indicesWhere(texts, (text) =>
      typed.includes(
        tidy(text ?? '')
          .split(/ ?[-/.] ?/)
          .map(Number)
          .join('/'),
      ),
    );
  };
  const afterLabel: Lookup = (value) =>
    asWritten(LABEL_AND_TEXT.exec(value)?.[2] ?? value.replace(/ (?:\(\d+\)|\[AO?\d+\])$/, ''));
  return either(asWritten, (value) => asWritten(unguarded(value)), asAmount, asDate, afterLabel);
}

export interface Lookups {
  labels: Lookup;
  texts: Lookup;
  /** By position, where no label is a number. */
  letters: Lookup;
  numbers: Lookup;
  numeric: boolean;
}

export const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');
export const numbersFrom = (first: number, length: number): string[] => range(first, length).map(String);

const known = new WeakMap<Item, Lookups>();

export function lookupsOf(item: Item): Lookups {
  let lookups = known.get(item);
  if (lookups) return lookups;
  const names = labelsOf(item);
  const texts = item.kind === 'choice' ? item.options.map((option) => option.text) : [];
  const byName = codeLookup(names);
  const beforeText: Lookup = (value) => (texts.some(Boolean) ? [] : byName(LABEL_AND_TEXT.exec(value)?.[1] ?? ''));
  // R reads the labels T and F as logical, and writes them out in full.
  const asLogical = codeLookup(names.toSorted().join() === 'F,T' ? names.map((name) => String(name === 'T')) : []);
  const byPosition = codeLookup(numbersFrom(1, names.length));
  const numeric = names.some((name) => numberOf(name) !== undefined);
  const labels =
    item.kind === 'choice'
      ? either(byName, beforeText, asLogical)
      : either(
          byName,
          lookupIn(names, [exact, truthOf, (text) => fold(text).replace(/[-_ ]/g, '')]),
          numeric ? beforeText : textLookup(names),
        );
  lookups = {
    labels,
    texts: textLookup(texts),
    letters: numeric ? labels : codeLookup(LETTERS.slice(0, names.length)),
    numbers: numeric ? labels : (value) => byPosition(unprefixed(value)),
    numeric,
  };
  known.set(item, lookups);
  return lookups;
}

/** The options in a value that marks several, such as `BC` or `1/2; 2/4`. */
export function marksIn(value: string, lookup: Lookup): number[] | undefined {
  const text = tidy(value).replace(/^[([{](.*)[)\]}]$/, '$1');
  const splits = [/ ?; ?/, /, /, /,/, / ?[|&] ?/, ...(/\d/.test(text) ? [] : [/ ?[/+ ] ?/])].map((by) =>
    text.split(by),
  );
  // Run together, only letters in order: 12 may be a code, and BAD a word.
  if (/^[a-z]+$/i.test(text) && (text.length === 2 || text === text.split('').sort().join('')))
    splits.push(text.split(''));
  for (const parts of splits) {
    const marks = parts.length > 1 && parts.length <= LETTERS.length ? parts.map(lookup) : [];
    if (marks.length && marks.every(({ length }) => length === 1) && new Set(marks.flat()).size === marks.length)
      return marks.flat();
  }
  return undefined;
}

export const isDoubleMark = (value: string, lookup: Lookup): boolean =>
  DOUBLE_MARK.test(fold(value)) || marksIn(value, lookup) !== undefined;

export const namesOption = (item: Item, value: string): boolean =>
  [...labelsOf(item), ...(item.kind === 'choice' ? item.options.flatMap(({ text }) => text ?? []) : [])].some((name) =>
    isSameValue(name, value),
  );

/** A rough test, for telling columns and rows apart: could this be an answer to any of the items? */
export function answerTest(items: readonly Item[], codes: readonly string[] = []): (value: string) => boolean {
  const spell = (text: string): unknown => numberOf(text) ?? gist(text);
  const names = new Set(codes);
  for (const item of items) {
    const labels = labelsOf(item);
    for (const label of labels) names.add(label);
    if (item.kind === 'choice') for (const { text } of item.options) if (text) names.add(text);
    if (item.kind === 'choice' || !lookupsOf(item).numeric)
      for (const position of [...LETTERS.slice(0, labels.length), ...numbersFrom(1, labels.length)])
        names.add(position);
  }
  let answers: Set<unknown> | undefined;
  const verdicts = new Map<string, boolean>();
  return (value) => {
    let verdict = verdicts.get(value);
    if (verdict === undefined) {
      answers ??= names.has(value) ? undefined : new Set([...names].map(spell));
      verdict =
        !answers ||
        [value, bare(value), LABEL_AND_TEXT.exec(value)?.[2]].some((text) => text && answers!.has(spell(text)));
      if (verdicts.size < 10_000) verdicts.set(value, verdict);
    }
    return verdict;
  };
}
