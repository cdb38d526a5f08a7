import { analysedItems, labelsOf, type Test } from '../qmatrix/test.js';
import type { Responses } from '../responses/coded.js';

export type Rows = Iterable<string[]>;

/** A header, then a row a student. `words` has, by item, what to write for each category. */
export function responseRows(
  test: Test,
  { examinees, items, codes, ids }: Responses,
  words: string[][] = analysedItems(test).map(labelsOf),
  blank = '',
): Rows {
  function* rows(): Generator<string[]> {
    yield ['id', ...analysedItems(test).map(({ id }) => id)];
    for (let i = 0; i < examinees; i++) {
      const row = [ids.at(i)!];
      for (let j = 0; j < items; j++) {
        const code = codes[i * items + j];
        row.push(code < words[j].length ? words[j][code] : blank);
      }
      yield row;
    }
  }
  return { [Symbol.iterator]: rows };
}
