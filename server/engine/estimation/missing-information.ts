// Louis (1982): the observed information is that of the complete data, less the posterior variance of their score.
// What is missing is an examinee's class, testlet effects, and which wrong option a blank stands for.
import { LEAST_PROBABILITY, meanDesign } from '../models/blocks.js';
import type { Model } from '../models/model.js';
import type { Envelope } from '../numeric/envelope.js';
import { SparseVector } from '../numeric/sparse-vector.js';
import { ABSENT, NOT_KEY } from '../responses/coded.js';
import type { EStep, RowPosterior } from './e-step.js';

/** A node with less of the posterior adds nothing that shows. */
const FAINT = 1e-10;
/**
 * Where classes are many, those with a smaller share than this are sampled systematically: each time that their
 * shares have added up to it, the one at hand stands for them all.
 */
const THINNING = 2e-3;
const MANY_CLASSES = 16;

/** The gradient of the logarithm of each cell, as [value, slope, value, slope…]. A simplex's values count as free. */
function scoresOf({ blocks }: Model, cells: Float64Array): (number[] | undefined)[] {
  const scores = Array.from<number[] | undefined>({ length: cells.length });
  for (const block of blocks) {
    if (block.kind === 'simplex')
      for (let i = 0; i < block.size; i++)
        scores[block.at + i] = [block.from + i, 1 / Math.max(LEAST_PROBABILITY, cells[block.at + i])];
    else
      for (const row of block.rows) {
        const { at, offsets, columns, design } = row;
        const means = Array.from(columns, (_, k) => meanDesign(row, k, cells));
        for (let h = 0; h < offsets.length; h++)
          scores[at + h] = means.flatMap((mean, k) => [columns[k], design[h * columns.length + k] - mean]);
      }
  }
  return scores;
}

/** Adds the missing information of the rows to the entries that `matrix` has room for. */
export function addMissingInformation(eStep: EStep, cells: Float64Array, matrix: Envelope): void {
  const { model, evidence } = eStep;
  const { items, testlets, classes, classesAt } = model;
  const scores = scoresOf(model, cells);
  const vector = (): SparseVector => new SparseVector(model.start.length);
  const [difference, meanDifference, atNode, overNodes, atOutcome, overOutcomes] = Array.from({ length: 6 }, vector);
  const plain = [...items.keys()].filter((j) => items[j].testlet === undefined);
  const members = testlets.map((_, t) => [...items.keys()].filter((j) => items[j].testlet === t));
  const involved = members.map((some) => some.reduce((union, j) => union | items[j].involved, 0));
  const codeOf = (j: number): number => evidence.codes[first + j];
  const least = classes.sizes.length > MANY_CLASSES ? THINNING : FAINT;
  const shares = new Float64Array(classes.sizes.length);
  let carried = 0;
  let first = 0;

  function cellsAt(j: number, profile: number, node = 0): number {
    const { at, groups, width, groupOf } = items[j];
    return at + (node * groups.length + groupOf(profile)) * width;
  }

  function likelihood(j: number, at: number): number {
    const code = codeOf(j);
    if (code !== NOT_KEY) return Math.max(LEAST_PROBABILITY, cells[at + items[j].outcomes[code]]);
    return items[j].wrong.reduce((sum, outcome) => sum + cells[at + outcome], LEAST_PROBABILITY);
  }

  /** Adds the expected score of the answer to item j, given the cells from `at`. */
  function addScore(to: SparseVector, weight: number, j: number, at: number): void {
    const code = codeOf(j);
    if (code !== NOT_KEY) return to.addPairs(weight, scores[at + items[j].outcomes[code]]);
    const total = likelihood(j, at);
    for (const outcome of items[j].wrong) to.addPairs((weight * cells[at + outcome]) / total, scores[at + outcome]);
  }

  function addWrongOptionVariance(weight: number, j: number, at: number): void {
    if (codeOf(j) !== NOT_KEY) return;
    for (const outcome of items[j].wrong) {
      atOutcome.addPairs(1, scores[at + outcome]);
      atOutcome.spendOn(matrix, (weight * cells[at + outcome]) / likelihood(j, at));
    }
    addScore(overOutcomes, 1, j, at);
    overOutcomes.spendOn(matrix, -weight);
  }

  /** Adds the variance over the testlet's effect, given the profile, and returns the mean score. */
  function overEffect(t: number, profile: number, weight: number): number[] {
    const answered = members[t].filter((j) => codeOf(j) < ABSENT);
    const starts = answered.map((j) => cellsAt(j, profile));
    const at = (k: number, q: number): number =>
      starts[k] + q * items[answered[k]].groups.length * items[answered[k]].width;
    const nodes = testlets[t].weights.slice();
    answered.forEach((j, k) => {
      let total = 0;
      for (let q = 0; q < nodes.length; q++) total += nodes[q] *= likelihood(j, at(k, q));
      for (let q = 0; q < nodes.length; q++) nodes[q] /= total;
    });
    for (let q = 0; q < nodes.length; q++) {
      if (nodes[q] < FAINT) continue;
      for (let k = 0; k < answered.length; k++) {
        addScore(atNode, 1, answered[k], at(k, q));
        addWrongOptionVariance(weight * nodes[q], answered[k], at(k, q));
      }
      overNodes.add(nodes[q], atNode);
      atNode.spendOn(matrix, weight * nodes[q]);
    }
    const mean = overNodes.pairs();
    overNodes.spendOn(matrix, -weight);
    return mean;
  }

  // Scores are taken as differences from the likeliest class's, since a near class changes only a few items.
  function addRow(row: number, { classes: listed, shares: exact, count }: RowPosterior): void {
    first = row * evidence.items;
    const likely: number[] = [];
    let best = 0;
    for (let n = 1; n < count; n++) if (exact[n] > exact[best]) best = n;
    for (let n = 0; n < count; n++) {
      if (exact[n] >= least || n === best) shares[n] = exact[n];
      else if ((carried += exact[n]) >= least) carried -= shares[n] = least;
      else continue;
      likely.push(n);
    }
    const profileOf = (n: number): number => classes.member[listed[n]];
    const testletScores = involved.map((mask, t) => {
      const weights = new Map<number, number>();
      for (const n of likely) weights.set(profileOf(n) & mask, (weights.get(profileOf(n) & mask) ?? 0) + shares[n]);
      return new Map([...weights].map(([profile, weight]) => [profile, overEffect(t, profile, weight)]));
    });
    for (const j of plain)
      if (codeOf(j) === NOT_KEY) for (const n of likely) addWrongOptionVariance(shares[n], j, cellsAt(j, profileOf(n)));

    for (const n of likely) {
      if (n === best) continue;
      const profile = profileOf(n);
      const changed = profile ^ profileOf(best);
      for (const j of plain) {
        if (!(items[j].involved & changed) || codeOf(j) >= ABSENT) continue;
        const at = cellsAt(j, profile);
        const usual = cellsAt(j, profileOf(best));
        if (at === usual) continue;
        addScore(difference, 1, j, at);
        addScore(difference, -1, j, usual);
      }
      involved.forEach((mask, t) => {
        if (!(mask & changed)) return;
        difference.addPairs(1, testletScores[t].get(profile & mask));
        difference.addPairs(-1, testletScores[t].get(profileOf(best) & mask));
      });
      difference.addPairs(1, scores[classesAt + listed[n]]);
      difference.addPairs(-1, scores[classesAt + listed[best]]);
      meanDifference.add(shares[n], difference);
      difference.spendOn(matrix, shares[n]);
    }
    meanDifference.spendOn(matrix, -1);
  }

  eStep.visit(cells, addRow);
}
