// The one pass over a file's rows, which keeps a byte for each answer.
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { analysedItems } from '../../qmatrix/test.js';
import { counted, figure } from '../../wording.js';
import type { Job } from '../job.js';
import type { Layout, Question } from '../layout/layout.js';
import { Roster } from './roster.js';
import { skimmerOf } from './skim.js';
import { Tokens } from './tokens.js';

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

export function collectWide(job: Job, layout: Layout): Collected {
  const roster = new Roster(job, layout);
  const slots = layout.questions.map((question) => ({ ...question, tokens: new Tokens() }));
  const items = Math.max(analysedItems(job.test).length, slots.filter(({ key }) => !key).length);
  const lines = { count: 0 };
  for (const batch of layout.table.batches(
    skimmerOf(
      layout,
      slots.map(({ tokens }) => tokens),
      roster,
      lines,
    ),
  )) {
    const first = roster.size;
    const rows: string[][] = [];
    for (const row of batch) {
      const kind = roster.screen.kindOf(row, ++lines.count);
      if (!kind) continue;
      roster.add(row, lines.count, kind);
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
