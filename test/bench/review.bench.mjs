// How often review restores faults planted in de la Torre's items, how often it faults a correct test, and its speed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deLaTorre, nestedTest, seeded } from './designs.mjs';
import { duration, library, qmc, scratch, table } from './measure.mjs';

const { parseTest, printTest, review, simulate } = await library();
const REPLICATIONS = Number(process.env.QMC_REPLICATIONS ?? 50);
const SEED = Number(process.env.QMC_SEED ?? 7000);

const exchange = (one, other, ...fields) =>
  fields.forEach((field) => ([one[field], other[field]] = [other[field], one[field]]));
const coded = (item) => item.options.filter((option) => !option.key && option.vector);
const uncoded = (item) => item.options.filter((option) => !option.vector);
const keyOf = (item) => item.options.find((option) => option.key);

const FAULTS = {
  'wrong key': (item, pick) => exchange(keyOf(item), pick([...coded(item), ...uncoded(item)]), 'key', 'vector'),
  'key with an attribute more or less': (item, pick, bits) => (keyOf(item).vector ^= pick(bits)),
  'distractor with an attribute more or less': (item, pick, bits) =>
    coded(item).length && (pick(coded(item)).vector ^= pick(bits)),
  'distractor left uncoded': (item, pick) => coded(item).length && (pick(coded(item)).vector = 0),
  'uncoded distractor given a vector': (item, pick, bits) => (pick(uncoded(item)).vector = pick(bits)),
  'vector on the wrong distractor': (item, pick) =>
    coded(item).length && exchange(pick(coded(item)), pick(uncoded(item)), 'vector'),
};
const coding = (item) => item.options.map(({ key, vector }) => `${key} ${vector}`).join();

/** One fault of each kind, each in another item. A distractor that holds the key is nobody's ideal, so no data could show it. */
function plant(truth, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const bits = truth.attributes.map((_, k) => 1 << k);
  const test = structuredClone(truth);
  const planted = new Map();
  for (const [kind, fault] of Object.entries(FAULTS))
    for (;;) {
      const j = Math.floor(random() * test.items.length);
      const item = structuredClone(truth.items[j]);
      fault(item, pick, bits);
      const key = keyOf(item).vector;
      const hidden = kind === 'uncoded distractor given a vector' && coded(item).some(({ vector }) => vector === key);
      if (planted.has(j) || !key || hidden || coding(item) === coding(truth.items[j])) continue;
      test.items[j] = item;
      planted.set(j, kind);
      break;
    }
  return { test, planted };
}

function apply(test, suggestions) {
  for (const { kind, item: id, option: label, vector } of suggestions) {
    const item = test.items.find((other) => other.id === id);
    const option = item.options.find((other) => other.label === label);
    if (kind === 'key') exchange(keyOf(item), option, 'key', 'vector');
    else option.vector = parseInt(vector.split('').reverse().join(''), 2);
  }
}

const truth = parseTest(deLaTorre);
let row = table('Students', 'Faults restored exactly', 'Correct items changed', 'Missed');
for (const examinees of [1000, 200]) {
  const missed = {};
  let spoiled = 0;
  for (let seed = SEED; seed < SEED + REPLICATIONS; seed++) {
    const { test, planted } = plant(truth, seeded(seed * 7919));
    apply(test, review(test, simulate(truth, { examinees, seed }).responses).suggestions);
    test.items.forEach((item, j) => {
      if (coding(item) === coding(truth.items[j])) return;
      if (planted.has(j)) missed[planted.get(j)] = (missed[planted.get(j)] ?? 0) + 1;
      else spoiled++;
    });
  }
  const restored = 6 * REPLICATIONS - Object.values(missed).reduce((a, b) => a + b, 0);
  const kinds = Object.entries(missed).map(([kind, count]) => `${kind}: ${count}`);
  row(
    examinees,
    `${restored} of ${6 * REPLICATIONS}`,
    `${spoiled} of ${24 * REPLICATIONS}`,
    kinds.join('; ') || 'none',
  );
}

row = table('Students', 'Hit rate', 'Correct tests with any suggestion');
for (const hitRate of [0.82, 0.65])
  for (const examinees of [30, 200, 1000]) {
    let alarms = 0;
    for (let seed = SEED; seed < SEED + REPLICATIONS; seed++)
      if (review(truth, simulate(truth, { examinees, hitRate, seed: seed + 500 }).responses).suggestions.length)
        alarms++;
    row(examinees, hitRate, `${alarms} of ${REPLICATIONS}`);
  }

row = table('Students', 'Items', 'Attributes', '`qmc review`, six faults', 'Peak memory', 'Suggestions');
for (const [examinees, items, attributes] of [
  [1000, 30, 5],
  [10_000, 40, 8],
  [100_000, 40, 8],
]) {
  const right = parseTest(nestedTest(attributes, items, seeded(SEED)));
  const [test, responses] = ['test.qmc', 'responses.csv'].map((name) => join(scratch, name));
  writeFileSync(test, printTest(plant(right, seeded(SEED)).test));
  writeFileSync(responses, simulate(right, { examinees }).responses.join('\n'));
  const { seconds, megabytes, stdout } = qmc('review', test, '--responses', responses, '--json');
  row(
    examinees,
    items,
    attributes,
    duration(seconds),
    `${Math.round(megabytes)} MB`,
    JSON.parse(stdout).suggestions.length,
  );
}
