/** A classifier's errors over simulated students: at 0 for the whole profile, and at 1 + k for attribute k. */
export class Tally {
  examinees = 0;
  private readonly sums: Float64Array;
  private readonly squares: Float64Array;

  constructor(attributes: number) {
    this.sums = new Float64Array(1 + attributes);
    this.squares = this.sums.slice();
  }

  addVerdicts(truth: Int32Array, named: Int32Array): void {
    const { sums } = this;
    for (let i = 0; i < truth.length; i++) {
      if (truth[i] !== named[i]) sums[0]++;
      for (let rest = truth[i] ^ named[i]; rest; rest &= rest - 1) sums[32 - Math.clz32(rest & -rest)]++;
    }
    this.squares.set(sums);
    this.examinees += truth.length;
  }

  /** Each student's chance of each error. */
  addChances(chances: readonly Float32Array[]): void {
    chances.forEach((column, at) => {
      for (const chance of column) {
        this.sums[at] += chance;
        this.squares[at] += chance * chance;
      }
    });
    this.examinees += chances[0].length;
  }

  accuracy(at: number): number {
    return 1 - this.sums[at] / this.examinees;
  }

  /** The largest standard error. One error is added, since seeing none does not show that there are none. */
  get se(): number {
    const { sums, squares, examinees } = this;
    if (!examinees) return Infinity;
    return Math.sqrt(1 + Math.max(...squares.map((square, at) => square - sums[at] ** 2 / examinees))) / examinees;
  }
}
