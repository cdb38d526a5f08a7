// Which rows are students, and who they are.
import { counted } from '../wording.js';
import { filled, mostly, noteSkipped, type Job } from './job.js';
import type { Layout } from './layout.js';
import { Mismatch } from './refusal.js';
import { fold, unguarded } from './spelling.js';
import { detached, isBlank } from './table.js';
import { Tokens } from './tokens.js';
import { DOUBTFUL_ROW, KEY_ROW, NO_ID, NOTE_ROW, SUMMARY_ROW, UNUSUAL } from './vocabulary.js';

export const UNFINISHED_ATTEMPT = 'not a finished attempt';
const EMPTY_ROW = 'empty';

const joined = (row: readonly string[], columns: readonly number[]): string =>
  columns.length === 1
    ? unguardedIfNeeded(row[columns[0]])
    : columns
        .map((column) => row[column].trim())
        .join(' ')
        .trim();

function unguardedIfNeeded(cell: string): string {
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)];
  return first > 47 && first < 127 && first !== 61 && last > 32 && last < 127 ? cell : unguarded(cell);
}

/** An entry for each sitting of the test, and for each row that gives the file's own key. */
export class Roster {
  /** Empty where the row has none. */
  readonly ids: string[] = [];
  readonly lines: number[] = [];
  readonly names: string[] = [];
  readonly groups: string[] = [];
  readonly moments: string[] = [];
  /** Tell namesakes apart, where attempts must be told from students. */
  readonly addresses: string[] = [];
  readonly versions = new Tokens();
  readonly keys = new Set<number>();
  /** Rows of bare separators in a file without ids: students who answered nothing, unless they end the file. */
  readonly hollow = new Set<number>();
  readonly unfinished = new Set<string>();
  private readonly shared = new Map<string, string>();
  private readonly verdicts: Map<string, boolean>[];
  private readonly answers: number[];
  /** The columns that would say "Total" or "Key". */
  private readonly labels: number[];
  private readonly needed: number;

  constructor(
    private readonly job: Job,
    private readonly layout: Layout,
  ) {
    const { headers, questions, pairs, roles } = layout;
    this.answers = [
      ...questions.filter(({ key }) => !key).map(({ column }) => column),
      ...pairs.map(({ answer }) => answer),
    ];
    this.labels = [...new Set([roles.ids[0]?.[0] ?? 0, ...(roles.ids.length && this.answers.includes(0) ? [] : [0])])];
    this.needed = headers.findLastIndex(Boolean) + 1;
    this.verdicts = roles.states.map(() => new Map());
  }

  get size(): number {
    return this.ids.length;
  }

  idOf(row: readonly string[]): string {
    for (const columns of this.layout.roles.ids) {
      const id = joined(row, columns);
      if (id && (id.length > 9 || id.charCodeAt(0) >> 4 === 3 || !this.lacksId(id))) return id;
    }
    return '';
  }

  private lacksId(id: string): boolean {
    return UNUSUAL.test(id) && NO_ID.test(id.toLowerCase());
  }

  /** Whether the row is an attempt that was not finished, which is then accounted for. */
  skipsUnfinished(row: readonly string[], line: number): boolean {
    const { states } = this.layout.roles;
    for (let at = 0; at < states.length; at++) {
      const state = row[states[at].column] ?? '';
      let unfinished = this.verdicts[at].get(state);
      if (unfinished === undefined) {
        unfinished = states[at].unfinished.test(fold(state).replaceAll('_', ' '));
        if (this.verdicts[at].size < 100) this.verdicts[at].set(detached(state), unfinished);
      }
      if (!unfinished) continue;
      noteSkipped(this.layout.notes, UNFINISHED_ATTEMPT, line);
      this.unfinished.add(detached(this.idOf(this.layout.headers.map((_, column) => row[column] ?? ''))));
      return true;
    }
    return false;
  }

  /** What a row is. One that is neither a student nor a key is accounted for, and a ragged one refused. */
  screen(row: string[], line: number): 'student' | 'key' | 'hollow' | undefined {
    const { headers, start, roles, notes } = this.layout;
    if (line <= start) return this.screenAbove(row, line);
    if (roles.states.length && this.skipsUnfinished(row, line)) return undefined;
    let usual = row.length === headers.length;
    for (const column of this.labels) usual &&= row[column] !== headers[column] && !UNUSUAL.test(row[column]);
    if (usual && (row[this.answers[0]] || !this.isNote(row))) return 'student';

    const reason = this.reasonToSkip(row);
    if (
      reason === EMPTY_ROW &&
      !roles.ids.length &&
      row.length > 1 &&
      this.layout.table.sheet === undefined &&
      row.length === headers.length
    )
      return 'hollow';
    if (reason) return void noteSkipped(notes, reason, line);
    if (row.length < this.needed || !row.slice(headers.length).every(isBlank))
      throw new Mismatch({
        line,
        column: Math.min(row.length, headers.length) + 1,
        message: `This row has ${counted(row.length, 'cell')} where the ${this.layout.headerLine ? 'header' : 'first row'} has ${headers.length}, so its answers cannot be placed. ${
          row.length < headers.length
            ? 'Give each blank an empty cell; if this is the last row, the file may be cut short.'
            : 'Put quotes around a cell that holds the separator.'
        }`,
      });
    while (row.length < headers.length) row.push('');
    return this.labelled(row, KEY_ROW) ? 'key' : 'student';
  }

  private screenAbove(row: string[], line: number): 'key' | undefined {
    const { headerLine, headers, notes } = this.layout;
    if (line === headerLine || row.every(isBlank)) return undefined;
    const values = this.answers.map((column) => row[column] ?? '');
    if (row.length === headers.length && mostly(values, this.job.isAnswer) && values.length > 1) {
      if (row.some((cell) => KEY_ROW.test(cell.trim()))) return 'key';
      if (values.some((value) => /\p{L}/u.test(value)))
        notes.notices.push(`Row ${line} looks like answers, but stands above the header and was left out.`);
    }
    return void noteSkipped(notes, headerLine && line > headerLine ? 'part of the header' : 'above the table', line);
  }

  /** Whether the id says so, or another cell does in a row that has no id. */
  private labelled(row: readonly string[], pattern: RegExp): boolean {
    const { ids, name } = this.layout.roles;
    const id = ids.length
      ? ids[0]
          .map((column) => row[column] ?? '')
          .join(' ')
          .trim()
      : '';
    const whole = name
      .map((column) => row[column] ?? '')
      .join(' ')
      .trim();
    if (/\p{L}/u.test(id) ? pattern.test(id) : pattern.test(whole) && (!id || whole.includes(' '))) return true;
    const others = row.filter((cell, column) => !this.answers.includes(column) || !this.job.isAnswer(cell));
    return (
      (!id || (pattern === SUMMARY_ROW && !ids[0].includes(0))) &&
      (id ? [row[0]] : others).some((cell) => pattern.test(cell.trim()))
    );
  }

  private isNote(row: readonly string[]): boolean {
    return (
      NOTE_ROW.test(row[0]) &&
      (row.slice(1).every(isBlank) || (row[0][0] === '#' && row.length !== this.layout.headers.length))
    );
  }

  private reasonToSkip(row: string[]): string | undefined {
    const { headers, headerLine, roles } = this.layout;
    if (row.every(isBlank)) return EMPTY_ROW;
    if (this.isNote(row)) return 'a note';
    const values = filled(
      this.job,
      this.answers.map((column) => row[column]),
    );
    if (
      headerLine &&
      this.answers.every((column) => row[column]?.trim() === headers[column]) &&
      this.labels.every((column) => row[column]?.trim() === headers[column])
    )
      return 'the header again';
    const answered = values.length > 0 && values.every(this.job.isAnswer);
    if (this.labelled(row, SUMMARY_ROW) || (values.length > 0 && !answered && this.labelled(row, DOUBTFUL_ROW)))
      return 'a summary';
    const nameless = roles.ids.length > 0 && roles.ids.flat().every((column) => isBlank(row[column]));
    if (nameless && row.length >= this.needed && !values.some(this.job.isAnswer)) return 'no id and no answers';
    return undefined;
  }

  add(row: readonly string[], line: number, kind: 'student' | 'key' | 'hollow'): number {
    const { name, group, order, version, address } = this.layout.roles;
    const index = this.ids.push(detached(this.idOf(row))) - 1;
    this.lines.push(line);
    if (kind !== 'student') (kind === 'key' ? this.keys : this.hollow).add(index);
    if (name.length) this.names.push(detached(joined(row, name)));
    if (group !== undefined) this.groups.push(this.interned(row[group]));
    if (order !== undefined) this.moments.push(detached(row[order]));
    if (order !== undefined && address !== undefined) this.addresses.push(detached(row[address]));
    if (version !== undefined) {
      this.versions.reserve(index + 1);
      this.versions.cells[index] = this.versions.tokenOf(row[version], line);
    }
    return index;
  }

  private interned(cell: string): string {
    let value = this.shared.get(cell);
    if (value === undefined) this.shared.set(detached(cell), (value = detached(cell.trim().normalize('NFC'))));
    return value;
  }
}
