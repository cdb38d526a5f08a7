// How a file's cells name options: one reading that fits them all, and no rival.
import type { Problem } from '../errors.js';
import { labelsOf, type Item } from '../qmatrix/test.js';
import { counted, listed } from '../wording.js';
import { typedAsDate } from './dates.js';
import type { Job } from './job.js';
import { codeLookup, isDoubleMark, LETTERS, lookupsOf, numbersFrom, type Lookup } from './options.js';
import { advice, Mismatch, undecided, type Place, type Way } from './refusal.js';
import { fold, groupBy, numberOf, shown } from './spelling.js';
import { isBlank } from './table.js';
import { isNoAnswer, RIGHT_OR_WRONG } from './vocabulary.js';

/** One column's values for the students of one version, so for one item. */
export interface Strand {
  item: Item;
  header: string;
  /** The options' indices in printed order. */
  order: number[];
  /** The distinct values, and how often each stands. */
  values: { value: string; count: number; place: () => Place }[];
}

export interface Reading {
  name: 'labels' | 'texts' | 'letters' | 'numbers' | 'codes' | 'either';
  lookup: (strand: Strand) => Lookup;
}

/** An option's index, why the value is a blank, or nothing where it is neither. */
export type Meaning = number | 'an empty cell' | 'a missing code' | 'no answer' | 'a double mark' | undefined;

// A label or a position is as printed, and a text is the option's wherever it was printed.
const printed =
  (lookup: Lookup, { order }: Strand): Lookup =>
  (value) =>
    lookup(value).map((index) => order[index]);
const byPrint = (name: 'labels' | 'letters' | 'numbers'): Reading => ({
  name,
  lookup: (strand) => printed(lookupsOf(strand.item)[name], strand),
});
const [LABELS, BY_LETTER, BY_NUMBER] = [byPrint('labels'), byPrint('letters'), byPrint('numbers')];
const TEXTS: Reading = { name: 'texts', lookup: ({ item }) => lookupsOf(item).texts };
const EITHER: Reading = {
  name: 'either',
  lookup: (strand) => (value) => [...new Set([LABELS, TEXTS].flatMap(({ lookup }) => lookup(strand)(value)))],
};
const byCodes = (codes: readonly string[]): Reading => ({
  name: 'codes',
  lookup: (strand) => printed(codeLookup(codes.slice(0, strand.order.length)), strand),
});

const isCode = ({ link }: Job, value: string): boolean =>
  link.missing?.some((code) => fold(code) === fold(value) || (numberOf(code) ?? NaN) === numberOf(value)) ?? false;

export function meaningOf(job: Job, strand: Strand, lookup: Lookup, value: string): Meaning {
  if (isBlank(value)) return 'an empty cell';
  if (isCode(job, value)) return 'a missing code';
  const found = lookup(value);
  if (found.length) return found.length === 1 ? found[0] : undefined;
  if (isNoAnswer(value)) return 'no answer';
  return isDoubleMark(value, lookup) || (/^\D+$/.test(value) && isDoubleMark(value, lookupsOf(strand.item).letters))
    ? 'a double mark'
    : undefined;
}

const sizeOf = (strands: readonly Strand[]): number =>
  strands.reduce((most, { order }) => Math.max(most, order.length), 0);
const spoken = (job: Job, { values }: Strand): Strand['values'] =>
  values.filter(({ value }) => !isBlank(value) && !isCode(job, value) && !isNoAnswer(value));

function trial(job: Job): {
  meanings: (strand: Strand, reading: Reading) => Meaning[];
  fits: (strand: Strand, reading: Reading) => boolean;
} {
  const known = new Map<Reading, Map<Strand, Meaning[]>>();
  function meanings(strand: Strand, reading: Reading): Meaning[] {
    const own = known.get(reading) ?? new Map<Strand, Meaning[]>();
    if (!own.has(strand)) {
      const lookup = reading.lookup(strand);
      known.set(
        reading,
        own.set(
          strand,
          strand.values.map(({ value }) => meaningOf(job, strand, lookup, value)),
        ),
      );
    }
    return own.get(strand)!;
  }
  return { meanings, fits: (strand, reading) => !meanings(strand, reading).includes(undefined) };
}

function wayOf({ name }: Reading, strands: readonly Strand[]): Way {
  if (name === 'labels' || name === 'texts')
    return { description: `The cells hold the options' ${name}`, clauses: { cells: name } };
  const size = sizeOf(strands);
  return codesWay(name === 'letters' ? LETTERS.slice(0, size) : numbersFrom(1, size));
}

const codesWay = (codes: string[]): Way => ({
  description: `${codes[0]} is the first option, ${codes[1]} the second`,
  clauses: { codes },
});

function refuseRightOrWrong(job: Job, strands: readonly Strand[]): void {
  const values = strands
    .flatMap((strand) => strand.values)
    .filter(({ value }) => !isBlank(value) && !isNoAnswer(value) && (!isCode(job, value) || numberOf(value) === 0));
  const kinds = new Set(values.map(({ value }) => numberOf(value) ?? fold(value)));
  const harmless = ({ item }: Strand): boolean =>
    item.kind === 'choice' &&
    item.options.length === 2 &&
    item.options.every(({ label, key }) => label === (key ? '1' : '0'));
  const worded = (strand: Strand): boolean =>
    spoken(job, strand).every(({ value }) => numberOf(value) === undefined && EITHER.lookup(strand)(value).length);
  if (
    kinds.size < 2 ||
    !values.every(({ value }) => RIGHT_OR_WRONG.test(fold(value))) ||
    strands.every(harmless) ||
    strands.every(worded)
  )
    return;
  const { fits } = trial(job);
  throw undecided(
    {
      ...values[0].place(),
      message: `The answers are all ${listed([...kinds].map(String).sort(), 'or')}, which looks like right and wrong, but these are choice items and need the option that each student chose. Export the responses, or make them scored items: \`scale correct 0 1\` and \`item ${strands[0].item.id} on correct needs …\`.`,
    },
    [
      ...[LABELS, TEXTS]
        .filter((reading) => strands.every((strand) => fits(strand, reading)))
        .map((reading) => wayOf(reading, strands)),
      ...(sizeOf(strands) === 2 && kinds.has(0) ? [codesWay(['0', '1'])] : []),
    ],
  );
}

/** Names the values that no reading explains, under the reading that explains most. */
function misfits(job: Job, strands: readonly Strand[], readingOf: (strand: Strand) => Reading): Mismatch {
  const { meanings, fits } = trial(job);
  const strays = strands.flatMap((strand) =>
    strand.values
      .filter((_, at) => meanings(strand, readingOf(strand))[at] === undefined)
      .map((entry) => ({ ...entry, strand })),
  );
  const size = sizeOf(strands);
  const shifts = [numbersFrom(0, size), numbersFrom(1, size), LETTERS.slice(0, size)].filter((codes) => {
    const reading = byCodes(codes);
    return !job.link.codes && strands.every((strand) => fits(strand, reading));
  });
  const groups = [...groupBy(strays, ({ value }) => value.trim()).values()];
  const isOption = (value: string): boolean => job.test.items.some((item) => !item.omit && namesOption(item, value));
  const codes = groups
    .map(([{ value }]) => value.trim())
    .filter((value) => !isOption(value) && !typedAsDate(value).length);
  const ways = [
    ...shifts.map(codesWay),
    ...(codes.length && groups.length <= 4
      ? [
          {
            description: `${listed(codes.map(shown))} ${codes.length > 1 ? 'mean' : 'means'} no answer`,
            clauses: { missing: codes },
          },
        ]
      : []),
  ];
  const problems = groups.slice(0, 10).map((same, index): Problem => {
    const [{ value, strand, place }] = same;
    const { item } = strand;
    const labels = labelsOf(item);
    const rivals = readingOf(strand)
      .lookup(strand)(value)
      .map((option) => labels[option]);
    const count = same.reduce((sum, entry) => sum + entry.count, 0);
    const texts = item.kind === 'choice' && readingOf(strand) !== LABELS && item.options.some(({ text }) => text);
    const options = listed(
      item.kind === 'choice' && texts
        ? item.options.map(({ label, text }) => (text ? `${label} ${shown(text)}` : label))
        : labels,
    );
    const sentences = [
      `${shown(value)} in ${shown(strand.header)} ${rivals.length ? `could be option ${listed(rivals, 'or')} of item ${item.id}` : `is no ${item.kind === 'choice' ? 'option' : 'category'} of item ${item.id}, which has ${options}`}${count > 1 ? ` (${counted(count, 'such cell')})` : ''}.`,
      typedAsDate(value).length
        ? ' A spreadsheet seems to have turned it into a date: retype it in a column formatted as text.'
        : '',
      !index && shifts.length
        ? ` The file seems to be coded ${shifts[0][0]} to ${shifts[0].at(-1)}${/\d/.test(shifts[0][0] + labels[0]) && numberOf(labels[0]) !== undefined && numberOf(shifts[0][0]) !== undefined ? `, shifted from the test's ${labels[0]} to ${labels.at(-1)}` : ''}.`
        : '',
      index ? '' : advice(ways) || ' Correct the cell, or the test.',
      index === 9 && groups.length > 10 ? ` ${counted(groups.length - 10, 'more value')} did not fit.` : '',
    ];
    return { ...place(), message: sentences.join('') };
  });
  return new Mismatch(problems, ways);
}

export const namesOption = (item: Item, value: string): boolean =>
  [...labelsOf(item), ...(item.kind === 'choice' ? item.options.map(({ text }) => text) : [])].some(
    (name) => name !== undefined && (fold(name) === fold(value) || (numberOf(name) ?? NaN) === numberOf(value)),
  );

/** Numbers that never reach the last option could as well count from 0. */
function refuseLooseNumbers(job: Job, strands: readonly Strand[]): void {
  const loose = strands.filter(({ item }) => !lookupsOf(item).numeric);
  const [first] = loose.flatMap((strand) => spoken(job, strand));
  if (!first) return;
  const size = sizeOf(loose);
  const scales = new Set(
    job.test.items.flatMap((item) =>
      item.kind === 'scored' && !lookupsOf(item).numeric ? [item.scale.labels.join('\0')] : [],
    ),
  );
  if (
    loose[0].item.kind === 'scored' &&
    [...scales].some((labels) => scales.has(labels.split('\0').reverse().join('\0')))
  )
    throw undecided(
      {
        ...first.place(),
        message:
          'The file has numbers, and the test has a scale in both directions, so it is not clear which way they run. If the numbers mean the same words on every item, label the scales with them, as in `scale reversed 4 3 2 1`.',
      },
      [{ ...codesWay(numbersFrom(1, size)), description: "1 is the lowest category of each item's own scale" }],
    );
  if (
    isCode(job, '0') ||
    loose.some((strand) => spoken(job, strand).some(({ value }) => numberOf(value) === strand.order.length))
  )
    return;
  throw undecided(
    {
      ...first.place(),
      message:
        'The answers are numbers, none of them 0 or that of a last option, so they could count from 1 or from 0.',
    },
    [1, 0].map((start) => codesWay(numbersFrom(start, size))),
  );
}

function readKind(job: Job, strands: readonly Strand[]): (strand: Strand) => Reading {
  const { cells } = job.link;
  const { meanings, fits } = trial(job);
  const hasTexts = ({ item }: Strand): boolean => item.kind === 'choice' && item.options.some(({ text }) => text);
  const accept = (readingOf: (strand: Strand) => Reading): ((strand: Strand) => Reading) => {
    if (strands.every((strand) => fits(strand, readingOf(strand)))) return readingOf;
    throw misfits(job, strands, readingOf);
  };
  if (cells) return accept((strand) => (cells === 'texts' && hasTexts(strand) ? TEXTS : LABELS));
  if (strands[0].item.kind === 'choice') refuseRightOrWrong(job, strands);

  function refuseRivals(among: readonly Strand[], readings: Reading[]): void {
    for (const strand of among) {
      const [one, ...others] = readings.map((reading) => meanings(strand, reading));
      const at = one.findIndex((meaning, index) =>
        others.some(
          (other) => other[index] !== meaning && typeof meaning === 'number' && typeof other[index] === 'number',
        ),
      );
      if (at < 0) continue;
      const { value, place } = strand.values[at];
      const options = readings.map(
        (reading) =>
          `option ${labelsOf(strand.item)[meanings(strand, reading)[at] as number]} by its ${reading === LABELS ? 'label' : reading === TEXTS ? 'text' : 'position'}`,
      );
      throw undecided(
        {
          ...place(),
          message: `${shown(value)} in ${shown(strand.header)} could be ${listed(options, 'or')}, of item ${strand.item.id}.`,
        },
        readings.map((reading) => wayOf(reading, strands)),
      );
    }
  }
  const whole = (reading: Reading): boolean => strands.every((strand) => fits(strand, reading));
  const found = (whole(LABELS) ? [LABELS, TEXTS] : [TEXTS, BY_LETTER, BY_NUMBER]).filter(whole);
  if (found.length > 1) refuseRivals(strands, found);
  if (found[0] === BY_NUMBER) refuseLooseNumbers(job, strands);
  if (found.length) return () => found[0];

  // Some items by label and some by text, as where only some have texts. A stray number is not taken for a text.
  const options = (strand: Strand): Reading[] =>
    lookupsOf(strand.item).numeric || !hasTexts(strand) ? [LABELS, TEXTS] : [LABELS, TEXTS, EITHER];
  const misses = (strand: Strand, reading: Reading): number =>
    meanings(strand, reading).filter((meaning) => meaning === undefined).length;
  const own = new Map(
    strands.map((strand) => [
      strand,
      options(strand).reduce((a, b) => (misses(strand, b) < misses(strand, a) ? b : a)),
    ]),
  );
  const total = (readingOf: (strand: Strand) => Reading): number =>
    strands.reduce((sum, strand) => sum + misses(strand, readingOf(strand)), 0);
  const mixed = (strand: Strand): Reading => own.get(strand)!;
  if (!total(mixed))
    refuseRivals(
      strands.filter((strand) => fits(strand, LABELS) && fits(strand, TEXTS)),
      [LABELS, TEXTS],
    );
  return accept([mixed, () => BY_LETTER, () => BY_NUMBER].reduce((a, b) => (total(b) < total(a) ? b : a)));
}

export function readingsOf(job: Job, strands: readonly Strand[]): Map<Strand, Reading> {
  const { codes } = job.link;
  const coded = codes && byCodes(codes);
  // Codes are for the items that they can describe, so that right/wrong items may stand beside coded ones.
  const takesCodes = (strand: Strand): boolean =>
    coded !== undefined &&
    (strand.item.kind === 'choice' ? strand.order.length <= codes!.length : strand.order.length === codes!.length) &&
    spoken(job, strand).some(({ value }) => codeLookup(codes!)(value).length);
  const readings = new Map<Strand, Reading>();
  for (const [kind, same] of groupBy(strands, (strand) => (takesCodes(strand) ? 'coded' : strand.item.kind))) {
    const { fits } = trial(job);
    if (kind === 'coded' && !same.every((strand) => fits(strand, coded!))) throw misfits(job, same, () => coded!);
    const readingOf = kind === 'coded' ? () => coded! : readKind(job, same);
    for (const strand of same) readings.set(strand, readingOf(strand));
  }
  return readings;
}
