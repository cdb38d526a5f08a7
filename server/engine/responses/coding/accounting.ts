// Says what was made of a file.
import { groupBy } from '../../lists.js';
import { labelsOf, type ScoredItem } from '../../qmatrix/test.js';
import { counted, listed } from '../../wording.js';
import type { Account } from '../account.js';
import type { Slot } from '../rows/collect.js';
import type { Coded } from './encode.js';
import type { Interpretation, Source } from './interpret.js';
import { columnsNamed } from '../job.js';
import type { Reading } from './strands.js';
import { shown } from '../spelling.js';

const MATCHES: Record<Slot['by'], string> = {
  id: 'by id',
  stem: 'by stem',
  number: 'by question number',
  position: 'by position',
  link: 'by the link',
};
const READINGS: Record<Reading['name'], string> = {
  labels: 'by label',
  texts: 'by text',
  either: 'by label or text',
  letters: 'by position (A is the first)',
  numbers: 'by position (1 is the first)',
  codes: "by the link's codes",
};
const UNUSED = { score: 'a score', key: 'a key that was not needed', other: 'about a question, but not its answer' };

function columnsOf({ job, layout, collected }: Source, { answers, keys }: Interpretation): Account['columns'] {
  const { headers, roles, pairs, headerLine } = layout;
  const ignored = new Set(job.link.ignore?.flatMap((name) => columnsNamed(headers, name)));
  const columns = headers.map((header, column): Account['columns'][number] => {
    const { aspect, items } = (headerLine && job.refer(header)) || {};
    const note = ignored.has(column)
      ? 'ignored by the link'
      : items?.[0]?.omit
        ? 'its item is omitted'
        : (UNUSED[aspect as keyof typeof UNUSED] ?? 'matches no item');
    return { header, role: 'unused', note };
  });
  const give = (column: number | undefined, role: Account['columns'][number]['role'], more = {}): void => {
    if (column !== undefined) columns[column] = { header: headers[column], role, ...more };
  };
  for (const { column } of roles.states) give(column, 'attempt', { note: 'says whether an attempt was finished' });
  give(roles.order, 'attempt', { note: 'orders attempts' });
  give(roles.version, 'form');
  give(roles.group, 'group');
  for (const column of roles.ids.slice(1).flat())
    columns[column].note = 'another id, used only where the first is empty';
  for (const column of roles.name) give(column, 'name');
  for (const column of roles.ids[0] ?? []) give(column, 'id');
  for (const { item, answer, key, tick } of pairs) {
    give(tick, 'item', { note: 'says whether the option was chosen' });
    give(item, 'item', { note: 'names the question' });
    give(answer, 'item', { note: 'holds the answer' });
    give(key, 'key');
  }
  const placed = groupBy([...answers, ...keys.filter(({ slot }) => slot.key)], ({ slot }) => slot);
  for (const slot of pairs.length ? [] : collected.slots) {
    const own = placed.get(slot) ?? [];
    const ids = [...new Set(own.map(({ item }) => item.id))];
    const note =
      ids.length > 1
        ? `${MATCHES[slot.by]}: ${listed(own.map(({ item, sitting }) => `${item.id} in ${sitting.form?.name ?? 'the written order'}`))}`
        : MATCHES[slot.by];
    if (own.length) give(slot.column, slot.key ? 'key' : 'item', { item: ids.length > 1 ? undefined : ids[0], note });
    else if (!slot.item && !slot.key) columns[slot.column].note = 'no item that is analysed has its number';
  }
  return columns;
}

/** A scale from 0 that a file codes from 1 fits without a fault when nobody chose the top. */
function unusedLowest({ answers, readings, trials }: Interpretation): string[] {
  const scored = answers.filter(
    (strand) => strand.item.kind === 'scored' && strand.order.length > 2 && readings.get(strand)!.name === 'labels',
  );
  return [...groupBy(scored, ({ item }) => (item as ScoredItem).scale.name)].flatMap(([name, same]) => {
    const [lowest] = labelsOf(same[0].item);
    const count = same.flatMap((strand) => trials.spoken(strand)).reduce((sum, entry) => sum + entry.count, 0);
    const chosen = same.some((strand) => trials.meanings(strand, readings.get(strand)!).includes(0));
    return lowest === '0' && count >= 30 && !chosen
      ? [`No answer on the scale ${name} is 0. If the file counts from 1, say so with \`codes\`.`]
      : [];
  });
}

export function accountOf(
  source: Source,
  interpretation: Interpretation,
  { blanks, values }: Coded,
  students: number,
): Account {
  const { job, layout, collected } = source;
  const { headers, headerLine, roles, notes, kind, table } = layout;
  const { answers, keys, readings, spare } = interpretation;
  const each = <Thing>(things: Thing[]): Thing[] => [...new Set(things)];
  const id = roles.ids[0]?.map((column) => shown(headers[column]));
  const decisions = [
    headerLine > 1 && `The header is row ${headerLine}.`,
    kind === 'long' && 'The file has a row for each answer.',
    id
      ? `Students are identified by ${listed(id)}${roles.guessed ? ', the first column' : ''}.`
      : 'No column identifies students, so they are numbered from 1.',
    `Questions were matched to ${counted(each(answers.map(({ item }) => item)).length, 'item')} ${listed(each(answers.map(({ slot }) => MATCHES[slot.by])))}.`,
    `Cells were matched to options ${listed(each(answers.map((strand) => READINGS[readings.get(strand)!.name])))}.`,
    keys.length > 0 && "The file's own key agrees with the stars.",
  ];
  const strangers = [...collected.strangers, ...spare.map(({ header }) => header)];
  const silent = answers
    .filter((strand) => strand.values.every(({ value }) => !value.trim()))
    .map(({ item }) => item.id);
  const notices = [
    strangers.length > 0 && `The test has no item for ${listed(strangers.map(shown))}, so those answers were left out.`,
    silent.length > 0 && students > 3 && `Nobody answered ${listed(each(silent))}.`,
  ];
  const sentences = (list: (string | false)[]): string[] => list.filter((sentence) => sentence !== false);
  return {
    path: job.link.path,
    sheet: table.sheet || undefined,
    occasion: job.link.as,
    layout: kind,
    students,
    blanks,
    columns: columnsOf(source, interpretation),
    values,
    skipped: notes.skipped,
    decisions: [...sentences(decisions), ...notes.decisions],
    notices: [...notes.notices, ...interpretation.notices, ...sentences(notices), ...unusedLowest(interpretation)],
  };
}
