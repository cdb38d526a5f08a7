// The table of students, as the CSV and the workbook hold it.
import type { Examinee, LazyResult } from '../../../server/engine/analysis/result.js';
import { cautionOn, VERDICT_WORDS, verdictOn, type IdentityField } from '../../report/findings/verdicts.js';
import { BOM, csvCell, csvCells, type Cell } from './csv.js';
import { studentLines } from './lines.js';

export interface StudentColumns {
  headers: string[];
  identity: IdentityField[];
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
  return {
    headers: [
      ...before,
      ...attributes.map((name) => (taken.has(name) ? `${name} verdict` : name)),
      ...attributes.map((name) => `${name} mastery`),
      ...after,
    ],
    identity,
    row: (student) => [
      ...identity.map((field) => student[field]),
      student.answered,
      student.profile,
      ...attributes.map((_, k) => (student.profile === null ? null : VERDICT_WORDS[verdictOn(student, k)])),
      ...attributes.map((_, k) => rounded(student.mastery[k])),
      ...(estimator ? [rounded(student.probability)] : [student.tied?.length || null, rounded(student.distance)]),
      rounded(student.personFit),
      cautionOn(student),
    ],
  };
}

export function* studentsCsv(result: LazyResult): Generator<string | Uint8Array> {
  const columns = studentColumns(result);
  yield `${BOM}${csvCells(columns.headers)}\n`;
  yield* studentLines(result.examinees, {
    line: (student) => `${csvCells(columns.row(student))}\n`,
    text: csvCell,
    number: (value) => csvCell(rounded(value)),
  });
}
