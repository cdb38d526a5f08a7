// What one header says about a question.
import { groupBy } from '../../lists.js';
import type { Item } from '../../qmatrix/test.js';
import { gist, tidy, unguarded, wordsOf } from '../spelling.js';
import { aspectOf, type Aspect } from '../vocabulary.js';

export interface Reference {
  aspect: Aspect;
  /** The items that it names: several where they share a stem. */
  items: Item[];
  by?: 'id' | 'stem';
  /** A question's number, and the header without it, which the other questions' headers share. */
  number?: number;
  series?: string;
}

export type Referee = (header: string) => Reference | undefined;

const NUMBER_THEN_TEXT = /^([\p{L}# ]{0,10}\d+) ?[-:.)] *(\D.*|(?<= )\d.*)$/u;
const SHORTEST_CUT_STEM = 12;

function numberIn(header: string): Pick<Reference, 'aspect' | 'number' | 'series'> | undefined {
  const [, start, text] = NUMBER_THEN_TEXT.exec(header) ?? [];
  // After its number a header may give a whole question, whose words say nothing about the column.
  const tag = text && wordsOf(text).length > 2 ? `${start} ${/\[[^\]]*\]$/.exec(text)?.[0] ?? ''}` : header;
  // "Q. 1 /2.00" is a score out of 2.
  // "Q1 (B)" and "Q1 (2 pts)" give a key or a worth, which differs from question to question.
  const words = wordsOf(tag.replace(/(?<=\d) ?\((?:[A-Z]|\d[^)]*)\)$/, '').replace(/ ?\/ ?\d+[.,]\d+$/, ' score'));
  const numbers = words.filter((word) => /^\d/.test(word));
  if (numbers.length !== 1) return undefined;
  const rest = words.filter((word) => word !== numbers[0]);
  return { aspect: aspectOf(rest), number: +numbers[0], series: rest.join(' ') };
}

/** Ways to see a header as a stem and something added to it, such as `12: stem` or `stem [Score]`. */
function stemsIn(header: string): [stem: string, added: string][] {
  const ends: [string, string][] = [[header, '']];
  const [, before, bracket] = /^(.*?) ?[[(]([^[\]()]*)[\])]$/.exec(header) ?? /^(.*) - (.*)$/.exec(header) ?? [];
  if (before) ends.push([before, bracket]);
  const splits = ends.flatMap(([stem, added]): [string, string][] => {
    const numbered = NUMBER_THEN_TEXT.exec(stem) ?? /^(\p{L}+ ?\d+) (.*)$/u.exec(stem);
    const prefixed = /^(.{1,30}?)(?: -|:) (.*)$/.exec(stem);
    const found: [string, string][] = [[stem, added]];
    if (numbered) found.push([numbered[2], added]);
    if (prefixed) found.push([prefixed[2], `${prefixed[1]} ${added}`]);
    return found;
  });
  // A row of a grid: the shared question, then its own stem.
  return before ? [...splits, [bracket, '']] : splits;
}

export function refereeOf(items: readonly Item[]): Referee {
  const byId = groupBy(items, (item) => item.id.normalize('NFC'));
  const byWords = groupBy(items, (item) => wordsOf(item.id).join(' '));
  const byStem = groupBy(items, (item) => gist(item.text ?? ''));
  const byStemWords = groupBy(items, (item) => wordsOf(item.text ?? '').join(' '));
  byWords.delete('');
  byStem.delete('');
  const only = (found: Item[] | undefined): Item[] | undefined => (found?.length === 1 ? found : undefined);

  function stemmed(header: string): Reference | undefined {
    for (const [stem, added] of byStem.size ? stemsIn(header) : []) {
      const start = /\.\.\.$/.test(stem) ? gist(stem) : '';
      const cut = start.length < SHORTEST_CUT_STEM ? [] : [...byStem.keys()].filter((key) => key.startsWith(start));
      const found = byStem.get(cut.length === 1 ? cut[0] : gist(stem));
      if (found)
        return {
          items: found,
          by: 'stem',
          aspect:
            /\d/.test(added) && aspectOf(wordsOf(added)) === 'score'
              ? 'unknown'
              : aspectOf(wordsOf(added).filter((word) => !/^\d/.test(word))),
        };
    }
    return undefined;
  }

  /** R and SPSS make a name of a header, with dots or underscores for its spaces and signs, and an X before a digit. */
  function mangled(header: string): Reference | undefined {
    if (/\s/.test(header)) return undefined;
    const [found] = [header, header.replace(/^X(?=\d)/, ''), header.replace(/^[XQ]?\d+[._]+/, '')]
      .map(wordsOf)
      .flatMap((words) => (words.length > 2 && only(byStemWords.get(words.join(' ')))) || []);
    return found && { items: [found], by: 'stem', aspect: 'plain' };
  }

  /** An id with a word or two before or after it, such as `F1_response`, or with its question after it. */
  function tagged(header: string): Reference | undefined {
    const [, start, text] = /^(\S+?)[:.)]? (?:- )?(.*)$/.exec(header) ?? [];
    const leading = text && wordsOf(text).length > 3 && /\d/.test(start) && only(byWords.get(wordsOf(start).join(' ')));
    if (leading) return { items: leading, by: 'id', aspect: aspectOf(wordsOf(/\[[^\]]*\]$/.exec(text)?.[0] ?? '')) };
    const words = wordsOf(header);
    for (let added = 1; added <= 3 && added < words.length; added++)
      for (const [id, rest] of [
        [words.slice(0, -added), words.slice(-added)],
        [words.slice(added), words.slice(0, added)],
      ]) {
        const found = /\p{L}/u.test(id.join('')) && !/\d/.test(rest.join('')) && only(byWords.get(id.join(' ')));
        if (found) return { items: found, by: 'id', aspect: aspectOf(rest) };
      }
    return undefined;
  }

  function refer(cell: string): Reference | undefined {
    const header = tidy(unguarded(cell));
    // G01Q03 is the third question, which stands in the first group.
    const ungrouped = header.replace(/^G\d+(?=Q\d)/, '');
    const numbered = numberIn(ungrouped);
    const exact = byId.get(unguarded(cell).normalize('NFC')) ?? only(byWords.get(wordsOf(header).join(' ')));
    // Some platforms list the options under the stem, after a colon.
    const named: Reference | undefined = exact
      ? { items: exact, by: 'id', aspect: 'plain' }
      : (stemmed(ungrouped) ?? stemmed(tidy(cell.split(/\n(?=\s*: )/)[0])) ?? mangled(header) ?? tagged(header));
    return named ? { ...numbered, ...named } : numbered && { ...numbered, items: [] };
  }

  const known = new Map<string, Reference | undefined>();
  return (header) => {
    if (!known.has(header)) known.set(header, header.length > 20_000 ? undefined : refer(header));
    return known.get(header);
  };
}
