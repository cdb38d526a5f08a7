// Posterior predictive checks. Under each draw, the answers and a replica of them are measured against the same
// profiles and testlet effects; a p-value is the share of draws in which the replica strays further.
import { drawIndex, type Random } from '../../numeric/random.js';

export interface CheckedItem {
  /** By outcome. */
  scores: number[];
  testlet?: string;
}

/** One examinee under one draw: for each item, where its probabilities start in the cells, and the outcome if any. */
export interface Completed {
  rows: Int32Array;
  outcomes: Int32Array;
}

/** Pairs grow with the square of the items, so each is paired with this many of the next, a testlet's own first. */
const NEIGHBOURS = 32;
const LEAST_VARIANCE = 1e-12;

/** The check that stands for the whole test. Pearson residuals seldom notice that items hang together. */
export const WHOLE_TEST = 'Item pairs';

/** The discrepancies in the order of `PredictiveCheck.finish`. */
export function checkNames(items: readonly CheckedItem[]): { name: string; testlet?: string }[] {
  return [
    { name: WHOLE_TEST },
    { name: 'Pearson residuals' },
    ...testletsOf(items).map((testlet) => ({ name: 'Dependence within a testlet', testlet })),
  ];
}

function testletsOf(items: readonly CheckedItem[]): string[] {
  const names = items.flatMap(({ testlet }) => testlet ?? []);
  return [...new Set(names)].filter((name) => names.indexOf(name) < names.lastIndexOf(name));
}

export class PredictiveCheck {
  /** The items, with those of a testlet together, and the testlet of each place, or -1. */
  private readonly order: number[];
  private readonly testletAt: number[];
  private readonly testlets: number;
  private readonly variances: Float64Array;
  /** For the answers, then for the replica. */
  private readonly sides: { residuals: Float64Array; products: Float64Array; pearson: number }[];

  constructor(private readonly items: readonly CheckedItem[]) {
    const names = testletsOf(items);
    const testletOf = items.map(({ testlet }) => names.indexOf(testlet!));
    this.order = [...items.keys()].sort((a, b) => testletOf[a] - testletOf[b]);
    this.testletAt = this.order.map((j) => testletOf[j]);
    this.testlets = names.length;
    this.variances = new Float64Array(items.length);
    this.sides = [0, 1].map(() => ({
      residuals: new Float64Array(items.length),
      products: new Float64Array(items.length * NEIGHBOURS),
      pearson: 0,
    }));
  }

  add({ rows, outcomes }: Completed, cells: Float64Array, random: Random): void {
    const { order, items, variances } = this;
    const [seen, replica] = this.sides;
    for (let place = 0; place < order.length; place++) {
      const j = order[place];
      seen.residuals[place] = replica.residuals[place] = 0;
      if (outcomes[j] < 0) continue;
      const { scores } = items[j];
      let mean = 0;
      let square = 0;
      let odds = 0;
      for (let h = 0; h < scores.length; h++) {
        const share = cells[rows[j] + h];
        mean += share * scores[h];
        square += share * scores[h] * scores[h];
        odds += share / Math.max(LEAST_VARIANCE, 1 - share);
      }
      const drawn = drawIndex(random, cells, rows[j], scores.length);
      variances[place] += square - mean * mean;
      seen.residuals[place] = scores[outcomes[j]] - mean;
      replica.residuals[place] = scores[drawn] - mean;
      seen.pearson += odds + pearsonOfChosen(cells[rows[j] + outcomes[j]]);
      replica.pearson += odds + pearsonOfChosen(cells[rows[j] + drawn]);
    }
    addProducts(seen.residuals, seen.products);
    addProducts(replica.residuals, replica.products);
  }

  /** Ends a draw. For each discrepancy: 1 if the replica's is the larger, 0.5 on a tie, NaN if no data bear on it. */
  finish(): number[] {
    const { variances, testletAt } = this;
    const [seen, replica] = this.sides.map((side) => {
      const discrepancies = [0, side.pearson, ...Array.from({ length: this.testlets }, () => 0)];
      for (let a = 0; a < variances.length; a++)
        for (let b = a + 1; b < Math.min(variances.length, a + 1 + NEIGHBOURS); b++) {
          const scale = Math.sqrt(Math.max(LEAST_VARIANCE, variances[a] * variances[b]));
          const correlation = side.products[a * NEIGHBOURS + b - a - 1] / scale;
          discrepancies[0] += correlation * correlation;
          if (testletAt[a] >= 0 && testletAt[a] === testletAt[b]) discrepancies[2 + testletAt[a]] += correlation;
        }
      side.products.fill(0);
      side.pearson = 0;
      return discrepancies;
    });
    variances.fill(0);
    return seen.map((value, d) => (value || replica[d] ? (Math.sign(replica[d] - value) + 1) / 2 : NaN));
  }
}

/** Guo, Zhou and Li sum (x − p)² / p(1 − p) over options: each adds its odds, and the chosen one this besides. */
const pearsonOfChosen = (share: number): number => (1 - 2 * share) / Math.max(LEAST_VARIANCE, share * (1 - share));

function addProducts(residuals: Float64Array, products: Float64Array): void {
  for (let a = 0; a < residuals.length; a++) {
    const residual = residuals[a];
    if (!residual) continue;
    const end = Math.min(residuals.length, a + 1 + NEIGHBOURS);
    for (let b = a + 1, pair = a * NEIGHBOURS; b < end; b++) products[pair++] += residual * residuals[b];
  }
}
