import { cellsOf } from '../../models/blocks.js';
import type { Model } from '../../models/model.js';
import { randomStream } from '../../numeric/random.js';
import { sharedBytes, type Matrix } from '../../responses/coded.js';

/**
 * The same likelihood from fewer patterns: options of a testlet's item that are equally likely whatever the parameters,
 * such as its uncoded ones, become one. The E-step sums out a testlet's effect once for each pattern that occurs.
 */
export function withAlikeMerged(model: Model, evidence: Matrix): Matrix {
  if (!model.testlets.length) return evidence;
  const random = randomStream(0);
  const cells = cellsOf(model, model.start.map(random));
  const { examinees, items } = evidence;
  const codes = sharedBytes(examinees * items);
  codes.set(evidence.codes.subarray(0, codes.length));

  model.items.forEach(({ at, width, groups, testlet, outcomes, wrong }, j) => {
    if (testlet === undefined) return;
    const rows = Array.from(
      { length: groups.length * model.testlets[testlet].nodes.length },
      (_, row) => at + row * width,
    );
    const isAlike = (a: number, b: number): boolean =>
      wrong.includes(a) === wrong.includes(b) && rows.every((row) => cells[row + a] === cells[row + b]);
    const firstAlike = outcomes.map((outcome) => outcomes.findIndex((other) => isAlike(outcome, other)));
    for (let cell = j; cell < codes.length; cell += items)
      if (codes[cell] < firstAlike.length) codes[cell] = firstAlike[codes[cell]];
  });
  return { examinees, items, codes };
}
