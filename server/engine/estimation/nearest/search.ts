import type { Matrix } from '../../responses/coded.js';
import { cost, type Costs } from './costs.js';
import { BLOCK, WORDS, type Plan } from './plan.js';

/** Finds an examinee's nearest profiles by running a plan. The loops are unrolled to keep a tile in registers. */
export class Search {
  /** After `run`: the nearest profiles are the first `count` of `tied`, and `distance` away. */
  readonly tied: Int32Array;
  count = 0;
  distance = 0.5;
  private readonly registers: Int32Array;
  private readonly minima: Int32Array;
  private readonly words: DataView;
  /** By block: whether its items stand side by side, so that one word holds their codes. */
  private readonly adjacent: Uint8Array;
  /** A 1 in every lane, and every lane's top bit. */
  private readonly ones: number;
  private readonly guards: number;

  constructor(
    private readonly plan: Plan,
    private readonly costs: Costs,
    private readonly matrix: Matrix,
  ) {
    this.registers = new Int32Array((plan.termEnds.length + plan.additions.length / 2) * WORDS);
    this.minima = new Int32Array(plan.tiles.length);
    this.tied = new Int32Array((plan.tiles.length / 3) * 32);
    this.words = new DataView(matrix.codes.buffer, matrix.codes.byteOffset);
    const { columns } = plan;
    this.adjacent = new Uint8Array(columns.length / BLOCK).map(
      (_, block) => +(columns[block * BLOCK + 3] === columns[block * BLOCK] + 3),
    );
    this.ones = (2 ** 32 - 1) / (2 ** plan.laneBits - 1);
    this.guards = this.ones << (plan.laneBits - 1);
  }

  run(examinee: number): void {
    const row = examinee * this.matrix.items;
    this.lookUp(row);
    this.add();
    this.distance = this.collect(this.plan.slack) / this.plan.unit;
    if (this.plan.slack) this.settleExactly(row);
  }

  /** Leaves in `tied` every profile within `margin` mismatches of the nearest, and in `distances` how far each is. */
  near(examinee: number, margin: number, distances: Float64Array): void {
    const { tiles, laneBits, unit, slack } = this.plan;
    const { tied, registers, costs } = this;
    const row = examinee * this.matrix.items;
    const lane = -1 >>> (33 - laneBits);
    const within = (WORDS * 32) / laneBits - 1;
    this.lookUp(row);
    this.add();
    this.collect(margin * unit + slack);
    for (let c = 0, t = 0; c < this.count; c++) {
      const member = tied[c] & within;
      while (tiles[t + 1] !== tied[c] - member) t += 3;
      distances[c] = slack
        ? this.exactDistance(row, tied[c]) / costs.unit
        : ((registers[tiles[t] | (member & 7)] >> ((member >> 3) * laneBits)) & lane) / unit;
    }
  }

  private lookUp(row: number): void {
    const { termEnds, columns, offsets, tables } = this.plan;
    const { registers, words, adjacent } = this;
    const { codes } = this.matrix;
    let place = 0;
    for (let term = 0; term < termEnds.length; term++) {
      // prettier-ignore
      let w0 = 0, w1 = 0, w2 = 0, w3 = 0, w4 = 0, w5 = 0, w6 = 0, w7 = 0;
      for (const end = termEnds[term]; place < end; place = (place + BLOCK) | 0) {
        const slots = place << 5;
        const first = (row + columns[place]) | 0;
        const four = adjacent[place >> 2]
          ? words.getInt32(first, true)
          : codes[first] |
            (codes[(row + columns[place | 1]) | 0] << 8) |
            (codes[(row + columns[place | 2]) | 0] << 16) |
            (codes[(row + columns[place | 3]) | 0] << 24);
        const at =
          (offsets[slots | (four & 31)] +
            offsets[slots | 32 | ((four >> 8) & 31)] +
            offsets[slots | 64 | ((four >> 16) & 31)] +
            offsets[slots | 96 | ((four >> 24) & 31)]) |
          0;
        w0 = (w0 + tables[at]) | 0;
        w1 = (w1 + tables[at | 1]) | 0;
        w2 = (w2 + tables[at | 2]) | 0;
        w3 = (w3 + tables[at | 3]) | 0;
        w4 = (w4 + tables[at | 4]) | 0;
        w5 = (w5 + tables[at | 5]) | 0;
        w6 = (w6 + tables[at | 6]) | 0;
        w7 = (w7 + tables[at | 7]) | 0;
      }
      const to = term * WORDS;
      registers[to] = w0;
      registers[to | 1] = w1;
      registers[to | 2] = w2;
      registers[to | 3] = w3;
      registers[to | 4] = w4;
      registers[to | 5] = w5;
      registers[to | 6] = w6;
      registers[to | 7] = w7;
    }
  }

  private add(): void {
    const { additions, termEnds } = this.plan;
    const { registers } = this;
    for (let step = 0, to = termEnds.length * WORDS; step < additions.length; step += 2, to += WORDS) {
      const a = additions[step];
      const b = additions[step + 1];
      for (let w = 0; w < WORDS; w += 2) {
        registers[to | w] = registers[a | w] + registers[b | w];
        registers[to | w | 1] = registers[a | w | 1] + registers[b | w | 1];
      }
    }
  }

  /**
   * Lists the profiles within `margin` of the least distance, and gives that. An unpermitted profile is as far as its
   * largest permitted subset, so it cannot lower it.
   */
  private collect(margin: number): number {
    const { tiles, laneBits, members } = this.plan;
    const { registers, minima, tied } = this;
    const guards = this.guards | 0;
    const shift = laneBits - 1;
    let all = ~guards;
    for (let t = 0; t < tiles.length; t += 3) {
      const at = tiles[t];
      const a = lesser(registers[at], registers[at | 1], guards, shift);
      const b = lesser(registers[at | 2], registers[at | 3], guards, shift);
      const c = lesser(registers[at | 4], registers[at | 5], guards, shift);
      const d = lesser(registers[at | 6], registers[at | 7], guards, shift);
      const tile = lesser(lesser(a, b, guards, shift), lesser(c, d, guards, shift), guards, shift);
      minima[t] = tile;
      all = lesser(all, tile, guards, shift);
    }
    for (let half = 16; half >= laneBits; half >>= 1) all = lesser(all, all >> half, guards, shift);

    const limits = Math.imul(Math.min(all + margin, -1 >>> (33 - laneBits)), this.ones) | guards;
    let count = 0;
    for (let t = 0; t < tiles.length; t += 3) {
      if (!((limits - minima[t]) & guards)) continue;
      let bitmap = 0;
      for (let w = 0, at = tiles[t]; w < WORDS; w += 4)
        bitmap |=
          (((limits - registers[at | w]) & guards) |
            (((limits - registers[at | w | 1]) & guards) >>> 1) |
            (((limits - registers[at | w | 2]) & guards) >>> 2) |
            (((limits - registers[at | w | 3]) & guards) >>> 3)) >>>
          w;
      for (bitmap &= tiles[t + 2]; bitmap; bitmap &= bitmap - 1)
        tied[count++] = tiles[t + 1] | members[31 - Math.clz32(bitmap & -bitmap)];
    }
    this.count = count;
    return all;
  }

  /** Items with many different numbers of options have a common denominator that no lane holds. */
  private settleExactly(row: number): void {
    const candidates = [...this.tied.subarray(0, this.count)];
    const distances = candidates.map((profile) => this.exactDistance(row, profile));
    const least = distances.reduce((a, b) => Math.min(a, b));
    const nearest = candidates.filter((_, c) => distances[c] === least);
    this.tied.set(nearest);
    this.count = nearest.length;
    this.distance = least / this.costs.unit;
  }

  private exactDistance(row: number, profile: number): number {
    const { costs, matrix } = this;
    return costs.codings.reduce((sum, _, item) => sum + cost(costs, item, matrix.codes[row + item], profile), 0);
  }
}

/** The lesser of each pair of lanes, without a branch. */
function lesser(a: number, b: number, guards: number, shift: number): number {
  const notLess = ((a | guards) - b) & guards;
  return a ^ ((a ^ b) & (notLess - (notLess >>> shift)));
}
