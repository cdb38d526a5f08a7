import { summariser, type DrawSummary } from '../../evaluation/posterior/convergence.js';

/** Numbers kept over all chains: 256 MB. */
const MOST_KEPT = 2 ** 25;
/** Draws over all chains that are kept whatever their size, since fewer could never be judged converged. */
const FEWEST_KEPT = 1_024;

/** The draws of all chains. When they outgrow their room, every other one goes. */
export class Kept {
  chains: Float64Array[][];
  /** Iterations from one kept draw to the next. */
  thinning = 1;
  private seen = 0;
  private summarising?: { length: number; summarise: ReturnType<typeof summariser> };

  constructor(chains: number) {
    this.chains = Array.from({ length: chains }, () => []);
  }

  /** Of each chain. */
  get length(): number {
    return this.chains[0].length;
  }

  /** The next draws of each chain, equally many. */
  add(legs: Float64Array[][]): void {
    legs.forEach((draws, chain) =>
      this.chains[chain].push(...draws.filter((_, s) => (this.seen + s) % this.thinning === 0)),
    );
    this.seen += legs[0].length;
    // The overhead of an array weighs as much as 24 numbers.
    const room = Math.max(2 * FEWEST_KEPT, MOST_KEPT / (legs[0][0].length + 24));
    if (this.length * legs.length <= room) return;
    this.chains = this.chains.map((draws) => draws.filter((_, s) => s % 2 === 0));
    this.thinning *= 2;
  }

  /** Chain after chain. */
  seriesOf(read: (draw: Float64Array) => number): Float64Array {
    const series = new Float64Array(this.chains.length * this.length);
    let s = 0;
    for (const draws of this.chains) for (const draw of draws) series[s++] = read(draw);
    return series;
  }

  summaryOf(read: (draw: Float64Array) => number): DrawSummary {
    const { length, chains } = this;
    if (this.summarising?.length !== length)
      this.summarising = { length, summarise: summariser(chains.length, length) };
    return this.summarising.summarise(this.seriesOf(read));
  }
}

/** At most `most` of them, evenly spaced from the first. */
export function evenly<Value>(values: readonly Value[], most: number): Value[] {
  const count = Math.min(most, values.length);
  return Array.from({ length: count }, (_, place) => values[Math.floor((place * values.length) / count)]);
}

export function meanDraw(draws: Float64Array[]): Float64Array {
  const mean = new Float64Array(draws[0].length);
  for (const draw of draws) for (let i = 0; i < mean.length; i++) mean[i] += draw[i] / draws.length;
  return mean;
}
