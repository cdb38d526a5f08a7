// Terms are the cells as the tables read them: for each item, symbol × node × group, where the last symbol is
// "not the key"; then the classes.
import { LEAST_PROBABILITY } from '../../models/blocks.js';
import type { ItemModel, Model } from '../../models/model.js';

const strideOf = ({ testlets }: Model, { testlet, groups }: ItemModel): number =>
  groups.length * (testlet === undefined ? 1 : testlets[testlet].nodes.length);

export function termsLayout(model: Model): { starts: number[]; size: number } {
  let size = 0;
  const starts = model.items.map((item) => {
    const start = size;
    size += strideOf(model, item) * (item.width + 1);
    return start;
  });
  return { starts, size: size + model.classes.member.length };
}

function wrongShare({ wrong }: ItemModel, cells: Float64Array, row: number): number {
  let share = 0;
  for (let k = 0; k < wrong.length; k++) share += cells[row + wrong[k]];
  return share;
}

export function writeTerms(model: Model, cells: Float64Array, terms: Float64Array): void {
  let term = 0;
  for (const item of model.items) {
    const { at, width } = item;
    const end = at + strideOf(model, item) * width;
    for (let symbol = 0; symbol <= width; symbol++)
      for (let row = at; row < end; row += width)
        terms[term++] = Math.max(
          LEAST_PROBABILITY,
          symbol < width ? cells[row + symbol] : wrongShare(item, cells, row),
        );
  }
  for (let cell = model.classesAt; cell < cells.length; cell++)
    terms[term++] = Math.max(LEAST_PROBABILITY, cells[cell]);
}

/** Counts by term as counts by cell. "Not the key" is shared out among the wrong outcomes by their probabilities. */
export function countsByCell(model: Model, cells: Float64Array, byTerm: Float64Array): Float64Array {
  const counts = new Float64Array(cells.length);
  let term = 0;
  for (const item of model.items) {
    const { at, width, wrong } = item;
    const end = at + strideOf(model, item) * width;
    for (let symbol = 0; symbol < width; symbol++)
      for (let row = at; row < end; row += width) counts[row + symbol] = byTerm[term++];
    for (let row = at; row < end; row += width, term++) {
      if (!byTerm[term]) continue;
      const share = wrongShare(item, cells, row);
      for (const outcome of wrong)
        counts[row + outcome] += byTerm[term] * (share ? cells[row + outcome] / share : 1 / wrong.length);
    }
  }
  counts.set(byTerm.subarray(term), model.classesAt);
  return counts;
}
