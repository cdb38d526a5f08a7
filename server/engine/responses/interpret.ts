// From tokens to codes: every value is an option or a blank, and the file's own key agrees with the stars.
import { InputError } from '../errors.js';
import { analysedItems, labelsOf, type Item } from '../qmatrix/test.js';
import { counted, listed } from '../wording.js';
import type { Account } from './account.js';
import { ABSENT, BLANK, sharedBytes } from './coded.js';
import type { Collected, Slot } from './collect.js';
import { filled, nameOf, type Job } from './job.js';
import type { Layout } from './layout.js';
import { marksIn } from './options.js';
import { numberInId } from './questions.js';
import { meaningOf, readingsOf, type Reading, type Strand } from './readings.js';
import { Mismatch, undecided, type Place } from './refusal.js';
import { groupBy, shown } from './spelling.js';
import { OVERFLOW } from './tokens.js';
import { formHint, formWays, placer, type Sitting } from './versions.js';

interface Placed extends Strand {
  slot: Slot;
  sitting: Sitting;
  key: boolean;
  /** The token of each value. */
  tokens: number[];
}

export interface Interpretation {
  strands: Placed[];
  readings: Map<Strand, Reading>;
  /** Columns with answers to no item of the test. */
  spare: Slot[];
}

export interface Source {
  job: Job;
  layout: Layout;
  collected: Collected;
}

function valuesOf(
  { layout, collected }: Source,
  { tokens, column }: Slot,
  entries: Int32Array | number[],
): Pick<Placed, 'values' | 'tokens'> {
  const { cells } = tokens;
  const counts = new Int32Array(OVERFLOW + 1);
  for (let at = 0; at < entries.length; at++) counts[cells[entries[at]]]++;
  const place = (token: number): Place => ({
    line:
      layout.kind === 'long'
        ? tokens.lines[token]
        : collected.roster.lines[entries.find((entry) => cells[entry] === token)!],
    column: column + 1,
  });
  if (counts[OVERFLOW])
    throw new Mismatch({
      ...place(OVERFLOW),
      message: `This column has more than 250 different values, such as ${listed(tokens.values.slice(-3).map(shown))}, so it does not hold an item's options.`,
    });
  const seen = [...tokens.values.keys()].filter((token) => counts[token]);
  return {
    tokens: seen,
    values: seen.map((token) => ({ value: tokens.values[token], count: counts[token], place: () => place(token) })),
  };
}

function checkKeys({ job }: Source, { strands, readings }: Interpretation): void {
  const wrong = strands.flatMap((strand) => {
    const { item, key, values } = strand;
    if (!key || item.kind !== 'choice') return [];
    const lookup = readings.get(strand)!.lookup(strand);
    return values.flatMap(({ value, place }) => {
      const meaning = meaningOf(job, strand, lookup, value);
      const marks = typeof meaning === 'number' ? [meaning] : (marksIn(value, lookup) ?? []);
      const stars = listed(item.options.filter((option) => option.key).map(({ label }) => label));
      return marks.every((mark) => item.options[mark].key)
        ? []
        : [
            {
              strand,
              place,
              said: `${listed(marks.map((mark) => item.options[mark].label))} for ${item.id}, where the test stars ${stars}`,
            },
          ];
    });
  });
  if (!wrong.length) return;
  const [{ strand, place }] = wrong;
  const { form } = strand.sitting;
  throw undecided(
    {
      ...place(),
      message: `The file's own key contradicts the test${form ? `'s form ${form.name}` : ''}: it has ${wrong
        .slice(0, 3)
        .map(({ said }) => said)
        .join(
          '; ',
        )}${wrong.length > 3 ? `; and ${wrong.length - 3} more` : ''}. If this is another version, declare its order in a form, as in ${formHint(job.test, form?.name ?? 'B')}. Otherwise correct the star.`,
    },
    [
      ...formWays(job.test).filter(({ clauses }) => clauses.form !== form?.name && job.link.forms === undefined),
      ...(wrong.every((other) => other.strand.slot.key) && wrong.length < 4
        ? [
            {
              description: "The stars are right, and the file's key is not",
              clauses: { ignore: [...new Set(wrong.map((other) => other.strand.slot.header))] },
            },
          ]
        : []),
    ],
  );
}

/** Questions beyond the test's shift every number after them, unless something shows that the numbers are right. */
function checkSpare({ job, layout }: Source, { strands, readings, spare }: Interpretation): void {
  if (!spare.length) return;
  const numbered = strands.filter(({ slot }) => !slot.item);
  const proven =
    job.link.match !== undefined ||
    (spare.every(({ number }) => number !== 0) &&
      (numbered.some(({ key }) => key) ||
        numbered.every((strand) => readings.get(strand)!.name === 'texts') ||
        numbered.every(({ item, slot }) => numberInId(item.id) === slot.number)));
  const headers = listed(spare.map(({ header }) => shown(header)));
  if (!proven || spare.some(({ item }) => item))
    throw undecided(
      {
        line: layout.headerLine || undefined,
        column: spare[0].column + 1,
        message: `The file has answers under ${headers}, for which the ${strands[0]?.sitting.form ? 'form' : 'test'} has no item, so the others may be out of step too. Keep a dropped item's place with \`item ID omit\`.`,
      },
      [
        {
          description: 'Leave them out',
          clauses: {
            ignore: spare.map(({ column, header }) => (layout.pairs.length ? header : nameOf(layout.headers, column))),
          },
        },
      ],
    );
}

function interpretAs(source: Source, sittings: readonly Sitting[], byNumber: boolean): Interpretation {
  const { job, layout, collected } = source;
  const strands: Placed[] = [];
  const spare = new Set<Slot>();
  for (const sitting of sittings) {
    const { form, entries, keys } = sitting;
    const itemOf = placer(job, collected.slots, form, byNumber, layout.headerLine || undefined);
    const orders = new Map(form?.items.map(({ id, order }) => [id, order]));
    const linked = new Set(collected.slots.filter(({ by }) => by === 'link').map(({ item }) => item));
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
      const base = {
        item,
        slot,
        sitting,
        header: slot.header,
        order: (orders.get(item.id) ?? labels).map((label) => labels.indexOf(label)),
      };
      if (!slot.key || item.kind === 'choice')
        strands.push({ ...base, key: slot.key, ...valuesOf(source, slot, entries) });
      if (keys.length && !slot.key && item.kind === 'choice')
        strands.push({ ...base, key: true, ...valuesOf(source, slot, keys) });
    }
  }
  // A key may be written otherwise than the answers: a letter beside their texts.
  const [answers, keys] = [false, true].map((key) => strands.filter((strand) => strand.key === key));
  let readings: Map<Strand, Reading>;
  try {
    readings = readingsOf(job, strands);
  } catch (error) {
    if (!(error instanceof Mismatch) || !keys.length) throw error;
    readings = new Map([
      ...readingsOf(job, answers),
      ...readingsOf({ ...job, link: { ...job.link, codes: undefined, cells: undefined } }, keys),
    ]);
  }
  const interpretation = { strands, readings, spare: [...spare] };
  checkKeys(source, interpretation);
  checkSpare(source, interpretation);
  return interpretation;
}

export function interpret(source: Source, sittings: readonly Sitting[]): Interpretation {
  const { job, layout, collected } = source;
  const answers = collected.slots.filter(({ key }) => !key);
  const counting = answers.every(({ by, number }, at) => by === 'id' && number === at + 1);
  const [torn] = answers.filter(
    ({ item, number }) => counting && sittings.some(({ form }) => form && form.items[number! - 1]?.id !== item!.id),
  );
  if (!torn || job.link.match) return interpretAs(source, sittings, false);
  // Under a form that reorders the items, Q1, Q2… may be their ids or the printed numbers. Keys or texts may tell.
  const [byId, byNumber] = [false, true].map((numbers) => {
    try {
      return interpretAs(source, sittings, numbers);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  });
  if (byId instanceof Error && byNumber instanceof Error) throw byNumber;
  if (byId instanceof Error || byNumber instanceof Error) {
    layout.notes.decisions.push(
      `Headers such as ${shown(torn.header)} are ${byId instanceof Error ? 'printed numbers' : "items' ids"}: only so does the file fit its form.`,
    );
    return (byId instanceof Error ? byNumber : byId) as Interpretation;
  }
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
}

export interface Coded extends Pick<Account, 'blanks' | 'values'> {
  codes: Uint8Array;
  /** The items that the file has. */
  items: Set<Item>;
}

const BLOCK = 2048;

export function encode({ job, layout }: Source, { strands, readings }: Interpretation, entries: Int32Array): Coded {
  const columns = new Map(analysedItems(job.test).map((item, column) => [item, column]));
  const answers = strands.filter(({ key }) => !key);
  const unused: Account['values'] = [];
  const tables = answers.map((strand) => {
    const lookup = readings.get(strand)!.lookup(strand);
    const table = new Uint8Array(OVERFLOW + 1).fill(BLANK);
    let [single, double] = [0, 0];
    strand.values.forEach(({ value, count }, at) => {
      const meaning = meaningOf(job, strand, lookup, value)!;
      if (typeof meaning === 'number') [table[strand.tokens[at]], single] = [meaning, single + count];
      else unused.push({ value: value.trim(), count, reason: meaning });
      if (meaning === 'a double mark') double += count;
    });
    if (double > Math.max(2, single))
      throw new Mismatch({
        line: layout.headerLine || undefined,
        column: strand.slot.column + 1,
        message: `Most answers in ${shown(strand.header)} mark several options, but item ${strand.item.id} takes one. Leave it out with \`item ${strand.item.id} omit\`.`,
      });
    return table;
  });

  const width = columns.size;
  const codes = sharedBytes(entries.length * width).fill(ABSENT);
  const rows = new Int32Array((entries.at(-1) ?? 0) + 1);
  for (let row = 0; row < entries.length; row++) rows[entries[row]] = row;
  // A block of rows at a time, so that the columns are written within the cache.
  for (let start = 0; start < entries.length; start += BLOCK)
    answers.forEach(({ slot, sitting, item }, index) => {
      const [{ cells }, own, table, column] = [slot.tokens, sitting.entries, tables[index], columns.get(item)!];
      for (let at = start, end = Math.min(own.length, start + BLOCK); at < end; at++)
        codes[rows[own[at]] * width + column] = table[cells[own[at]]];
    });

  const values = [...groupBy(unused, ({ value, reason }) => `${reason} ${value}`).values()].map((same) => ({
    ...same[0],
    count: same.reduce((sum, { count }) => sum + count, 0),
  }));
  const total = (some: Account['values']): number => some.reduce((sum, { count }) => sum + count, 0);
  const doubles = total(values.filter(({ reason }) => reason === 'a double mark'));
  if (doubles)
    layout.notes.notices.push(
      `${counted(doubles, 'double mark counts', 'double marks count')} as ${doubles > 1 ? 'blanks' : 'a blank'}.`,
    );
  return {
    codes,
    items: new Set(answers.map(({ item }) => item)),
    blanks: total(values),
    values: values.filter(({ value }) => value),
  };
}
