// What each column's values mean: every one is an option or a blank, and the file's own key agrees with the stars.
import { labelsOf } from '../../qmatrix/test.js';
import { listed } from '../../wording.js';
import type { Collected, Slot } from '../rows/collect.js';
import { filled, nameOf, type Job } from '../job.js';
import type { Layout } from '../layout/layout.js';
import { marksIn } from './options.js';
import { readingsOf } from './readings.js';
import { Mismatch, undecided, type Place, type Way } from '../refusal.js';
import { numberInId, shown } from '../spelling.js';
import { checkSlips } from './slips.js';
import { checkStems } from './stems.js';
import { BY_LETTER, BY_NUMBER, LABELS, TEXTS, Trials, type Reading, type Strand } from './strands.js';
import { countsOf, OVERFLOW } from '../rows/tokens.js';
import { COLUMN_NUMBER } from '../vocabulary.js';
import { formHint, formWays, placer, type Sitting } from './versions.js';

/** So many answers are hardly all wrong by chance. */
const FEWEST_WRONG = 12;

export interface Source {
  job: Job;
  layout: Layout;
  collected: Collected;
}

export interface Placed extends Strand {
  slot: Slot;
  sitting: Sitting;
}

export interface Interpretation {
  sittings: readonly Sitting[];
  answers: Placed[];
  /** The file's own, from columns or from rows. */
  keys: Placed[];
  /** Columns with answers to no item of the test. */
  spare: Slot[];
  readings: Map<Strand, Reading>;
  trials: Trials;
  notices: string[];
}

function valuesOf({ layout, collected }: Source, { tokens, column }: Slot, entries: Int32Array): Strand['values'] {
  const { cells } = tokens;
  const counts = countsOf(tokens.cellsOf(entries));
  const place = (token: number): Place => ({
    line:
      layout.kind === 'long'
        ? tokens.lines[token]
        : collected.roster.lineOf(entries.find((entry) => cells[entry] === token)!),
    column: column + 1,
  });
  const examples = (): string => listed(tokens.values.slice(-3).map(shown));
  if (counts[OVERFLOW])
    throw new Mismatch({
      ...place(OVERFLOW),
      message: `This column has more than 250 different values, such as ${examples()}, so it does not hold an item's options.`,
    });
  return tokens.values.flatMap((value, token) =>
    counts[token] ? [{ value, token, count: counts[token], place: () => place(token) }] : [],
  );
}

function ignoreWay({ headers, pairs }: Layout, description: string, slots: readonly Slot[]): Way {
  const names = slots.map(({ column, header, key }) => (pairs.length && !key ? header : nameOf(headers, column)));
  return { description, clauses: { ignore: [...new Set(names)] } };
}

function checkKeys({ job, layout }: Source, { answers, keys, readings, trials }: Interpretation): void {
  const readingOf = new Map(answers.map((strand) => [strand.item, readings.get(strand)!]));
  const wrong = keys.flatMap((strand) => {
    const { item } = strand;
    if (item.kind !== 'choice') return [];
    // A key may be written otherwise than the answers: a letter beside their texts.
    const reading =
      [readingOf.get(item) ?? LABELS, LABELS, TEXTS, BY_LETTER, BY_NUMBER].find((candidate) =>
        trials.fits([strand], candidate),
      ) ?? LABELS;
    const meanings = trials.meanings(strand, reading);
    const stars = listed(item.options.filter(({ key }) => key).map(({ label }) => label));
    return strand.values.flatMap(({ value, place }, at) => {
      const meaning = meanings[at];
      const marks = typeof meaning === 'number' ? [meaning] : (marksIn(value, reading.lookup(strand)) ?? []);
      if (meaning !== undefined && marks.every((mark) => item.options[mark].key)) return [];
      const said = listed(marks.map((mark) => item.options[mark].label)) || shown(value);
      return [{ strand, place, said: `${said} for ${item.id}, where the test stars ${stars}` }];
    });
  });
  if (!wrong.length) return;
  const { form } = wrong[0].strand.sitting;
  const slots = wrong.map(({ strand }) => strand.slot);
  const ways = formWays(job.test).filter(({ clauses }) => clauses.form !== form?.name && job.link.forms === undefined);
  // A few slips in a key are believable. Many are another version.
  if (slots.every(({ key }) => key) && 4 * slots.length <= keys.length)
    ways.push(ignoreWay(layout, "The stars are right, and the file's key is not", slots));
  const said =
    wrong
      .slice(0, 3)
      .map((other) => other.said)
      .join('; ') + (wrong.length > 3 ? `; and ${wrong.length - 3} more` : '');
  throw undecided(
    {
      ...wrong[0].place(),
      message: `The file's own key contradicts the test${form ? `'s form ${form.name}` : ''}: it has ${said}. If this is another version, declare its order in a form, as in ${formHint(job.test, form?.name ?? 'B')}. Otherwise correct the star.`,
    },
    ways,
  );
}

/** Some scanners' reports print only the wrong answers, and a dot or a dash for a right one. */
function checkRightAnswers({ answers, readings, trials }: Interpretation): void {
  const marks: Strand['values'] = [];
  let wrong = 0;
  for (const strand of answers) {
    const { item, values } = strand;
    if (item.kind !== 'choice') continue;
    for (const [at, meaning] of trials.meanings(strand, readings.get(strand)!).entries())
      if (typeof meaning === 'number') {
        if (item.options[meaning].key) return;
        wrong += values[at].count;
      } else if (meaning !== 'a missing code' && /^[-.*_]$/.test(values[at].value.trim())) marks.push(values[at]);
  }
  if (wrong < FEWEST_WRONG || 2 * marks.length < answers.length) return;
  const mark = marks[0].value.trim();
  throw undecided(
    {
      ...marks[0].place(),
      message: `No answer in this file is right, so ${shown(mark)} may stand for a right answer. If it does, export the options that students chose instead.`,
    },
    [{ description: 'It means no answer', clauses: { missing: [mark] } }],
  );
}

/** A question beyond the test's may have shifted the numbers after it, unless something shows that they are right. */
function checkSpare({ job, layout }: Source, { answers, keys, readings, spare }: Interpretation): void {
  if (!spare.length) return;
  const numbered = answers.filter(({ slot }) => !slot.item);
  const confirmed =
    keys.length > 0 ||
    numbered.every((strand) => readings.get(strand) === TEXTS) ||
    numbered.every(({ item, slot }) => numberInId(item.id) === slot.number && !COLUMN_NUMBER.test(slot.header));
  if (!spare.some(({ item }) => item) && (job.link.match || (confirmed && spare.every(({ number }) => number !== 0))))
    return;
  const leave = ignoreWay(layout, 'Leave them out', spare);
  const headers = listed(spare.map(({ header }) => shown(header)));
  throw undecided(
    {
      line: layout.headerLine || undefined,
      column: spare[0].column + 1,
      message: `The file has answers under ${headers}, for which the ${answers[0]?.sitting.form ? 'form' : 'test'} has no item, so the others may be out of step too. Keep a dropped item's place with \`item ID omit\`.`,
    },
    spare[0].number === 0 && !layout.pairs.length
      ? [
          {
            description: 'The questions are counted from 0',
            clauses: { answers: nameOf(layout.headers, spare[0].column) },
          },
          leave,
        ]
      : [leave],
  );
}

function interpretAs(source: Source, sittings: readonly Sitting[], byNumber: boolean): Interpretation {
  const { job, layout, collected } = source;
  const [answers, keys]: Placed[][] = [[], []];
  const spare = new Set<Slot>();
  const linked = new Set(collected.slots.filter(({ by }) => by === 'link').map(({ item }) => item));
  for (const sitting of sittings) {
    const { form, entries } = sitting;
    const itemOf = placer(job, collected.slots, form, byNumber, layout.headerLine || undefined);
    const orders = new Map(form?.items.map(({ id, order }) => [id, order]));
    for (const slot of collected.slots) {
      const item = itemOf(slot);
      if (item?.omit || (linked.has(item) && slot.by !== 'link' && !slot.key)) continue;
      if (!item || (form && !orders.has(item.id))) {
        const { cells, values } = slot.tokens;
        const spoken = new Set(filled(job, values));
        if (!slot.key && spoken.size && entries.some((entry) => spoken.has(values[cells[entry]]))) spare.add(slot);
        continue;
      }
      const labels = labelsOf(item);
      const order = (orders.get(item.id) ?? labels).map((label) => labels.indexOf(label));
      const strandOf = (some: Int32Array): Placed => ({
        item,
        slot,
        sitting,
        header: slot.header,
        order,
        values: valuesOf(source, slot, some),
      });
      (slot.key ? keys : answers).push(strandOf(entries));
      if (sitting.keys.length && !slot.key) keys.push(strandOf(Int32Array.from(sitting.keys)));
    }
  }
  const notices = checkStems(source, answers);
  const trials = new Trials(job);
  const filledKeys = keys.filter((strand) => strand.item.kind === 'choice' && trials.spoken(strand).length);
  const interpretation = {
    sittings,
    answers,
    keys: filledKeys,
    spare: [...spare],
    readings: readingsOf(trials, answers),
    trials,
    notices,
  };
  notices.push(...checkSlips(source, interpretation));
  checkRightAnswers(interpretation);
  checkKeys(source, interpretation);
  checkSpare(source, interpretation);
  return interpretation;
}

/** Under a form that reorders the items, Q1, Q2… may be their ids or the printed numbers. Keys or texts may tell. */
export function interpret(source: Source, sittings: readonly Sitting[]): Interpretation {
  const { job, layout, collected } = source;
  const slots = collected.slots.filter(({ key }) => !key);
  const counting =
    !job.link.match && slots.every(({ by, number }) => by === 'id' && number !== undefined && number <= slots.length);
  const printed = (form: Sitting['form']): boolean =>
    layout.kind === 'wide' && slots.every(({ item }, at) => form?.items[at]?.id === item!.id);
  const torn = counting
    ? slots.find(({ item, number }) => sittings.some(({ form }) => form && form.items[number! - 1]?.id !== item!.id))
    : undefined;
  if (!torn || sittings.every(({ form }) => printed(form))) return interpretAs(source, sittings, false);

  const [byId, byNumber] = [false, true].map((numbers) => {
    try {
      return interpretAs(source, sittings, numbers);
    } catch (error) {
      if (error instanceof Mismatch) return error;
      throw error;
    }
  });
  const fitting = [byId, byNumber].filter((outcome): outcome is Interpretation => !(outcome instanceof Mismatch));
  if (!fitting.length) throw byNumber as Mismatch;
  if (fitting.length > 1)
    throw undecided(
      {
        line: layout.headerLine,
        column: torn.column + 1,
        message: `${shown(torn.header)} could be the item ${torn.item!.id}, or question ${torn.number} as the form prints it.`,
      },
      [
        { description: 'Headers are the printed numbers, as a scanner writes them', clauses: { match: 'numbers' } },
        { description: "Headers are the items' ids", clauses: { match: 'ids' } },
      ],
    );
  layout.notes.decisions.push(
    `Headers such as ${shown(torn.header)} are ${fitting[0] === byId ? "items' ids" : 'printed numbers'}: only so does the file fit its form.`,
  );
  return fitting[0];
}
