/**
 * A symmetric matrix whose row i is zero before column `first[i]`. Its Cholesky factor has the same shape, so thousands
 * of items that share a few parameters cost no more than their own blocks. Entry (i, j ≤ i) is `data[rows[i] + j]`.
 */
export interface Envelope {
  first: Int32Array;
  rows: Int32Array;
  data: Float64Array;
}

export function envelopeOf(first: Int32Array): Envelope {
  const rows = new Int32Array(first.length);
  let size = 0;
  for (let i = 0; i < first.length; i++) {
    rows[i] = size - first[i];
    size += i + 1 - first[i];
  }
  return { first, rows, data: new Float64Array(size) };
}

/**
 * Cholesky, in place. A variable whose pivot is not above its `least` depends on the earlier ones: it gets that pivot
 * and no part in the later rows, so a singular matrix gives a huge variance and never a NaN.
 */
export function factorise({ first, rows, data }: Envelope, least: Float64Array): void {
  const inverses = new Float64Array(first.length);
  for (let i = 0; i < first.length; i++) {
    const row = rows[i];
    let pivot = data[row + i];
    for (let j = first[i]; j < i; j++) {
      const other = rows[j];
      let sum = data[row + j];
      for (let k = Math.max(first[i], first[j]); k < j; k++) sum -= data[row + k] * data[other + k];
      data[row + j] = sum *= inverses[j];
      pivot -= sum * sum;
    }
    data[row + i] = Math.sqrt(Math.max(pivot, least[i]));
    inverses[i] = pivot > least[i] ? 1 / data[row + i] : 0;
  }
}

/** x ← L⁻¹x as far as `to`, for x that is zero before `from`. Its squared length is then xᵀA⁻¹x. */
export function solveLower({ first, rows, data }: Envelope, x: Float64Array, from = 0, to = first.length): void {
  for (let i = from; i < to; i++) {
    const row = rows[i];
    let sum = x[i];
    for (let k = Math.max(first[i], from); k < i; k++) sum -= data[row + k] * x[k];
    x[i] = sum / data[row + i];
  }
}

/** x ← A⁻¹x, given A's factor. */
export function solve(factor: Envelope, x: Float64Array): void {
  const { first, rows, data } = factor;
  solveLower(factor, x);
  for (let i = first.length - 1; i >= 0; i--) {
    x[i] /= data[rows[i] + i];
    for (let k = first[i]; k < i; k++) x[k] -= data[rows[i] + k] * x[i];
  }
}
