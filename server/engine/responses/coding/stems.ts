// Holds the file's wording of each question against the stem of the item that its number or id gave it.
import { groupBy } from '../../lists.js';
import type { Item } from '../../qmatrix/test.js';
import { listed } from '../../wording.js';
import type { Placed, Source } from './interpret.js';
import { nameOf } from '../job.js';
import { undecided, type Way } from '../refusal.js';
import { gist, shown } from '../spelling.js';

/** A likeness below this is chance, and a lead below that is no lead. */
const [FAINT, LEAD] = [0.2, 0.1];

/** Runs of three characters, which survive a new word order or ending in any script. */
function trigramsOf(text: string): Set<string> {
  // One of the two may write 3/4 as \frac{3}{4}.
  const plain = ` ${gist(text.replaceAll('}{', '/').replace(/\\[a-z]+|[{}]/g, ''))} `;
  return new Set(Array.from(plain.slice(2), (_, at) => plain.slice(at, at + 3)));
}

/** For each item, the cosine between a text and its stem. What many stems share, such as "What is", weighs little. */
function likenessTo(items: readonly Item[]): (text: string) => number[] {
  const stems = items.map(({ text }) => [...trigramsOf(text ?? '')]);
  const holders = groupBy(
    stems.flatMap((trigrams, index) => trigrams.map((trigram) => ({ trigram, index }))),
    ({ trigram }) => trigram,
  );
  const weightOf = (trigram: string): number => 1 / (holders.get(trigram)?.length ?? 1);
  const sizeOf = (trigrams: string[]): number => Math.sqrt(trigrams.reduce((sum, one) => sum + weightOf(one), 0));
  const sizes = stems.map(sizeOf);
  return (text) => {
    const trigrams = [...trigramsOf(text)];
    const size = sizeOf(trigrams);
    const likeness = items.map(() => 0);
    for (const trigram of trigrams)
      for (const { index } of holders.get(trigram) ?? []) likeness[index] += weightOf(trigram) / size / sizes[index];
    return likeness;
  };
}

/** Refuses a wording that is more like another item's stem than its own. Gives a notice of any that differ. */
export function checkStems({ job, layout }: Source, answers: readonly Placed[]): string[] {
  const { test, link, refer } = job;
  const isSettled = ({ slot: { by, wording }, item }: Placed): boolean =>
    by === 'stem' || by === 'link' || (wording !== undefined && !!refer(wording)?.items.includes(item));
  const doubtful = answers.filter((strand) => strand.slot.wording && !isSettled(strand));
  if (!doubtful.length) return [];

  const likenessOf = likenessTo(test.items);
  const measured = doubtful.map((strand) => {
    const likeness = likenessOf(strand.slot.wording!);
    const most = Math.max(...likeness);
    return {
      ...strand,
      most,
      own: likeness[test.items.indexOf(strand.item)],
      rival: test.items[likeness.indexOf(most)],
    };
  });
  // An item whose own column is more like it is no rival.
  const held = new Map([
    ...measured.map(({ item, own }) => [item, own] as const),
    ...answers.filter(isSettled).map(({ item }) => [item, 1] as const),
  ]);
  const astray = measured.filter(({ most, own, rival }) => most > Math.max(FAINT, own + LEAD, held.get(rival) ?? 0));
  const [first] = astray;
  if (!first || link.match) {
    const differing = [...new Set([...astray, ...measured.filter(({ item }) => item.text)])];
    const ids = [...new Set(differing.map(({ item }) => item.id))];
    return ids.length
      ? [
          `The file's wording is not the test's for ${listed(ids)}: it has ${shown(differing[0].slot.wording!)} for ${ids[0]}. Check that the questions are the same, and in the same order.`,
        ]
      : [];
  }

  const { slot, item, rival } = first;
  const column = astray.map((one): [string, string] => [
    one.rival.id,
    layout.pairs.length ? one.header : nameOf(layout.headers, one.slot.column),
  ]);
  const quoted = slot.header.includes(slot.wording!) ? '' : `, ${shown(slot.wording!)},`;
  const ways: Way[] = [
    { description: 'The numbers are right', clauses: { match: slot.by === 'id' ? 'ids' : 'numbers' } },
  ];
  if (new Set(astray.map((one) => one.rival)).size === astray.length)
    ways.unshift({ description: 'Go by the wording', clauses: { column } });
  throw undecided(
    {
      line: layout.headerLine || undefined,
      column: slot.column + 1,
      message: `${shown(slot.header)} would be item ${item.id}, but its wording${quoted} is more like item ${rival.id}, ${shown(rival.text!)}. The questions may be in another order than the test's.`,
    },
    ways,
  );
}
