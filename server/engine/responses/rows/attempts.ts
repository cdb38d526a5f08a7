// Which of a roster's entries count.
import { groupBy } from '../../lists.js';
import { counted, listed } from '../../wording.js';
import { momentOf } from '../dates.js';
import { repeatsIn } from './id-index.js';
import { noteSkipped, type Job } from '../job.js';
import type { Layout } from '../layout/layout.js';
import { undecided } from '../refusal.js';
import type { Roster } from './roster.js';
import { fold, shown, wordsOf } from '../spelling.js';

/**
 * Picks the attempt that counts from one student's moments, or none where they do not order the attempts.
 * `all` are the column's values, which may show whether the day or the month comes first.
 */
export function attemptChooser(
  { link }: Job,
  { roles }: Layout,
  all: readonly string[],
): (moments: string[], line: number) => number | undefined {
  const dated = all.slice(0, 10_000).filter((cell) => /^\s*\d\d?[-/.]\d\d?[-/.]\d/.test(cell));
  const possible = [true, false].filter((dayFirst) => dated.every((cell) => !Number.isNaN(momentOf(cell, dayFirst))));
  const orders = link.dates ? [link.dates === 'day-first'] : dated.length ? possible : [true];
  const sign = link.attempt === 'first' ? -1 : 1;
  return (moments, line) => {
    if (link.attempt === 'all') return undefined;
    const [chosen, other = chosen] = orders.map((dayFirst) => {
      const times = moments.map((moment) => sign * momentOf(moment, dayFirst));
      const top = times.reduce((a, b) => Math.max(a, b));
      return times.indexOf(top) === times.lastIndexOf(top) ? times.indexOf(top) : -1;
    });
    if (chosen === other) return chosen >= 0 ? chosen : undefined;
    throw undecided(
      {
        line,
        column: roles.order! + 1,
        message: `Which attempt counts depends on how the dates ${listed(moments.map(shown))} are read.`,
      },
      [
        { description: 'The day comes first', clauses: { dates: 'day-first' } },
        { description: 'The month comes first', clauses: { dates: 'month-first' } },
      ],
    );
  };
}

/** One id's entries, by student: a mistyped id or a namesake is somebody else, and is never dropped as an attempt. */
function people({ names, groups, addresses }: Roster, entries: number[]): number[][] {
  return [...groupBy(entries, (entry) => `${groups[entry]} ${fold(addresses[entry] ?? '')}`).values()].flatMap(
    (same) => {
      const words = (entry: number): string[] => wordsOf(names[entry] ?? '');
      const within = (a: string[], b: string[]): boolean =>
        a.every((word) => b.some((other) => other.startsWith(word)));
      const alike = same.every((entry) => within(words(entry), words(same[0])) || within(words(same[0]), words(entry)));
      return alike ? [same] : [...groupBy(same, (entry) => words(entry).join(' ')).values()];
    },
  );
}

/** The entries that are students' counted attempts, in the file's order. */
export function countedEntries(job: Job, layout: Layout, roster: Roster): Int32Array {
  const { roles, notes, headers } = layout;
  const { ids, moments } = roster;
  const dropped = new Uint8Array(roster.size);
  for (const entry of roster.keys) {
    dropped[entry] = 1;
    noteSkipped(notes, "the file's own key", roster.lineOf(entry));
  }
  // Spreadsheets pad a file with many rows of separators, and editors with an empty line. One such row is a student.
  const padded = roster.hollow.has(roster.size - 2) || headers.length === 1;
  for (let entry = roster.size - 1; padded && roster.hollow.has(entry); entry--) {
    dropped[entry] = 1;
    noteSkipped(notes, 'empty', roster.lineOf(entry));
  }

  const ordered = roles.order !== undefined && !roles.guessed;
  const which = job.link.attempt ?? 'last';
  if (job.link.attempt !== undefined && which !== 'all' && !ordered)
    notes.notices.push(
      `\`attempt ${which}\` has no effect, since ${roles.guessed ? 'no column is named as the id' : 'no column numbers or dates the attempts'}.`,
    );
  const repeats = repeatsIn(ids).filter(([entry]) => !roster.keys.has(entry));
  const choose = ordered && repeats.length ? attemptChooser(job, layout, moments) : undefined;
  const [retaken, repeated]: string[][] = [[], []];
  for (const entries of repeats) {
    for (const own of choose ? people(roster, entries).filter(({ length }) => length > 1) : []) {
      const chosen = choose!(
        own.map((entry) => moments[entry]),
        roster.lineOf(own[1]),
      );
      if (chosen === undefined) continue;
      retaken.push(ids.at(own[0]));
      for (const entry of own.toSpliced(chosen, 1)) {
        dropped[entry] = 1;
        noteSkipped(notes, `not the ${which} attempt`, roster.lineOf(entry));
      }
    }
    if (entries.filter((entry) => !dropped[entry]).length > 1) repeated.push(ids.at(entries[0]));
  }
  if (retaken.length)
    notes.notices.push(
      `${counted(retaken.length, 'student')} made several attempts (${listed(retaken)}). The ${which} finished one counts, by ${shown(headers[roles.order!])}.`,
    );
  if (repeated.length)
    notes.notices.push(
      `${counted(repeated.length, 'id is', 'ids are')} repeated (${listed(repeated)}). Every row is kept as a student.`,
    );
  if (roster.screen.unfinished.size) {
    for (const id of ids) roster.screen.unfinished.delete(id);
    const absent = [...roster.screen.unfinished].map((id) => id || 'no id');
    if (absent.length)
      notes.notices.push(
        `${counted(absent.length, 'student has', 'students have')} no finished attempt (${listed(absent)}) and ${absent.length > 1 ? 'were' : 'was'} left out.`,
      );
  }

  const kept = new Int32Array(roster.size);
  let count = 0;
  for (let entry = 0; entry < kept.length; entry++) if (!dropped[entry]) kept[count++] = entry;
  return kept.subarray(0, count);
}
