// Names the values that are no options, and what to write about them.
import type { Problem } from '../../errors.js';
import { groupBy } from '../../lists.js';
import { analysedItems, labelsOf } from '../../qmatrix/test.js';
import { counted, listed } from '../../wording.js';
import { typedAsDate } from '../dates.js';
import { LETTERS, namesOption, numbersFrom } from './options.js';
import { advice, Mismatch, type Way } from '../refusal.js';
import { numberOf, shown } from '../spelling.js';
import { byCodes, codesWay, EITHER, hasTexts, sizeOf, type Reading, type Strand, type Trials } from './strands.js';

const MOST_NAMED = 10;
/** More kinds of stray than this are not codes for no answer. */
const MOST_CODES = 4;

function complaint(strand: Strand, value: string): string {
  const { item, header } = strand;
  const labels = labelsOf(item);
  const rivals = EITHER.lookup(strand)(value).map((option) => labels[option]);
  const cell = `${shown(value)} in ${shown(header)}`;
  if (rivals.length > 1) return `${cell} could be option ${listed(rivals, 'or')} of item ${item.id}`;
  if (item.kind === 'scored') return `${cell} is no category of item ${item.id}, which has ${listed(labels)}`;
  if (rivals.length) return `${cell} names an option of item ${item.id} in another way than the other cells do`;
  const options =
    hasTexts(strand) && value.trim().length > 1
      ? item.options.map(({ label, text }) => `${label} ${shown(text ?? '')}`)
      : labels;
  return `${cell} is no option of item ${item.id}, which has ${listed(options)}`;
}

function shiftTo(codes: readonly string[], { item }: Strand): string {
  const labels = labelsOf(item);
  const shifted = [codes[0], labels[0]].every((label) => numberOf(label) !== undefined);
  return ` The file seems to be coded ${codes[0]} to ${codes.at(-1)}${shifted ? `, shifted from the test's ${labels[0]} to ${labels.at(-1)}` : ''}.`;
}

export function misfits(trials: Trials, strands: readonly Strand[], readingOf: (strand: Strand) => Reading): Mismatch {
  const { test, link } = trials.job;
  const strays = strands.flatMap((strand) => {
    const meanings = trials.meanings(strand, readingOf(strand));
    return strand.values.filter((_, at) => meanings[at] === undefined).map((entry) => ({ ...entry, strand }));
  });
  const groups = [...groupBy(strays, ({ value }) => value.trim())];
  const size = sizeOf(strands);
  // Scales of other lengths, such as right and wrong, may stand beside a shifted one.
  const alike = strands.filter(({ item, order }) => item.kind === 'choice' || order.length === size);
  const shifts = [numbersFrom(0, size), numbersFrom(1, size), LETTERS.slice(0, size)].filter(
    (codes) => !link.codes && alike.includes(strays[0].strand) && trials.fits(alike, byCodes(codes)),
  );
  const isDate = (value: string): boolean => typedAsDate(value).length > 0;
  const missing =
    groups.length > MOST_CODES
      ? []
      : groups
          .map(([value]) => value)
          .filter((value) => !isDate(value) && !analysedItems(test).some((item) => namesOption(item, value)));
  const ways: Way[] = shifts.map(codesWay);
  if (missing.length)
    ways.push({
      description: `${listed(missing.map(shown))} ${missing.length > 1 ? 'mean' : 'means'} no answer`,
      clauses: { missing },
    });

  const problems = groups.slice(0, MOST_NAMED).map(([value, same]): Problem => {
    const count = same.reduce((sum, entry) => sum + entry.count, 0);
    const often = count > 1 ? ` (${counted(count, 'such cell')})` : '';
    const date = isDate(value)
      ? ' A spreadsheet seems to have turned it into a date: retype it in a column formatted as text.'
      : '';
    return { ...same[0].place(), message: `${complaint(same[0].strand, value)}${often}.${date}` };
  });
  if (shifts.length) problems[0].message += shiftTo(shifts[0], strays[0].strand);
  problems[0].message += advice(ways) || ' Correct the cell, or the test.';
  if (groups.length > MOST_NAMED)
    problems.at(-1)!.message += ` ${counted(groups.length - MOST_NAMED, 'more value')} did not fit.`;
  return new Mismatch(problems, ways);
}
