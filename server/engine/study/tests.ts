import { shuffled, type Random } from '../numeric/random.js';
import { codingOf, idealLevel } from '../qmatrix/levels.js';
import { contains, type Mask } from '../qmatrix/mask.js';
import { closure, dependants } from '../qmatrix/profiles.js';
import { analysedItems, testOf, type ChoiceItem, type Item, type Test } from '../qmatrix/test.js';
import { vectorsOf, withVectors } from '../review/alternatives.js';
import { RANDOM, type Conditions } from './conditions.js';

/** A distractor is given up after this many vectors that would be redundant or ambiguous. */
const TRIES = 100;

const below = (random: Random, count: number): number => Math.floor(random() * count);

/** The test of one replication. */
export function testFor(cell: Conditions, given: Readonly<Record<string, Test>>, random: Random): Test {
  const test = cell.test === RANDOM ? randomTest(cell, random) : given[cell.test];
  const all = analysedItems(test);
  const count = cell.items ?? all.length;
  const items = Array.from({ length: count }, (_, j) => all[Math.floor((j * all.length) / count)]);
  if (!cell.testlets) return { ...test, items };
  const testlets = Array.from({ length: cell.testlets }, (_, d) => ({ name: `T${d + 1}` }));
  return {
    ...test,
    testlets,
    items: items.map((item, j) => ({ ...item, testlet: testlets[Math.floor((j * testlets.length) / count)].name })),
  };
}

/**
 * As in the MC-NPC paper's second study: each attribute has an item of its own, the other keys are any vector, and an
 * item has any number of coded distractors, none of them redundant or ambiguous.
 */
function randomTest({ attributes = 5, items = 30, options = 4 }: Conditions, random: Random): Test {
  const anyVector = (): Mask => 1 + below(random, 2 ** attributes - 1);
  function randomItem(j: number): ChoiceItem {
    const vectors = [j < attributes ? 1 << j : anyVector()];
    const itemOf = (coded: Mask[], places = [...Array(options).keys()]): ChoiceItem => ({
      kind: 'choice',
      id: `I${j + 1}`,
      omit: false,
      options: places.map((place, h) => ({
        label: String.fromCharCode(65 + h),
        key: place === 0,
        vector: coded[place] ?? 0,
        shows: [],
      })),
    });
    const wanted = 1 + below(random, options);
    for (let tries = 0; vectors.length < wanted && tries < TRIES; tries++) {
      const vector = anyVector();
      if (!vectors.includes(vector) && isSound(itemOf([...vectors, vector]))) vectors.push(vector);
    }
    return itemOf(vectors, shuffled([...Array(options).keys()], random));
  }
  return testOf({
    nesting: 'free',
    attributes: Array.from({ length: attributes }, (_, k) => ({ name: `A${k + 1}`, requires: 0 })),
    items: Array.from({ length: items }, (_, j) => randomItem(j)),
  });
}

/** Whoever masters two distractors has an ideal response that holds both, or the key; and each is somebody's ideal. */
function isSound(item: Item): boolean {
  const coding = codingOf(item);
  const distractors = coding.vectors.slice(1, -1);
  return distractors.every((one) =>
    distractors.every((other) => {
      const ideal = idealLevel(coding, one | other);
      return ideal === coding.top ? !contains(one, other) : contains(coding.vectors[ideal], one | other);
    }),
  );
}

/** The test as a writer might get it wrong: that share of its vectors each gain or lose one attribute. */
export function miscode(test: Test, share: number, random: Random): Test {
  const { attributes } = test;
  const vectors = test.items.map(vectorsOf);
  const isKey = (item: Item, h: number): boolean => item.kind === 'scored' || item.options[h].key;
  const coded = vectors.flatMap((own, j) => own.flatMap((vector, h) => (vector ? [[j, h]] : [])));
  for (const [j, h] of shuffled(coded, random).slice(0, Math.round(share * coded.length))) {
    const [own, key] = [vectors[j][h], isKey(test.items[j], h)];
    const changes = attributes
      .map((_, k) => ((own >> k) & 1 ? own & ~dependants(1 << k, attributes) : closure(own | (1 << k), attributes)))
      .filter((vector) => vector || !key);
    const changed = changes[below(random, changes.length)] ?? own;
    vectors[j] = vectors[j].map((vector, g) => (g === h || (key && isKey(test.items[j], g)) ? changed : vector));
  }
  return { ...test, items: test.items.map((item, j) => withVectors(item, vectors[j])) };
}
