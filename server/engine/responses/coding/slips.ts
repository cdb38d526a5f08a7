// A mistyped clause passes for one more value of the list before it, as in `missing 8 di 1`. Only the file can tell.
import { nearest } from '../../language/spelling.js';
import { CLAUSES } from '../../qmatrix/link.js';
import type { Interpretation, Source } from './interpret.js';
import { Mismatch } from '../refusal.js';
import { fold, numberOf, shown } from '../spelling.js';
import { sizeOf } from './strands.js';

/** Refuses such a word where reading on would lose a column or answers. Gives a notice of any other. */
export function checkSlips({ job, layout, collected }: Source, { answers, readings }: Interpretation): string[] {
  const { missing = [], ignore = [], codes = [] } = job.link;
  const isHeader = (word: string): boolean => layout.headers.some((header) => fold(header) === fold(word));
  const isInFile = (word: string): boolean =>
    isHeader(word) || collected.slots.some(({ tokens }) => tokens.values.some((value) => fold(value) === word));
  const isOption = (word: string): boolean =>
    answers.some((strand) => readings.get(strand)!.lookup(strand)(word).length > 0);
  return Object.entries({ missing, ignore, codes: codes.slice(sizeOf(answers) - 1) }).flatMap(([clause, words]) =>
    words.slice(1, -1).flatMap((word, at) => {
      const meant = /^[a-z]+$/.test(word) && nearest(word, Object.keys(CLAUSES));
      if (!meant || meant === word || isInFile(word)) return [];
      const next = words[at + 2];
      const message = `\`${clause}\` lists ${shown(word)} and ${shown(next)}, and this file has no ${shown(word)}. If the clause \`${meant}\` is meant, correct it. Otherwise remove ${shown(word)}.`;
      const harmful = clause === 'ignore' || isOption(next) || (isHeader(next) && numberOf(next) === undefined);
      if (harmful) throw new Mismatch({ message });
      return [message];
    }),
  );
}
