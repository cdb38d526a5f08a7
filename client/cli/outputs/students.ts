// The table of students, as the CSV and the workbook hold it.
import type { Examinee, LazyResult } from '../../../server/engine/analysis/result.js';
import { cautionOn, VERDICT_WORDS, verdictOn, type IdentityField } from '../../report/findings/verdicts.js';
import { BOM, csvCell, csvCells, PIECE, type Cell } from './csv.js';

export interface StudentColumns {
  headers: string[];
  identity: IdentityField[];
  /** The cells that follow from a student's classification alone. */
  outcome(student: Examinee): Cell[];
  row(student: Examinee): Cell[];
}

export const rounded = (value: number | null | undefined): Cell => value && Math.round(value * 1e4) / 1e4;

/** The fields that the files gave, found without a pass over the students. */
function identityOf({ accounts, summary, examinees }: LazyResult): IdentityField[] {
  const [first, last] = [examinees.at(0), examinees.at(examinees.length - 1)];
  const given = (field: 'name' | 'group' | 'occasion'): boolean =>
    (first?.[field] ?? last?.[field]) !== undefined ||
    (field !== 'occasion' && accounts.some(({ columns }) => columns.some(({ role }) => role === field))) ||
    (field !== 'name' && summary.cohorts.some((cohort) => cohort[field] !== undefined));
  return ['id', ...(['name', 'group', 'occasion'] as const).filter(given)];
}

export function studentColumns(result: LazyResult): StudentColumns {
  const { attributes, estimator } = result;
  const identity = identityOf(result);
  const before = [...identity, 'answered', 'profile'];
  const after = [...(estimator ? ['probability'] : ['tied', 'distance']), 'person fit', 'caution'];
  const taken = new Set([...before, ...after]);
  const outcome = (student: Examinee): Cell[] => [
    student.profile,
    ...attributes.map((_, k) => (student.profile === null ? null : VERDICT_WORDS[verdictOn(student, k)])),
    ...attributes.map((_, k) => rounded(student.mastery[k])),
    estimator ? rounded(student.probability) : student.tied?.length || null,
  ];
  return {
    headers: [
      ...before,
      ...attributes.map((name) => (taken.has(name) ? `${name} verdict` : name)),
      ...attributes.map((name) => `${name} mastery`),
      ...after,
    ],
    identity,
    outcome,
    row: (student) => [
      ...identity.map((field) => student[field]),
      student.answered,
      ...outcome(student),
      ...(estimator ? [] : [rounded(student.distance)]),
      rounded(student.personFit),
      cautionOn(student),
    ],
  };
}

/** A string made by concatenation is a tree, which would be walked again for each student. */
const flat = (text: string): string => Buffer.from(text).toString();

/** Outcomes with more ties are long, and seldom come twice. */
const FEW_TIES = 4;

/** Writes once what students of one outcome have in common. Under mc-npc and npc they share their arrays. */
export function byOutcome(write: (student: Examinee) => string): (student: Examinee) => string {
  const known = new Map<unknown, { like: Examinee; text: string }>();
  return (student) => {
    if (!student.tied || student.tied.length > FEW_TIES) return write(student);
    const seen = known.get(student.mastery);
    if (seen && seen.like.tied === student.tied && seen.like.verdicts === student.verdicts) return seen.text;
    const text = flat(write(student));
    if (known.size < 1 << 17) known.set(student.mastery, { like: student, text });
    return text;
  };
}

/** Writes a column's numbers, which are few and come again and again. Turning a fraction into text is slow. */
export function numberWriter(write: (value: number | null | undefined) => string): typeof write {
  const values = new Float64Array(1 << 14).fill(NaN);
  const texts = Array.from(values, () => '');
  return (value) => {
    if (typeof value !== 'number') return write(value);
    const slot = (value * 256) & (values.length - 1);
    if (values[slot] !== value) [values[slot], texts[slot]] = [value, flat(write(value))];
    return texts[slot];
  };
}

/** `row`, unrolled: a million arrays of cells would cost more than classifying the students did. */
export function* studentsCsv(result: LazyResult): Generator<string> {
  const { examinees, estimator } = result;
  const columns = studentColumns(result);
  const outcome = byOutcome((student) => `${csvCells(columns.outcome(student))},`);
  const cell = numberWriter((value) => `${rounded(value) ?? ''},`);
  const count = numberWriter((value) => `,${value},`);
  const others = columns.identity.slice(1);
  let piece = `${BOM}${csvCells(columns.headers)}\n`;
  for (let index = 0; index < examinees.length; index++) {
    const student = examinees.at(index)!;
    piece += csvCell(student.id);
    for (const field of others) piece += `,${csvCell(student[field])}`;
    piece += count(student.answered) + outcome(student);
    if (!estimator) piece += cell(student.distance);
    piece += `${cell(student.personFit)}${cautionOn(student)}\n`;
    if (piece.length < PIECE) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
