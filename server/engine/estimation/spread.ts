import { ABSENT, sharedBytes, type Matrix } from '../responses/coded.js';

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The rows that have an answer, among `first`, `first + step`… */
export function answeredRows({ examinees, items, codes }: Matrix, first = 0, step = 1): Int32Array {
  const rows = new Int32Array(Math.ceil(examinees / step));
  let count = 0;
  for (let i = first; i < examinees; i += step) {
    let j = 0;
    while (j < items && codes[i * items + j] >= ABSENT) j++;
    if (j < items) rows[count++] = i;
  }
  return rows.subarray(0, count);
}

/**
 * At most so many of the students who answered something: one from each stretch of the file, at a place that keeps
 * in step with no pattern, such as booklets dealt in turn.
 */
export function spreadRows(matrix: Matrix, most: number): { students: number; matrix: Matrix } {
  const { items, codes } = matrix;
  const rows = answeredRows(matrix);
  const size = Math.min(rows.length, most);
  const startOf = (i: number): number => Math.floor((i * rows.length) / size);
  const kept = sharedBytes(size * items);
  for (let i = 0; i < size; i++) {
    const row = rows[startOf(i) + Math.floor(((i * GOLDEN) % 1) * (startOf(i + 1) - startOf(i)))];
    kept.set(codes.subarray(row * items, (row + 1) * items), i * items);
  }
  return { students: rows.length, matrix: { examinees: size, items, codes: kept } };
}
