// The Q-matrix and the responses as R's GDINA and CDM take them: items and options are numbered from 1.
import { InputError } from '../../errors.js';
import { contains, toBits, type Mask } from '../../qmatrix/mask.js';
import { analysedItems, labelsOf, type Item, type Test } from '../../qmatrix/test.js';
import { evidenceOf, NOT_KEY, type Responses } from '../../responses/coded.js';
import { listed } from '../../wording.js';
import { responseRows, type Rows } from '../responses.js';
import { evidentKeys } from './keys.js';

export type RPackage = 'gdina' | 'cdm';

const isScored = (items: Item[]): boolean => items.every(({ kind }) => kind === 'scored');

/** Beside choice items, a scored item is one too, whose key is its top category. */
const optionsOf = (item: Item): { key: boolean; vector: Mask }[] =>
  item.kind === 'choice'
    ? item.options
    : item.scale.labels.map((_, m, { length }) => ({
        key: m === length - 1,
        vector: m === length - 1 ? item.needs : 0,
      }));

export function matrixRows(test: Test, target: RPackage): Rows {
  const items = analysedItems(test);
  if (!items.length) throw new InputError('The test has no item to export.');
  const names = test.attributes.map(({ name }) => name);
  const bits = (vector: Mask): string[] => toBits(vector, names.length).split('');
  if (isScored(items))
    return [['item', ...names], ...items.map((item) => [item.id, ...bits(optionsOf(item).at(-1)!.vector)])];
  const rows = items.flatMap((item, j) => {
    const options = optionsOf(item).map((option, h) => ({
      ...option,
      row: [String(j + 1), String(h + 1), ...bits(option.vector)],
    }));
    // GDINA refuses an uncoded option. It takes any order, and NPCDTools takes an item's first row for its key.
    const kept = target === 'cdm' ? options : options.filter(({ vector }) => vector).sort((a, b) => +b.key - +a.key);
    return kept.map(({ row }) => row);
  });
  return [[...(target === 'cdm' ? ['item', 'categ'] : ['Item', 'Cat']), ...names], ...rows];
}

/** Scores count from 0, and options from 1. */
export function numberedResponses(test: Test, responses: Responses): Rows {
  const items = analysedItems(test);
  const numbers = items.map((item) => labelsOf(item).map((_, h) => String(isScored(items) ? h : h + 1)));
  return responseRows(test, { ...responses, ...evidenceOf(test, responses) }, numbers, 'NA');
}

/** What the files cannot hold, and where the package will see another test than this one. */
export function caveats(test: Test, target: RPackage, responses?: Responses): string[] {
  const items = analysedItems(test);
  const ids = (select: (options: ReturnType<typeof optionsOf>) => boolean): string =>
    listed(items.filter((item) => select(optionsOf(item))).map(({ id }) => id));
  const unclear = ids((options) => {
    const evident = evidentKeys(options);
    return options.some((option) => option.key !== evident.includes(option));
  });
  const loose = ids((options) =>
    options.some(({ vector }) => !contains(options.find(({ key }) => key)!.vector, vector)),
  );
  const keys = items.map((item) => optionsOf(item).findIndex(({ key }) => key) + 1);
  const notices = [
    unclear && `The table does not show the key of ${unclear}. The keys in order, for R or for --key: ${keys.join()}`,
    loose &&
      target === 'cdm' &&
      `CDM reads only the attributes of an item's longest vector, so it will fit another model to ${loose}.`,
    test.attributes.some(({ requires }) => requires) &&
      'The table cannot hold prerequisites: R will allow every profile unless it is told otherwise.',
    !isScored(items) &&
      items.some(({ kind }) => kind === 'scored') &&
      'Scored items are written as choice items whose key is the top category.',
    !isScored(items) &&
      responses?.codes.subarray(0, responses.examinees * responses.items).some((code) => code >= NOT_KEY) &&
      (target === 'gdina' || test.blanks === 'wrong') &&
      `Blanks are written as NA, which ${target === 'gdina' ? "GDINA's MCmodel refuses" : 'CDM skips, where this test counts them as wrong'}.`,
  ];
  return notices.filter((notice): notice is string => !!notice);
}
