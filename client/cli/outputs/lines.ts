// A line of text for each student. Making an object and a string for each of a million would cost more than classifying
// them did, so the line of each kind of student is made once, with holes in it, and then copied as bytes.
import type { Columns } from '../../../server/engine/analysis/examinees.js';
import type { Examinee, LazyResult } from '../../../server/engine/analysis/result.js';
import { IDENTITY_FIELDS } from '../../report/findings/verdicts.js';
import { numberPhrases, OVERSHOOT, Phrases } from './phrases.js';

export type Students = Omit<LazyResult['examinees'], typeof Symbol.iterator>;

export interface LineFormat {
  line(student: Examinee): string;
  /** A text and a number as they stand in a `line`, without any quotes that every text has. */
  text: (value: string) => string;
  number: (value: number | null) => string;
}

const NUMBERS = ['answered', 'distance', 'personFit'] as const;
const HOLES = [...IDENTITY_FIELDS, 'answers', ...NUMBERS] as const;
const ANSWERS = HOLES.indexOf('answers');
/** Followed by a digit, it stands in a line for that hole. Nothing else in a kind's line has such digits. */
const MARK = '98765432';

const PIECE_BYTES = 1 << 18;
const MOST_KINDS = 1 << 15;
/** Students whose figures are looked up together. */
const BLOCK = 256;
const LONGEST_NUMBER = 24;

/** Each phrase but the last is followed by a hole. */
interface Template {
  phrases: number[];
  holes: number[];
  /** The most that a line takes, its texts apart. */
  room: number;
}

function write(text: string, into: Buffer, at: number): number {
  // For a short text, the call to the encoder costs more than the work.
  for (let place = 0; place < text.length; place++) {
    const code = text.charCodeAt(place);
    if (code > 127 || text.length > 32) return at + into.write(text, at);
    into[at + place] = code;
  }
  return at + text.length;
}

function templateOf(student: Examinee, format: LineFormat, phrases: Phrases): Template {
  const marks = HOLES.flatMap((field, hole) =>
    student[field] === undefined ? [] : [[field, hole > ANSWERS ? Number(MARK + hole) : MARK + hole]],
  );
  const line = format.line({ ...student, ...Object.fromEntries(marks) });
  const parts = line.split(new RegExp(`${MARK}(\\d)`));
  return {
    phrases: parts.filter((_, at) => at % 2 === 0).map((part) => phrases.add(part)),
    holes: parts.filter((_, at) => at % 2 === 1).map(Number),
    room: Buffer.byteLength(line) + student.answers.length + NUMBERS.length * LONGEST_NUMBER + OVERSHOOT,
  };
}

class Lines {
  /** The first student who is not written yet. */
  next = 0;
  private readonly columns?: Columns;
  private readonly templates = new Map<number, Template>();
  private readonly phrases = new Phrases();
  private readonly lookUp: ReturnType<typeof numberPhrases>;
  /** Of the block that ends before `blockEnd`: each student's figures, and their phrases. */
  private readonly figures = new Float64Array(BLOCK * NUMBERS.length);
  private readonly numbers = new Int32Array(BLOCK * NUMBERS.length);
  private blockEnd = 0;

  constructor(
    private readonly students: Students,
    private readonly format: LineFormat,
  ) {
    this.columns = students.columns?.();
    this.lookUp = numberPhrases(this.phrases, format.number);
  }

  /** At least one line, and no other that starts past `limit`. */
  piece(limit: number): Uint8Array {
    const bytes = Buffer.allocUnsafeSlow(PIECE_BYTES);
    const view = new DataView(bytes.buffer);
    let at = 0;
    for (; this.next < this.students.length && at < limit; this.next++) {
      const template = this.templateFor(this.next);
      let end = template ? this.fill(template, this.next, bytes, view, at) : 0;
      if (!end) {
        const line = this.format.line(this.students.at(this.next)!);
        if (at + 3 * line.length <= bytes.length) end = at + bytes.write(line, at);
        else if (at) break;
        else {
          this.next++;
          return Buffer.from(line);
        }
      }
      at = end;
    }
    return bytes.subarray(0, at);
  }

  private templateFor(student: number): Template | undefined {
    const kind = this.columns?.kindOf(student) ?? -1;
    let template = this.templates.get(kind);
    if (!template && kind >= 0 && this.templates.size < MOST_KINDS)
      this.templates.set(kind, (template = templateOf(this.students.at(student)!, this.format, this.phrases)));
    return template;
  }

  /** Gives where the line ends, or 0 if it might not fit. */
  private fill(template: Template, student: number, bytes: Buffer, view: DataView, start: number): number {
    const { phrases, numbers } = this;
    const { holes, room } = template;
    const columns = this.columns!;
    if (start + room > bytes.length) return 0;
    if (student >= this.blockEnd) this.openBlock(student - (student % BLOCK));
    const own = (student % BLOCK) * NUMBERS.length - ANSWERS - 1;
    let at = phrases.copy(template.phrases[0], view, start);
    for (let place = 0; place < holes.length; place++) {
      const hole = holes[place];
      if (hole > ANSWERS) at = phrases.copy(numbers[own + hole], view, at);
      else if (hole === ANSWERS) at = columns.spellAnswers(student, view, at);
      else {
        const text = this.format.text(columns.identity[hole]!.at(student)!);
        if (at + 3 * text.length + room > bytes.length) return 0;
        at = write(text, bytes, at);
      }
      at = phrases.copy(template.phrases[place + 1], view, at);
    }
    return at;
  }

  private openBlock(first: number): void {
    this.blockEnd = Math.min(first + BLOCK, this.students.length);
    this.columns!.figures(first, this.blockEnd, this.figures);
    this.lookUp(this.figures, this.numbers);
  }
}

/** The lines, in pieces of whole ones. None starts past `limit` bytes. Returns how many were written. */
export function* studentLines(students: Students, format: LineFormat, limit = Infinity): Generator<Uint8Array, number> {
  const lines = new Lines(students, format);
  for (let room = limit; lines.next < students.length && room > 0;) {
    const piece = lines.piece(room);
    room -= piece.length;
    yield piece;
  }
  return lines.next;
}
