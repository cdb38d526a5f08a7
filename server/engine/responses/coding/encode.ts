// From tokens to the matrix of codes.
import { groupBy } from '../../lists.js';
import { analysedItems } from '../../qmatrix/test.js';
import { counted } from '../../wording.js';
import type { Account } from '../account.js';
import { ABSENT, BLANK, sharedBytes } from '../coded.js';
import type { Interpretation, Source } from './interpret.js';
import { Mismatch } from '../refusal.js';
import { shown } from '../spelling.js';
import { OVERFLOW } from '../rows/tokens.js';

export interface Coded extends Pick<Account, 'blanks' | 'values'> {
  codes: Uint8Array;
}

/** Rows at a time, so that each column is written within the cache. */
const BLOCK = 1024;

const total = (values: readonly { count: number }[]): number => values.reduce((sum, { count }) => sum + count, 0);
const doublesIn = (values: Account['values']): number =>
  total(values.filter(({ reason }) => reason === 'a double mark'));

function writeColumn(block: Uint8Array, column: number, width: number, cells: Uint8Array, table: Uint8Array): void {
  const words = new DataView(cells.buffer, cells.byteOffset);
  let row = 0;
  let at = column;
  for (const whole = cells.length & ~3; row < whole; row += 4, at += width) {
    const word = words.getInt32(row, true);
    block[at] = table[word & 255];
    block[(at += width)] = table[(word >> 8) & 255];
    block[(at += width)] = table[(word >> 16) & 255];
    block[(at += width)] = table[word >>> 24];
  }
  for (; row < cells.length; row++, at += width) block[at] = table[cells[row]];
}

/** Where each counted entry stands among them. Mostly every entry counts. */
function rowFinder(entries: Int32Array): (entry: number) => number {
  if (entries.at(-1) === entries.length - 1) return (entry) => entry;
  const rows = new Int32Array(entries.at(-1)! + 1);
  for (let row = 0; row < entries.length; row++) rows[entries[row]] = row;
  return (entry) => rows[entry];
}

export function encode(
  { job, layout }: Source,
  { sittings, answers, readings, trials }: Interpretation,
  entries: Int32Array,
): Coded {
  const unused: Account['values'] = [];
  const tables = answers.map((strand) => {
    const { item, header, values, slot } = strand;
    const table = new Uint8Array(OVERFLOW + 1).fill(BLANK);
    const blanks: Account['values'] = [];
    trials.meanings(strand, readings.get(strand)!).forEach((meaning, at) => {
      const { value, token, count } = values[at];
      if (typeof meaning === 'number') table[token] = meaning;
      else blanks.push({ value: value.trim(), count, reason: meaning! });
    });
    if (doublesIn(blanks) > Math.max(2, total(values) - total(blanks)))
      throw new Mismatch({
        line: layout.headerLine || undefined,
        column: slot.column + 1,
        message: `Most answers in ${shown(header)} mark several options, but item ${item.id} takes one. Leave it out with \`item ${item.id} omit\`.`,
      });
    unused.push(...blanks);
    return table;
  });

  const columns = new Map(analysedItems(job.test).map((item, column) => [item, column]));
  const width = columns.size;
  const codes = sharedBytes(entries.length * width);
  const rowOf = rowFinder(entries);
  const block = new Uint8Array(Math.min(BLOCK, entries.length) * width);
  for (const sitting of sittings) {
    const own = [...answers.keys()].filter((index) => answers[index].sitting === sitting);
    block.fill(ABSENT);
    for (let start = 0; start < sitting.entries.length; start += BLOCK) {
      const some = sitting.entries.subarray(start, start + BLOCK);
      for (const index of own)
        writeColumn(
          block,
          columns.get(answers[index].item)!,
          width,
          answers[index].slot.tokens.cellsOf(some),
          tables[index],
        );
      if (rowOf(some.at(-1)!) - rowOf(some[0]) === some.length - 1)
        codes.set(block.subarray(0, some.length * width), rowOf(some[0]) * width);
      else some.forEach((entry, at) => codes.set(block.subarray(at * width, (at + 1) * width), rowOf(entry) * width));
    }
  }

  const values = [...groupBy(unused, ({ value, reason }) => `${reason} ${value}`).values()].map((same) => ({
    ...same[0],
    count: total(same),
  }));
  const doubles = doublesIn(values);
  if (doubles)
    layout.notes.notices.push(
      doubles > 1 ? `${counted(doubles, 'double mark')} count as blanks.` : '1 double mark counts as a blank.',
    );
  return { codes, blanks: total(values), values: values.filter(({ value }) => value) };
}
