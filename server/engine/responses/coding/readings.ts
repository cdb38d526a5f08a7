// Settles how a file's cells name options: by one reading that fits them all and has no rival.
import { groupBy } from '../../lists.js';
import { labelsOf, type Item } from '../../qmatrix/test.js';
import { listed } from '../../wording.js';
import { misfits } from './misfits.js';
import { codeLookup, LETTERS, lookupsOf, numbersFrom } from './options.js';
import { undecided, type Way } from '../refusal.js';
import { fold, numberOf, shown } from '../spelling.js';
import {
  BY_LETTER,
  BY_NUMBER,
  byCodes,
  codesWay,
  EITHER,
  hasTexts,
  LABELS,
  sizeOf,
  TEXTS,
  type Reading,
  type Strand,
  type Trials,
} from './strands.js';
import { RIGHT_OR_WRONG } from '../vocabulary.js';

type ReadingOf = (strand: Strand) => Reading;

const cheapest = <Thing>(things: readonly Thing[], costOf: (thing: Thing) => number): Thing =>
  things.reduce((a, b) => (costOf(b) < costOf(a) ? b : a));

function wayOf({ name }: Reading, strands: readonly Strand[]): Way {
  if (name === 'labels' || name === 'texts')
    return { description: `The cells hold the options' ${name}`, clauses: { cells: name } };
  return codesWay(name === 'letters' ? LETTERS.slice(0, sizeOf(strands)) : numbersFrom(1, sizeOf(strands)));
}

/** Scores of 0 and 1 fit many labels and positions, and would be read as options without a sign of trouble. */
function refuseRightOrWrong(trials: Trials, strands: readonly Strand[]): void {
  const values = strands.flatMap((strand) => [
    ...trials.spoken(strand),
    ...strand.values.filter(({ value }) => numberOf(value) === 0),
  ]);
  if (!values.every(({ value }) => RIGHT_OR_WRONG.test(fold(value)))) return;
  const kinds = new Set(values.map(({ value }) => numberOf(value) ?? fold(value)));
  const labelledSo = ({ item }: Strand): boolean =>
    item.kind === 'choice' && item.options.every(({ label, key }) => label === (key ? '1' : '0'));
  const worded = (strand: Strand): boolean =>
    trials.spoken(strand).every(({ value }) => numberOf(value) === undefined && EITHER.lookup(strand)(value).length);
  if (kinds.size < 2 || strands.every(labelledSo) || strands.every(worded)) return;
  throw undecided(
    {
      ...values[0].place(),
      message: `The answers are all ${listed([...kinds].map(String).sort(), 'or')}, which looks like right and wrong, but these are choice items and need the option that each student chose. Export the responses, or make them scored items: \`scale correct 0 1\` and \`item ${strands[0].item.id} on correct needs …\`.`,
    },
    [
      ...[LABELS, TEXTS]
        .filter((reading) => !trials.isMissing('0') && trials.fits(strands, reading))
        .map((reading) => wayOf(reading, strands)),
      ...(sizeOf(strands) === 2 && kinds.has(0) ? [codesWay(['0', '1'])] : []),
    ],
  );
}

/** Positions as numbers could count from 0 if they never reach a last option, and either way on a reversed scale. */
function refuseLooseNumbers(trials: Trials, strands: readonly Strand[]): void {
  const loose = strands.filter(({ item }) => !lookupsOf(item).numeric);
  const [first] = loose.flatMap((strand) => trials.spoken(strand));
  if (!first) return;
  const [fromOne, fromZero] = [1, 0].map((start) => codesWay(numbersFrom(start, sizeOf(loose))));
  const scales = new Set(loose.flatMap(({ item }) => (item.kind === 'scored' ? [item.scale.labels.join('\0')] : [])));
  if ([...scales].some((labels) => scales.has(labels.split('\0').reverse().join('\0'))))
    throw undecided(
      {
        ...first.place(),
        message:
          'The file has numbers, and the test has a scale in both directions, so it is not clear which way they run. If the numbers mean the same words on every item, label the scales with them, as in `scale reversed 4 3 2 1`.',
      },
      [{ ...fromOne, description: "1 is the lowest category of each item's own scale" }],
    );
  const reachesLast = (strand: Strand): boolean =>
    trials.spoken(strand).some(({ value }) => numberOf(value) === strand.order.length);
  // Nobody counts "Option 1" or A1 from 0.
  if (trials.isMissing('0') || /\p{L}/u.test(first.value) || loose.some(reachesLast)) return;
  throw undecided(
    {
      ...first.place(),
      message:
        'The answers are numbers, none of them 0 or that of a last option, so they could count from 1 or from 0.',
    },
    [fromOne, fromZero],
  );
}

function refuseRivals(trials: Trials, strands: readonly Strand[], readings: readonly Reading[]): void {
  for (const strand of strands) {
    const { item, header, values } = strand;
    const named = (at: number): { reading: Reading; option: number }[] =>
      readings.flatMap((reading) =>
        [trials.meanings(strand, reading)[at]]
          .filter((option) => typeof option === 'number')
          .map((option) => ({ reading, option })),
      );
    const at = values.findIndex((_, index) => new Set(named(index).map(({ option }) => option)).size > 1);
    if (at < 0) continue;
    const options = named(at).map(
      ({ reading, option }) =>
        `option ${labelsOf(item)[option]} by its ${reading === LABELS ? 'label' : reading === TEXTS ? 'text' : 'position'}`,
    );
    throw undecided(
      {
        ...values[at].place(),
        message: `For item ${item.id}, ${shown(values[at].value)} in ${shown(header)} could be ${listed(options, 'or')}.`,
      },
      named(at).map(({ reading }) => wayOf(reading, strands)),
    );
  }
}

/** Some items by label and some by text, as where only some have texts. A stray number is not taken for a text. */
function mixedReading(trials: Trials, strands: readonly Strand[]): ReadingOf {
  const own = new Map(
    strands.map((strand) => {
      const readings = hasTexts(strand) && !lookupsOf(strand.item).numeric ? [LABELS, TEXTS, EITHER] : [LABELS, TEXTS];
      return [strand, cheapest(readings, (reading) => trials.cost(strand, reading))];
    }),
  );
  return (strand) => own.get(strand)!;
}

/** Where nothing fits, the reading that explains most, so that only the real strays are named. */
function likeliestReading(trials: Trials, strands: readonly Strand[]): ReadingOf {
  const { cells } = trials.job.link;
  if (cells) return (strand) => (cells === 'texts' && hasTexts(strand) ? TEXTS : LABELS);
  if (strands[0].item.kind === 'choice') refuseRightOrWrong(trials, strands);
  const costOf = (readingOf: ReadingOf): number =>
    strands.reduce((sum, strand) => sum + trials.cost(strand, readingOf(strand)), 0);
  const fitting = (trials.fits(strands, LABELS) ? [LABELS, TEXTS] : [TEXTS, BY_LETTER, BY_NUMBER]).filter((reading) =>
    trials.fits(strands, reading),
  );
  if (fitting.length) {
    refuseRivals(trials, strands, fitting);
    const reading = cheapest(fitting, (candidate) => costOf(() => candidate));
    if (reading === BY_NUMBER) refuseLooseNumbers(trials, strands);
    return () => reading;
  }
  const mixed = mixedReading(trials, strands);
  if (!strands.every((strand) => trials.fits([strand], mixed(strand))))
    return cheapest([mixed, () => BY_LETTER, () => BY_NUMBER], costOf);
  const both = strands.filter((strand) => trials.fits([strand], LABELS) && trials.fits([strand], TEXTS));
  refuseRivals(trials, both, [LABELS, TEXTS]);
  return mixed;
}

export function readingsOf(trials: Trials, strands: readonly Strand[]): Map<Strand, Reading> {
  const { codes = [] } = trials.job.link;
  const [coded, isCode] = [byCodes(codes), codeLookup(codes)];
  // Codes are for the items that they can describe, so that right/wrong items may stand beside coded ones.
  function kindOf(strand: Strand): Item['kind'] | 'coded' {
    const { item, order } = strand;
    const described = item.kind === 'choice' ? codes.length > 0 : order.length === codes.length;
    return described && trials.spoken(strand).some(({ value }) => isCode(value).length) ? 'coded' : item.kind;
  }
  const readings = new Map<Strand, Reading>();
  for (const [kind, same] of groupBy(strands, kindOf)) {
    const readingOf = kind === 'coded' ? () => coded : likeliestReading(trials, same);
    if (!same.every((strand) => trials.fits([strand], readingOf(strand)))) throw misfits(trials, same, readingOf);
    for (const strand of same) readings.set(strand, readingOf(strand));
  }
  return readings;
}
