// Which rows are students.
import { counted } from '../../wording.js';
import { filled, mostly, noteSkipped, type Job } from '../job.js';
import type { Layout } from '../layout/layout.js';
import { Mismatch } from '../refusal.js';
import { fold, unguarded } from '../spelling.js';
import { detached, isBlank } from '../table.js';
import { DOUBTFUL_ROW, KEY_ROW, NO_ID, NOTE_ROW, SUMMARY_ROW, UNUSUAL } from '../vocabulary.js';

/** A `hollow` row is bare separators in a file without ids: a student who answered nothing, unless it pads the file's end. */
export type RowKind = 'student' | 'key' | 'hollow';

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Such as 04172 or s12, which needs no closer look. */
const isPlainId = (cell: string): boolean =>
  isDigit(cell.charCodeAt(cell.length - 1)) &&
  (isDigit(cell.charCodeAt(0)) || (cell.charCodeAt(0) > 64 && isDigit(cell.charCodeAt(1))));

/** The cells of one or more columns as one text. */
export function textIn(row: readonly string[], columns: readonly number[]): string {
  const cell = row[columns[0]] ?? '';
  if (columns.length === 1) return isPlainId(cell) ? cell : unguarded(cell);
  return columns
    .map((column) => row[column]?.trim())
    .join(' ')
    .trim();
}

export class Screen {
  /** The ids of the attempts that were not finished. */
  readonly unfinished = new Set<string>();
  private readonly verdicts: Map<string, boolean>[];
  private readonly answers: number[];
  /** The columns that would say "Total" or "Key". */
  private readonly labels: number[];
  private readonly soleId: boolean;

  constructor(
    private readonly job: Job,
    private readonly layout: Layout,
  ) {
    const { questions, pairs, roles } = layout;
    this.answers = [
      ...questions.filter(({ key }) => !key).map(({ column }) => column),
      ...pairs.map(({ answer }) => answer),
    ];
    this.labels = [...new Set([roles.ids[0]?.[0] ?? 0, roles.name[0] ?? 0, 0])];
    this.soleId = this.labels.length === 1 && roles.ids[0]?.length === 1;
    this.verdicts = roles.states.map(() => new Map());
  }

  /** Empty where the row has none. */
  idOf(row: readonly string[]): string {
    for (const columns of this.layout.roles.ids) {
      const id = textIn(row, columns);
      if (isPlainId(id) || !NO_ID.test(id)) return id;
    }
    return '';
  }

  /** The id, if nothing else labels the row and it is of the commonest sort. It is then usual, and needs no cleaning. */
  plainIdOf(row: readonly string[]): string | undefined {
    const id = this.soleId ? row[0] : '';
    return id && isPlainId(id) && id !== this.layout.headers[0] ? id : undefined;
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
      noteSkipped(this.layout.notes, 'not a finished attempt', line);
      this.unfinished.add(detached(this.idOf(row)));
      return true;
    }
    return false;
  }

  /** A row of no kind is accounted for, and a ragged one is refused. */
  kindOf(row: string[], line: number): RowKind | undefined {
    const { headers, start, roles, notes, table } = this.layout;
    if (line <= start) return this.kindAbove(row, line);
    // An empty row or a note has no end date either, but is no attempt.
    if (row.length > 1 && !row.every(isBlank) && this.skipsUnfinished(row, line)) return undefined;
    if (
      row.length === headers.length &&
      this.hasUsualLabels(row) &&
      this.answers.some((column) => column > 0 && row[column])
    )
      return 'student';
    const reason = this.reasonToSkip(row, line);
    const separators = row.length === headers.length && table.sheet === undefined;
    if (reason === 'empty' && separators && !roles.ids.length) return 'hollow';
    if (reason) {
      noteSkipped(notes, reason, line);
      return undefined;
    }
    this.refuseRagged(row, line);
    while (row.length < headers.length) row.push('');
    return this.isLabelled(row, KEY_ROW) ? 'key' : 'student';
  }

  /** With an answer in it, such a row is a student's. Nearly every row passes this quick test. */
  hasUsualLabels(row: readonly string[]): boolean {
    const { headers, roles } = this.layout;
    if (roles.ids.length > 0 && !row[this.labels[0]]) return false;
    for (const column of this.labels)
      if (row[column] && (row[column] === headers[column] || (!isPlainId(row[column]) && UNUSUAL.test(row[column]))))
        return false;
    return true;
  }

  private kindAbove(row: string[], line: number): 'key' | undefined {
    const { headerLine, headers, notes } = this.layout;
    if (line === headerLine || row.every(isBlank)) return undefined;
    const values = this.answers.map((column) => row[column] ?? '');
    if (row.length === headers.length && values.length > 1 && mostly(values, this.job.isAnswer)) {
      if (row.some((cell) => KEY_ROW.test(cell.trim()))) return 'key';
      if (values.some((value) => /\p{L}/u.test(value)))
        notes.notices.push(`Row ${line} looks like answers, but stands above the header and was left out.`);
    }
    noteSkipped(notes, headerLine && line > headerLine ? 'part of the header' : 'above the table', line);
    return undefined;
  }

  /** Whether the id says so, or any cell of a row without one. Beside an id it takes more than a surname such as Key. */
  private isLabelled(row: readonly string[], label: RegExp): boolean {
    const { ids, name } = this.layout.roles;
    const id = ids.length ? textIn(row, ids[0]) : '';
    if (!id) return row.some((cell) => label.test(cell.trim()) && !this.job.isAnswer(cell));
    const whole = textIn(row, name);
    return label.test(id) || ((whole.includes(' ') || /^(?:0+|99+)$/.test(id)) && label.test(whole));
  }

  private reasonToSkip(row: string[], line: number): string | undefined {
    const { headers, headerLine, roles } = this.layout;
    if (row.every(isBlank)) return 'empty';
    if (NOTE_ROW.test(row[0]) && (row.slice(1).every(isBlank) || 2 * row.length <= headers.length)) return 'a note';
    const echoes = (column: number): boolean => row[column]?.trim() === headers[column];
    // Under the header 1,2,3,4 with no id, such a row is a student's.
    if (headerLine && [...this.labels, ...this.answers].every(echoes) && !row.every(this.job.isAnswer))
      return 'the header again';
    if (headerLine && this.reordersHeader(row))
      throw new Mismatch({
        line,
        message:
          'This row names the questions again, in another order than the header. Put each part of the file under its own header in a file or sheet of its own, and link them all.',
      });
    if (row.some((cell) => cell.includes('---')) && row.every((cell) => /^[-:+\s]*$/.test(cell))) return 'a rule';
    const values = filled(
      this.job,
      this.answers.map((column) => row[column]),
    );
    const odd = !values.every(this.job.isAnswer);
    // Sum is also a surname, and no sum is a letter.
    if (this.isLabelled(row, SUMMARY_ROW) && (odd || !values.some((value) => /\p{L}/u.test(value)))) return 'a summary';
    const averages =
      mostly(values, (value) => /^\d*[.,]\d*[1-9]\d*$|%$/.test(value.trim()) && !this.job.isAnswer(value)) &&
      !/\d/.test(this.idOf(row));
    if (odd && (averages || SUMMARY_ROW.test(row[0].trim()) || this.isLabelled(row, DOUBTFUL_ROW))) return 'a summary';
    const nameless = roles.ids.length > 0 && row.length >= headers.length && !this.idOf(row);
    return nameless && roles.ids.flat().every((column) => isBlank(row[column])) && !mostly(values, this.job.isAnswer)
      ? 'no id and no answers'
      : undefined;
  }

  private reordersHeader(row: readonly string[]): boolean {
    const { headers } = this.layout;
    const cells = this.answers.map((column) => row[column]?.trim() ?? '');
    if (cells.some((cell) => !cell) || cells.every(this.job.isAnswer)) return false;
    const names = this.answers.map((column) => headers[column]);
    return cells.some((cell, at) => cell !== names[at]) && cells.toSorted().join() === names.toSorted().join();
  }

  private refuseRagged(row: readonly string[], line: number): void {
    const { headers, headerLine } = this.layout;
    if (row.length > headers.findLastIndex(Boolean) && row.slice(headers.length).every(isBlank)) return;
    const remedy =
      row.length < headers.length
        ? 'Give each blank an empty cell; if this is the last row, the file may be cut short.'
        : 'Put quotes around a cell that holds the separator.';
    throw new Mismatch({
      line,
      column: Math.min(row.length, headers.length) + 1,
      message: `This row has ${counted(row.length, 'cell')} where the ${headerLine ? 'header' : 'first row'} has ${headers.length}, so its answers cannot be placed. ${remedy}`,
    });
  }
}
