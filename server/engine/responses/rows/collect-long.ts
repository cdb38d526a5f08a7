// The pass over a file whose rows name their questions.
import { LIMITS } from '../../limits.js';
import type { Item } from '../../qmatrix/test.js';
import { figure } from '../../wording.js';
import { attemptChooser } from './attempts.js';
import { collectWide, refuseSize, type Collected, type Slot } from './collect.js';
import { noNotes, noteSkipped, type Job } from '../job.js';
import type { Layout, Pair } from '../layout/layout.js';
import { questionsOf } from '../layout/questions.js';
import { worded } from '../layout/wording.js';
import { Mismatch } from '../refusal.js';
import { Roster } from './roster.js';
import { fold, shown } from '../spelling.js';
import { detached, isBlank } from '../table.js';
import { IdIndex } from './id-index.js';
import { Tokens, UNSET } from './tokens.js';
import { ITEM_HEADER, ORDER_HEADERS, squashed, UNTICKED } from '../vocabulary.js';

/** The answers to one question. */
interface Thread {
  name: string;
  /** A file may spell one question's name in several ways, which then share their tokens. */
  spelling: string;
  wording: string;
  pair: Pair;
  answers: Tokens;
  keys: Tokens;
  /** The question that came after it last time, and most likely will again. */
  next?: Thread;
}

type Visit = (thread: Thread, entry: number, row: string[], pair: Pair, line: number) => void;

/** Gives each row its entry in the roster, or -1. */
function enroller({ roles, headers, start, kind }: Layout, roster: Roster): (row: string[], line: number) => number {
  const { screen } = roster;
  const numbered = roles.order !== undefined && ORDER_HEADERS[0].test(squashed(headers[roles.order]));
  const columns = [...(roles.ids[0] ?? []), roles.group, numbered ? roles.order : undefined].filter(
    (column) => column !== undefined,
  );
  const keyOf = (row: string[]): string =>
    columns.length === 1 ? row[columns[0]].trim() : columns.map((column) => row[column].trim()).join('\0');
  const keys: string[] = [];
  const index = new IdIndex(keys);
  let [last, before] = [-1, ['']];

  function known(row: string[]): number {
    // Rows mostly come student by student, or item by item with the students in one order.
    let same = last >= 0;
    for (const column of columns) same &&= row[column] === before[column];
    if (same) return last;
    const key = keyOf(row);
    return key === keys[last + 1] ? last + 1 : index.find(key);
  }
  function entryOf(row: string[], line: number): number {
    const entry = kind === 'long' && line > start && row.length === headers.length && columns.length ? known(row) : -1;
    if (entry >= 0) return screen.skipsUnfinished(row, line) ? -1 : entry;
    const found = screen.kindOf(row, line);
    if (!found || found === 'hollow') return -1;
    if (kind !== 'long') return roster.add(row, line, found);
    if (found === 'student' && roles.ids.length && !screen.idOf(row))
      throw new Mismatch({
        line,
        column: roles.ids[0][0] + 1,
        message: 'This answer has no id, so it cannot be given to a student. Fill in the id on every row.',
      });
    const position = index.enter(keyOf(row), keys.length);
    if (position < keys.length) return position;
    keys.push(detached(keyOf(row)));
    return roster.add(row, line, found);
  }
  return (row, line) => {
    const entry = entryOf(row, line);
    if (entry >= 0) {
      last = entry;
      before = row;
    }
    return entry;
  };
}

/** Calls `visit` for each answer. */
function walk(job: Job, layout: Layout, roster: Roster, visit: Visit): Thread[] {
  const { pairs, kind, notes } = layout;
  const entryOf = enroller(layout, roster);
  const threads = new Map<string, Thread>();
  const questions = new Map<Item | string, Thread>();
  let thread: Thread | undefined;
  let line = 0;

  function threadOf(name: string, pair: Pair, row: string[]): Thread {
    let found = threads.get(name);
    if (found) return found;
    if (threads.size >= 4 * LIMITS.items)
      throw new Mismatch({
        line,
        column: pair.item + 1,
        message: `This column names more than ${figure(threads.size)} questions. Name the right one with \`items COLUMN\`.`,
      });
    const spelling = detached(name);
    const { by, items = [], aspect } = job.refer(spelling) ?? {};
    const question = by && items.length === 1 && aspect === 'plain' ? items[0] : spelling;
    const wording = pair.text === undefined ? '' : detached(row[pair.text]);
    if (!questions.has(question))
      questions.set(question, { name: spelling, spelling, wording, pair, answers: new Tokens(), keys: new Tokens() });
    found = { ...questions.get(question)!, spelling };
    threads.set(spelling, found);
    return found;
  }
  for (const batch of layout.table.batches()) {
    for (const row of batch) {
      const entry = entryOf(row, ++line);
      if (entry < 0) continue;
      for (const pair of pairs) {
        const name = row[pair.item].trim();
        if (thread?.next?.spelling === name) thread = thread.next;
        else if (name) {
          const previous: Thread | undefined = thread;
          thread = threadOf(name, pair, row);
          if (previous) previous.next = thread;
        } else if (isBlank(row[pair.answer])) {
          if (kind === 'long') noteSkipped(notes, 'no question and no answer', line);
          continue;
        } else throw new Mismatch({ line, column: pair.item + 1, message: 'This answer names no question.' });
        if (pair.tick === undefined || !UNTICKED.test(row[pair.tick])) visit(thread, entry, row, pair, line);
      }
    }
    refuseSize(roster.size, questions.size);
  }
  return [...questions.values()];
}

/** Settles the questions that a student answered more than once, on a second pass that keeps only those. */
function settleRepeats(job: Job, layout: Layout, threads: Thread[], repeats: Map<string, Set<number>>): void {
  const { order } = layout.roles;
  const again = { ...layout, notes: noNotes() };
  const roster = new Roster(job, again);
  const found = new Map(
    threads.map(({ name }) => [name, new Map<number, { value: string; moment: string; line: number }[]>()]),
  );
  const moments: string[] = [];
  walk(job, again, roster, ({ name }, entry, row, { answer }, line) => {
    if (!repeats.get(name)?.has(entry)) return;
    const given = { value: detached(row[answer]), moment: order === undefined ? '' : detached(row[order]), line };
    moments.push(given.moment);
    if (!found.get(name)!.get(entry)?.push(given)) found.get(name)!.set(entry, [given]);
  });
  const choose = attemptChooser(job, layout, moments);
  for (const { name, answers, pair } of threads)
    for (const [entry, all] of found.get(name)!) {
      const [first, second] = all;
      const same = all.every(({ value }) => fold(value) === fold(first.value));
      const chosen = same
        ? 0
        : choose(
            all.map(({ moment }) => moment),
            second.line,
          );
      if (chosen === undefined)
        throw new Mismatch({
          line: second.line,
          column: pair.answer + 1,
          message: `${shown(roster.ids.at(entry))} answers ${shown(name)} here and in row ${first.line}, differently, and nothing says which counts. Add a column that numbers the attempts, or remove one row.`,
        });
      answers.cells[entry] = answers.tokenOf(all[chosen].value, all[chosen].line);
      const reason = same ? 'the same answer again' : `not the ${job.link.attempt ?? 'last'} answer to its question`;
      for (const { line } of all.toSpliced(chosen, 1)) noteSkipped(layout.notes, reason, line);
    }
  layout.notes.notices.push('Some students answered a question more than once, and one answer of each counts.');
}

function slotsOf(job: Job, threads: readonly Thread[]): Pick<Collected, 'slots' | 'strangers'> {
  const headers = threads.map(({ name }) => name);
  // Unlike a header, a name such as "Exercise 3" or "Question ID 3" needs no proof that it is a question's.
  const references = headers
    .map((name) => job.refer(name))
    .map((found) =>
      found && !found.by && (found.aspect === 'unknown' || ITEM_HEADER.test(squashed(found.series!)))
        ? { ...found, aspect: 'plain' as const }
        : found,
    );
  const taken = new Set([...headers.keys()].filter((at) => job.link.ignore?.includes(headers[at])));
  const questions = questionsOf(job, { headers, references, sample: (at) => threads[at].answers.values, taken });
  const slots = worded(job, questions, [threads.map(({ wording }) => wording)]).flatMap((question): Slot[] => {
    const { pair, answers, keys } = threads[question.column];
    const slot = { ...question, column: pair.answer, tokens: answers };
    return pair.key === undefined ? [slot] : [slot, { ...question, key: true, column: pair.key, tokens: keys }];
  });
  const used = new Set(questions.map(({ column }) => column));
  return { slots, strangers: headers.filter((_, at) => !used.has(at) && !taken.has(at)) };
}

function collectLong(job: Job, layout: Layout): Collected {
  const roster = new Roster(job, layout);
  const repeats = new Map<string, Set<number>>();
  let count = 0;
  const threads = walk(job, layout, roster, ({ name, answers, keys }, entry, row, { answer, key, tick }, line) => {
    count++;
    answers.reserve(entry + 1);
    const repeated = answers.cells[entry] !== UNSET;
    if (repeated && tick === undefined) repeats.set(name, (repeats.get(name) ?? new Set()).add(entry));
    answers.cells[entry] = answers.tokenOf(repeated && tick !== undefined ? '*' : row[answer], line);
    if (key === undefined) return;
    keys.reserve(entry + 1);
    keys.cells[entry] = keys.tokenOf(row[key], line);
  });
  if (layout.kind === 'long' && count === roster.size && threads.length > 1 && job.link.id === undefined)
    throw new Mismatch({
      message:
        'Every row has another id, as if each student gave one answer. Name the column that identifies students with `id COLUMN`.',
    });
  if (repeats.size) settleRepeats(job, layout, threads, repeats);
  const { slots, strangers } = slotsOf(job, threads);
  for (const { tokens } of slots) tokens.reserve(roster.size);
  return { roster, slots, strangers };
}

export const collect = (job: Job, layout: Layout): Collected =>
  (layout.pairs.length ? collectLong : collectWide)(job, layout);
