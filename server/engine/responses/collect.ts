// The one pass over a file's rows.
import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { counted, figure } from '../wording.js';
import { chosenAttempt } from './attempts.js';
import { noteSkipped, type Job } from './job.js';
import type { Layout, Pair } from './layout.js';
import { questionsOf, type Question } from './questions.js';
import { Mismatch } from './refusal.js';
import { Roster } from './roster.js';
import { fold, shown } from './spelling.js';
import { detached, isBlank } from './table.js';
import { IdIndex, Tokens, UNSET } from './tokens.js';
import { ORDER_HEADERS, squashed } from './vocabulary.js';

export interface Slot extends Question {
  tokens: Tokens;
}

export interface Collected {
  roster: Roster;
  slots: Slot[];
  /** In a long file, the questions that are not the test's. */
  strangers: string[];
}

export function refuseSize(students: number, items: number): void {
  if (students * items > LIMITS.cells)
    throw new InputError(
      `With ${counted(items, 'item')}, ${counted(students, 'student')} are past the limit of ${figure(LIMITS.cells)} response cells.`,
    );
}

function collectWide(job: Job, layout: Layout): Collected {
  const roster = new Roster(job, layout);
  const slots = layout.questions.map((question) => ({ ...question, tokens: new Tokens() }));
  const items = Math.max(job.test.items.filter(({ omit }) => !omit).length, slots.filter(({ key }) => !key).length);
  let line = 0;
  for (const batch of layout.table.batches()) {
    const first = roster.size;
    const rows: string[][] = [];
    for (const row of batch) {
      const kind = roster.screen(row, ++line);
      if (!kind) continue;
      roster.add(row, line, kind);
      rows.push(row);
    }
    refuseSize(roster.size, items);
    for (const { tokens, column } of slots) {
      tokens.reserve(roster.size);
      const { cells } = tokens;
      for (let at = 0; at < rows.length; at++) cells[first + at] = tokens.tokenOf(rows[at][column], 0);
    }
  }
  return { roster, slots, strangers: [] };
}

/** The answers to one question of a long file. */
interface Thread {
  name: string;
  pair: Pair;
  answers: Tokens;
  keys: Tokens;
  /** The question that came after it last time, and most likely will again. */
  next?: Thread;
}

type Visit = (thread: Thread, student: number, row: string[], pair: Pair, line: number) => void;

/** Calls `visit` for each answer in a file whose rows name their questions. */
function walkLong(layout: Layout, roster: Roster, visit: Visit): Thread[] {
  const { pairs, roles, headers, start, kind, notes } = layout;
  const numbered = roles.order !== undefined && ORDER_HEADERS[0].test(squashed(headers[roles.order]));
  const keyColumns = [...(roles.ids[0] ?? []), roles.group, numbered ? roles.order : undefined].filter(
    (column) => column !== undefined,
  );
  const keyOf = (row: string[]): string =>
    keyColumns.length === 1 ? row[keyColumns[0]].trim() : keyColumns.map((column) => row[column].trim()).join('\0');
  const threads = new Map<string, Thread>();
  const sittings: string[] = [];
  const index = new IdIndex(sittings);
  let thread: Thread | undefined;
  let [line, student] = [0, -1];

  function studentOf(row: string[]): number {
    // Rows mostly come student by student, or item by item with the students in one order.
    const whole = kind === 'long' && line > start && row.length === headers.length;
    const key = whole ? keyOf(row) : undefined;
    const near =
      key === undefined
        ? -1
        : key === sittings[student]
          ? student
          : key === sittings[student + 1]
            ? student + 1
            : index.find(key);
    if (near >= 0 && key) return roles.states.length && roster.skipsUnfinished(row, line) ? -1 : near;
    const found = roster.screen(row, line);
    if (!found || found === 'hollow') return -1;
    if (kind !== 'long') return roster.add(row, line, found);
    if (roles.ids.length && !roster.idOf(row) && found === 'student')
      throw new Mismatch({
        line,
        column: roles.ids[0][0] + 1,
        message: 'This answer has no id, so it cannot be given to a student. Fill in the id on every row.',
      });
    const position = index.enter(keyOf(row), sittings.length);
    if (position < sittings.length) return position;
    sittings.push(detached(keyOf(row)));
    return roster.add(row, line, found);
  }

  function threadOf(name: string, pair: Pair): Thread {
    let found = threads.get(name) ?? threads.get(name.trim());
    if (found) return found;
    if (threads.size >= 4 * LIMITS.items)
      throw new Mismatch({
        line,
        column: pair.item + 1,
        message: `This column names more than ${figure(threads.size)} questions. Name the right one with \`items COLUMN\`.`,
      });
    found = { name: detached(name.trim()), pair, answers: new Tokens(), keys: new Tokens() };
    threads.set(found.name, found);
    return found;
  }

  for (const batch of layout.table.batches()) {
    for (const row of batch) {
      line++;
      const who = studentOf(row);
      if (who < 0) continue;
      student = who;
      for (const pair of pairs) {
        const name = row[pair.item];
        if (thread?.next?.name === name) thread = thread.next;
        else if (!isBlank(name)) {
          const previous: Thread | undefined = thread;
          thread = threadOf(name, pair);
          if (previous) previous.next = thread;
        } else if (isBlank(row[pair.answer])) {
          if (kind === 'long') noteSkipped(notes, 'no question and no answer', line);
          continue;
        } else throw new Mismatch({ line, column: pair.item + 1, message: 'This answer names no question.' });
        visit(thread, student, row, pair, line);
      }
    }
    refuseSize(roster.size, threads.size);
  }
  return [...threads.values()];
}

/** Settles the questions that a student answered more than once, on a second pass that keeps only those. */
function settleRepeats(job: Job, layout: Layout, threads: Thread[], repeats: Map<string, Set<number>>): void {
  const { order } = layout.roles;
  const again = { ...layout, notes: { decisions: [], notices: [], skipped: [] } };
  const roster = new Roster(job, again);
  const found = new Map(
    threads.map(({ name }) => [name, new Map<number, { value: string; moment: string; line: number }[]>()]),
  );
  walkLong(again, roster, ({ name }, student, row, { answer }, line) => {
    if (!repeats.get(name)?.has(student)) return;
    const entry = { value: detached(row[answer]), moment: order === undefined ? '' : detached(row[order]), line };
    if (!found.get(name)!.get(student)?.push(entry)) found.get(name)!.set(student, [entry]);
  });
  const choose = chosenAttempt(
    job,
    layout,
    [...found.values()].flatMap((students) => [...students.values()].flat().map(({ moment }) => moment)),
  );
  for (const { name, answers, pair } of threads)
    for (const [student, entries] of found.get(name)!) {
      const same = entries.every(({ value }) => fold(value) === fold(entries[0].value));
      const chosen = same
        ? 0
        : choose(
            entries.map(({ moment }) => moment),
            entries[1].line,
          );
      if (chosen === undefined)
        throw new Mismatch({
          line: entries[1].line,
          column: pair.answer + 1,
          message: `${shown(roster.ids[student])} answers ${shown(name)} here and in row ${entries[0].line}, differently, and nothing says which counts. Add a column that numbers the attempts, or remove one row.`,
        });
      answers.cells[student] = answers.tokenOf(entries[chosen].value, entries[chosen].line);
      const reason = same ? 'the same answer again' : `not the ${job.link.attempt ?? 'last'} answer to its question`;
      for (const { line } of entries.toSpliced(chosen, 1)) noteSkipped(layout.notes, reason, line);
    }
  layout.notes.notices.push('Some students answered a question more than once, and one answer of each counts.');
}

function collectLong(job: Job, layout: Layout): Collected {
  const roster = new Roster(job, layout);
  const repeats = new Map<string, Set<number>>();
  let count = 0;
  const threads = walkLong(layout, roster, ({ name, answers, keys }, student, row, { answer, key }, line) => {
    count++;
    answers.reserve(student + 1);
    if (answers.cells[student] !== UNSET) repeats.set(name, (repeats.get(name) ?? new Set()).add(student));
    answers.cells[student] = answers.tokenOf(row[answer], line);
    if (key === undefined) return;
    keys.reserve(student + 1);
    keys.cells[student] = keys.tokenOf(row[key], line);
  });
  if (layout.kind === 'long' && count === roster.size && threads.length > 1 && job.link.id === undefined)
    throw new Mismatch({
      message:
        'Every row has another id, as if each student gave one answer. Name the column that identifies students with `id COLUMN`.',
    });
  if (repeats.size) settleRepeats(job, layout, threads, repeats);

  const headers = threads.map(({ name }) => name);
  // A question's name is no header: "Task 3" needs no further proof that it holds answers.
  const references = headers
    .map((name) => job.refer(name))
    .map(
      (reference) =>
        reference &&
        (reference.aspect === 'unknown' && !reference.by ? { ...reference, aspect: 'plain' as const } : reference),
    );
  const sample = (at: number): string[] => threads[at].answers.values;
  const questions = questionsOf(job, {
    headers,
    references,
    sample,
    taken: new Set(headers.flatMap((name, at) => (job.link.ignore?.includes(name) ? [at] : []))),
  });
  const slots = questions.flatMap((question): Slot[] => {
    const { pair, answers, keys } = threads[question.column];
    for (const tokens of [answers, keys]) tokens.reserve(roster.size);
    const slot = { ...question, column: pair.answer, tokens: answers };
    return pair.key === undefined ? [slot] : [slot, { ...question, key: true, column: pair.key, tokens: keys }];
  });
  const used = new Set(questions.map(({ column }) => column));
  return { roster, slots, strangers: headers.filter((_, at) => !used.has(at)) };
}

export const collect = (job: Job, layout: Layout): Collected =>
  (layout.pairs.length ? collectLong : collectWide)(job, layout);
