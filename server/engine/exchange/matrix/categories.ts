// A Q-matrix may list only the coded options, or none. The rest come from the values in the responses.
import { InputError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { LIMITS } from '../../limits.js';
import { range } from '../../lists.js';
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
const DOUBLE_MARK = /^(\*+|[A-Z](\W*[A-Z]){1,2}|\d([,;| ]+\d)+)$/;
const MISSING_CODE = /^(-\d+|[789]|9[6-9]|77|88|999+)$/;

const isLetter = (label: string): boolean => /^[A-Z]$/i.test(label);
const isWhole = (label: string): boolean => /^-?\d{1,4}$/.test(label);
const isRanked = (label: string): boolean => isLetter(label) || isWhole(label);
const rankOf = (label: string): number => (isLetter(label) ? label.toUpperCase().charCodeAt(0) - 64 : +label);
const between = (from: number, to: number): number[] => range(from, to - from + 1);
const distinct = <Value>(values: Value[]): Value[] => [...new Set(values)];
const ascending = (values: number[]): number[] => distinct(values).sort((a, b) => a - b);

/** Numbers such as 9 or -99 that lie apart from the run of options, and that the Q-matrix does not know. */
function missingCodes(known: number[], seen: number[]): number[] {
  const all = new Set([...known, ...seen]);
  const reaches = (value: number, target: number): boolean =>
    between(Math.min(value, target), Math.max(value, target)).every((step) => all.has(step));
  // A scale may run from -2 to 2, and labels 1 3 5 9 are no run at all.
  const apart = (value: number): boolean =>
    value < 0
      ? value === -1
        ? !reaches(-2, 2)
        : !reaches(value, -value)
      : !reaches(value, 1) && (reaches(0, 1) || reaches(1, 2));
  return ascending(seen).filter((value) => !known.includes(value) && MISSING_CODE.test(String(value)) && apart(value));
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

/** By item, the values that could be options. */
function answersIn({ ids, observed, missing = [] }: Evidence): string[][] {
  return ids.map((_, j) => {
    const given = (observed?.values[j] ?? []).map((value) => value.trim()).filter((value) => !missing.includes(value));
    const values = distinct(given.map((value) => String(numberOf(value) ?? value)));
    // The reading of the responses takes a double mark for a blank.
    return values.some(isRanked) ? values.filter((value) => !DOUBLE_MARK.test(value)) : values;
  });
}

export function categoriesOf(evidence: Evidence): Categories {
  const { known, whole } = evidence;
  const answers = answersIn(evidence);
  const named = known.flat();
  const labels = named.length ? named : answers.flat();
  const lettered = labels.some(isLetter);
  if ((lettered && labels.some(isWhole)) || !named.every(isRanked) || (!whole && !answers.flat().every(isRanked)))
    return asWritten(evidence, answers);

  const knownRanks = ascending(named.map(rankOf));
  const codes = missingCodes(knownRanks, answers.flat().filter(isWhole).map(Number));
  const seen = answers.map((values) =>
    values
      .filter(isRanked)
      .map(rankOf)
      .filter((rank) => !codes.includes(rank)),
  );
  const seenRanks = ascending(seen.flat());
  refuseShift(evidence, knownRanks, seenRanks);
  if (lettered && seenRanks[0] < 1 && !whole) return asWritten(evidence, answers);
  const missing = [...(evidence.missing ?? []), ...codes.map(String)];
  const notices: string[] = [];
  if (codes.length)
    notices.push(
      `Taken for "no answer" in the responses: ${listed(codes.map(String))}. If that is wrong, mend the responses line.`,
    );
  if (whole) return { labels: known.map((own) => own.toSorted((a, b) => rankOf(a) - rankOf(b))), missing, notices };
  if (knownRanks[0] > 0 && seenRanks[0] === 0)
    notices.push('0 in the responses is taken for an uncoded option. If it stands for no answer, add --missing 0.');

  const first = labels.some((label) => /[A-Z]/.test(label)) ? 64 : 96;
  const spell = (rank: number): string => (lettered ? String.fromCharCode(first + rank) : String(rank));
  const filled = fillGaps(
    evidence,
    known.map((own, j) => ascending([...own.map(rankOf), ...seen[j]])),
    spell,
  );
  return { labels: withinLimit(evidence, filled.labels), missing, notices: [...notices, ...filled.notices] };
}

/** An option that nobody chose still counts. `ranks` has, by item, those that are known or were chosen. */
function fillGaps(
  { ids, scored, observed, options }: Evidence,
  ranks: number[][],
  spell: (rank: number) => string,
): Omit<Categories, 'missing'> {
  const every = ascending(ranks.flat());
  const highest = every.at(-1) ?? 1;
  const lowest = Math.min(every[0] ?? 0, scored && highest <= 1 ? 0 : 1);
  // Labels such as 1 3 5 9 have no gaps to fill.
  const consecutive = isLetter(spell(1)) || !observed || highest - lowest + 1 - every.length <= 1;
  const tops = ranks.map((own) => Math.max(lowest + 1, own.at(-1) ?? lowest));
  const usual = commonest(tops);
  function topOf(top: number): number {
    if (options) return Math.max(top, lowest + options - 1);
    if (!observed) return Math.max(lowest + 1, highest);
    return observed.students < SMALL_CLASS && top === usual - 1 ? usual : top;
  }
  const labels = ranks.map((own, j) =>
    (consecutive || own.length < 2 ? between(lowest, topOf(tops[j])) : own).map(spell),
  );
  if (options || !consecutive || (scored && !observed)) return { labels, notices: [] };

  const those = (select: (top: number) => boolean): string => listed(ids.filter((_, j) => select(tops[j])));
  const [raised, unusual] = [those((top) => topOf(top) > top), those((top) => topOf(top) !== usual)];
  const guesses = observed
    ? [
        raised && `Nobody chose ${spell(usual)} on ${raised}. Most items have it, so it is added.`,
        unusual && `Most items end at ${spell(usual)}, but by the responses not ${unusual}.`,
      ]
    : [`Every item is given the options ${spell(lowest)} to ${spell(topOf(0))}.`];
  const mend = 'If that is wrong, mend the test, or give the number with --options.';
  return { labels, notices: guesses.filter(Boolean).map((guess) => `${guess} ${mend}`) };
}

/** Labels that are words, or scores with fractions. */
function asWritten(evidence: Evidence, answers: string[][]): Categories {
  const { ids, known, whole, scored, observed, missing = [] } = evidence;
  const scores = scored ? ascending(answers.flat().map(Number).filter(Number.isFinite)).map(String) : [];
  const labels = known.map((named, j) => {
    if (scored) return scores;
    const byCase = new Map([...(whole ? [] : answers[j]), ...named].map((label) => [label.toLowerCase(), label]));
    return whole ? named : [...byCase.values()].sort(new Intl.Collator('en', { numeric: true }).compare);
  });
  // Options that are letters or numbers cannot be told from their texts: both would become options.
  const odd = known.findIndex(
    (named, j) => !whole && named.length && named.every(isRanked) && labels[j].some((label) => !isRanked(label)),
  );
  if (odd >= 0) {
    const value = labels[odd].find((label) => !isRanked(label))!;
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
