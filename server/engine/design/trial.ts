import { cost, costsOf, type Costs } from '../estimation/nearest/costs.js';
import { planOf, type Plan } from '../estimation/nearest/plan.js';
import { Search } from '../estimation/nearest/search.js';
import { central } from '../estimation/nearest/ties.js';
import { LIMITS } from '../limits.js';
import type { Random } from '../numeric/random.js';
import { idealLevel, type Coding } from '../qmatrix/levels.js';
import type { Mask } from '../qmatrix/mask.js';
import { analysedItems, type Item, type Test } from '../qmatrix/test.js';
import type { Drawn } from '../simulation/draw.js';
import { hitRateItem } from '../simulation/hit-rate.js';

/** The test with one change: the analysed item at `replaces` left out, `item` put in, or both. */
export interface Variant {
  replaces?: number;
  item?: Item;
}

/** A difference in the share of profiles that mc-npc gets right, and its simulation error. */
export interface Gain {
  gain: number;
  se: number;
}

/** An item by ideal level × category: the chance of the response, and what it adds to the distance. */
export interface ItemTable {
  coding: Coding;
  categories: number;
  chances: Float64Array;
  penalties: Float64Array;
}

export function tableOf(test: Test, item: Item, hitRate: number): ItemTable {
  const costs = costsOf({ ...test, items: [item] }, 'mc-npc');
  const [coding] = costs.codings;
  const penalties = coding.vectors.flatMap((vector) =>
    coding.levels.map((_, code) => cost(costs, 0, code, vector) / costs.unit),
  );
  const chances = hitRateItem(item, hitRate).probabilities;
  return { coding, categories: coding.levels.length, chances, penalties: Float64Array.from(penalties) };
}

interface Change {
  at: number;
  before: ItemTable;
  after: ItemTable;
  involved: Mask;
  /** The most that it can move one profile's distance against another's. */
  reach: number;
  /** Students whom it makes right, and wrong. */
  won: number;
  lost: number;
}

/** Stands for the item that a variant does not take out, or does not put in. */
const NO_ITEM: ItemTable = {
  coding: { levels: [0], vectors: [0], top: 0, coded: 0, involved: 0 },
  categories: 1,
  chances: Float64Array.of(1),
  penalties: Float64Array.of(0),
};
/** Far below the least difference between distances that are not equal. */
const ROUNDING = 1e-11;

const rowOf = (table: ItemTable, profile: Mask): number => idealLevel(table.coding, profile) * table.categories;

/**
 * Classifies each simulated student again under every variant, with all their other answers kept. One item moves a
 * distance by at most 1, so only the few profiles within 2 of the nearest can win, and the differences are paired.
 */
export class Trial {
  /** The work done so far, in profiles looked at. */
  work = 0;
  private examinees = 0;
  private readonly changes: Change[];
  private readonly costs: Costs;
  private readonly plan: Plan;
  private readonly tied: Int32Array;
  private readonly distances: Float64Array;
  private readonly holders: Int32Array;

  constructor(test: Test, profiles: Int32Array, hitRate: number, variants: readonly Variant[]) {
    const items = analysedItems(test);
    const table = (item: Item | undefined): ItemTable => (item ? tableOf(test, item, hitRate) : NO_ITEM);
    this.changes = variants.map(({ replaces: at = -1, item }) => {
      const [before, after] = [table(items[at]), table(item)];
      const involved = before.coding.involved | after.coding.involved;
      return { at, before, after, involved, reach: at >= 0 && item ? 2 : 1, won: 0, lost: 0 };
    });
    this.costs = costsOf(test, 'mc-npc');
    this.plan = planOf(this.costs, profiles, Infinity, false);
    this.tied = new Int32Array(profiles.length);
    this.distances = new Float64Array(profiles.length);
    this.holders = new Int32Array(test.attributes.length);
  }

  /** `named` is each student's profile under the test as it is. Stops early when `work` passes `budget`. */
  run(drawn: Drawn, named: Int32Array, random: Random, budget: number): void {
    const search = new Search(this.plan, this.costs, drawn);
    for (let i = 0; i < drawn.examinees && this.work < budget; i++, this.examinees++) {
      const truth = drawn.profiles[i];
      search.near(i, 2, this.distances);
      this.work += this.tied.length / 2 + search.count;
      let [place, rival, disputed] = [-1, Infinity, 0];
      for (let c = 0; c < search.count; c++) {
        disputed |= search.tied[c] ^ truth;
        if (search.tied[c] === truth) place = c;
        else rival = Math.min(rival, this.distances[c]);
      }
      if (place < 0 || search.count === 1) continue;
      const lead = Math.abs(rival - this.distances[place]) - ROUNDING;
      const right = named[i] === truth;
      // One draw serves every variant, which pairs them with each other too.
      const draw = random();
      this.work += 4 * this.changes.length;
      for (let v = 0; v < this.changes.length; v++) {
        const change = this.changes[v];
        const { at, before, after } = change;
        if (lead > change.reach || !(disputed & change.involved)) continue;
        const old = at < 0 ? 0 : drawn.codes[i * drawn.items + at];
        const code = after === NO_ITEM ? 0 : answerAgain(before, after, truth, old, draw);
        if (this.wins(search, place, before, old, after, code) === right) continue;
        if (right) change.lost++;
        else change.won++;
      }
    }
  }

  /** As in `Tally`, one change is added to the variance: seeing none does not show that there are none. */
  gains(): Gain[] {
    const n = this.examinees;
    return this.changes.map(({ won, lost }) => ({
      gain: (won - lost) / n,
      se: Math.sqrt(1 + won + lost - (won - lost) ** 2 / n) / n,
    }));
  }

  /** Whether the profile at `place` is named once the answer `old` to one item gives way to `code` to another. */
  private wins(search: Search, place: number, before: ItemTable, old: number, after: ItemTable, code: number): boolean {
    const { tied: rivals, count } = search;
    const { distances } = this;
    const truth = rivals[place];
    const own =
      distances[place] - before.penalties[rowOf(before, truth) + old] + after.penalties[rowOf(after, truth) + code];
    let ties = 0;
    let c = 0;
    for (; c < count; c++) {
      if (distances[c] - 1 > own + ROUNDING) continue;
      const rival = rivals[c];
      const distance =
        distances[c] - before.penalties[rowOf(before, rival) + old] + after.penalties[rowOf(after, rival) + code];
      if (distance < own - ROUNDING) break;
      if (distance < own + ROUNDING) this.tied[ties++] = rival;
    }
    this.work += 4 + c;
    if (c < count) return false;
    if (ties === 1) return true;
    this.work += ties * this.holders.length;
    return central(this.tied, ties, this.holders) === truth;
  }
}

const surplus = new Float64Array(LIMITS.options);

/** A response to the changed item that repeats the old one as often as its distribution allows (a maximal coupling). */
function answerAgain(before: ItemTable, after: ItemTable, profile: Mask, old: number, draw: number): number {
  const from = rowOf(before, profile);
  const to = rowOf(after, profile);
  const fresh = before === NO_ITEM;
  const kept = fresh ? 0 : after.chances[to + old] / before.chances[from + old];
  if (draw < kept) return old;
  let total = 0;
  for (let m = 0; m < after.categories; m++)
    surplus[m] = total += Math.max(0, after.chances[to + m] - (fresh ? 0 : before.chances[from + m]));
  const point = (total * (draw - kept)) / (1 - kept);
  let code = 0;
  while (code < after.categories - 1 && surplus[code] <= point) code++;
  return code;
}
