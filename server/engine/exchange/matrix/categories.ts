// A Q-matrix may list only the coded options, or none. The rest come from the values in the responses.
import { InputError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { LIMITS } from '../../limits.js';
import { numberOf } from '../../responses/spelling.js';
import { listed } from '../../wording.js';

export interface Observed {
  path: string;
  students: number;
  /** By item, its distinct values. */
  values: string[][];
}

export interface Categories {
  /** By item, in order. */
  labels: string[][];
  missing: string[];
  notices: string[];
}

export interface Evidence {
  ids: readonly string[];
  /** By item, the labels that the Q-matrix or its keys name. */
  known: string[][];
  /** Whether those are all that there are: the Q-matrix lists uncoded options too. */
  whole: boolean;
  /** Scores start at 0, and one that nobody earned still counts. */
  scored: boolean;
  observed?: Observed;
  options?: number;
  missing?: readonly string[];
}

/** In a smaller class an option may well go unchosen. */
const SMALL_CLASS = 100;
const MISSING_CODE = /^(-\d+|[789]|9[6-9]|77|88|999+)$/;

const isLetter = (label: string): boolean => /^[A-Z]$/i.test(label);
const isWhole = (label: string): boolean => /^-?\d{1,4}$/.test(label);
const rankOf = (label: string): number => (isLetter(label) ? label.toUpperCase().charCodeAt(0) - 64 : +label);
const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, step) => from + step);
const distinct = <Value>(values: Value[]): Value[] => [...new Set(values)];
const ascending = (values: number[]): number[] => distinct(values).sort((a, b) => a - b);

/** Numbers such as 9 or -99 that lie apart from the run of options, and that the Q-matrix does not know. */
function missingCodes(known: Set<number>, seen: number[]): number[] {
  const all = new Set([...known, ...seen]);
  const apart = (value: number): boolean => {
    if (value < 0) return value < -2 || !all.has(value + 1) || !all.has(-value) || !all.has(-2);
    const run = range(1, 3).find((step) => !all.has(value - step) || !MISSING_CODE.test(String(value - step)))!;
    return !all.has(value - run) && all.has(1) && (all.has(0) || all.has(2));
  };
  return ascending(seen).filter((value) => !known.has(value) && MISSING_CODE.test(String(value)) && apart(value));
}

function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0][0];
}

function refuseShift({ observed }: Evidence, known: number[], seen: number[]): void {
  if (!observed || !known.length || !seen.length || known[0] < 1 || seen[0] !== 0 || seen.at(-1)! >= known.at(-1)!)
    return;
  const cause =
    seen.at(-1) === 1 && known.at(-1)! > 2
      ? 'They look like right/wrong scores, and an option-level Q-matrix needs the options that were chosen.'
      : 'They look shifted by one: number the options alike in both files.';
  throw new InputError({
    path: observed.path,
    message: `These responses run from 0 to ${seen.at(-1)}, and the Q-matrix's options from ${known[0]} to ${known.at(-1)}. ${cause}`,
  });
}

export function categoriesOf(evidence: Evidence): Categories {
  const { ids, known, whole, scored, observed, options } = evidence;
  const given = new Set(evidence.missing);
  const tidied = (value: string): string => String(numberOf(value) ?? value.trim());
  const named = known.flat();
  const values = ids.map((_, j) =>
    distinct((observed?.values[j] ?? []).filter((value) => !given.has(value.trim())).map(tidied)),
  );
  const ranked = (label: string): boolean => isLetter(label) || isWhole(label);
  const lettered = (named.length ? named : values.flat()).some(isLetter);
  // Among single marks, "BC" or "*" is a double mark, which the reading of the responses accounts for.
  const answers = values.map((all) =>
    all.filter(
      (value) => ranked(value) || !/^(\W+|[A-Z](\W*[A-Z]){1,2}|\d([,;| ]+\d)+)$/.test(value) || !all.some(ranked),
    ),
  );
  const mixed = named.some(isLetter) && named.some(isWhole);
  if (mixed || !named.every(ranked) || (!whole && !answers.flat().every(ranked))) return asWritten(evidence, answers);

  const knownRanks = known.map((labels) => labels.map(rankOf));
  const seenRanks = answers.map((labels) => labels.filter(ranked).map(rankOf));
  const numbers = answers.flat().filter(isWhole).map(Number);
  const everyKnown = ascending(knownRanks.flat());
  const codes = numbers.length ? missingCodes(new Set(everyKnown), numbers) : [];
  const seen = seenRanks.map((ranks) => ranks.filter((rank) => !codes.includes(rank)));
  refuseShift(evidence, everyKnown, ascending(seen.flat()));
  const missing = [...given, ...codes.map(String)];
  const notices = codes.length
    ? [
        `${listed(codes.map(String))} in the responses ${codes.length > 1 ? 'are' : 'is'} taken for "no answer". If that is wrong, mend \`missing\` in the responses line.`,
      ]
    : [];
  if (whole)
    return { labels: known.map((labels) => labels.toSorted((a, b) => rankOf(a) - rankOf(b))), missing, notices };

  const every = ascending([...everyKnown, ...seen.flat()]);
  const lowest = Math.min(every[0] ?? 0, scored && (every.at(-1) ?? 1) <= 1 ? 0 : 1);
  const highest = every.at(-1) ?? 1;
  // Labels such as 1 3 5 9 have no gaps to fill.
  const consecutive = lettered || !observed || highest - lowest + 1 - every.length <= 1;
  const own = ids.map((_, j) => ascending([...knownRanks[j], ...seen[j]]));
  const tops = own.map((ranks) => Math.max(lowest + 1, ranks.at(-1) ?? lowest));
  const usual = commonest(tops);
  const topOf = (top: number): number => {
    if (options) return Math.max(top, lowest + options - 1);
    if (!observed) return Math.max(lowest + 1, highest);
    return observed.students < SMALL_CLASS && top === usual - 1 ? usual : top;
  };
  const lower = (named.length ? named : answers.flat()).every((label) => !/[A-Z]/.test(label));
  const spell = (rank: number): string => (lettered ? String.fromCharCode(rank + (lower ? 96 : 64)) : String(rank));
  if (lettered && lowest < 1) return asWritten(evidence, answers);
  const labels = own.map((ranks, j) =>
    (consecutive || ranks.length < 2 ? range(lowest, topOf(tops[j])) : ranks).map(spell),
  );

  const those = (test: (top: number) => boolean): string => listed(ids.filter((_, j) => test(tops[j])));
  const [raised, fewer] = [those((top) => topOf(top) > top), those((top) => topOf(top) < usual)];
  const mend = 'If that is wrong, mend the test, or give the number with --options.';
  if (!observed && !options && !scored)
    notices.push(`Every item is given the options ${spell(lowest)} to ${spell(topOf(0))}. ${mend}`);
  if (observed && !options && consecutive && raised)
    notices.push(`Nobody chose ${spell(usual)} on ${raised}. Most items have it, so it is added. ${mend}`);
  if (observed && !options && consecutive && fewer)
    notices.push(`The responses show fewer options on ${fewer} than on most items. ${mend}`);
  return { labels: withinLimit(evidence, labels), missing, notices };
}

/** Labels that are words. */
function asWritten(evidence: Evidence, answers: string[][]): Categories {
  const { ids, known, whole, scored, observed, missing = [] } = evidence;
  const labels = known.map((named, j) => {
    const byCase = new Map([...(whole ? [] : answers[j]), ...named].map((label) => [label.toLowerCase(), label]));
    return whole ? named : [...byCase.values()].sort(new Intl.Collator('en', { numeric: true }).compare);
  });
  // Options that are letters or numbers cannot be told from their texts: both would become options.
  const odd = known.findIndex(
    (named, j) =>
      !whole &&
      !scored &&
      named.length &&
      named.every((label) => isLetter(label) || isWhole(label)) &&
      labels[j].some((label) => !isLetter(label) && !isWhole(label)),
  );
  if (odd >= 0) {
    const value = labels[odd].find((label) => !isLetter(label) && !isWhole(label))!;
    throw new InputError({
      path: observed?.path,
      message: `The responses to ${ids[odd]} hold ${cited(value)}, and the Q-matrix labels its options like ${known[odd][0]}. If that stands for no answer, add --missing. If it is an option's text, import without --responses and write the texts into the test.`,
    });
  }
  return { labels: withinLimit(evidence, labels), missing: [...missing], notices: [] };
}

function withinLimit({ ids, observed }: Evidence, labels: string[][]): string[][] {
  const j = labels.findIndex(({ length }) => length > LIMITS.options);
  if (j < 0) return labels;
  throw new InputError({
    path: observed?.path,
    message: `${ids[j]} would have ${labels[j].length} options, and the limit is ${LIMITS.options}.`,
  });
}
