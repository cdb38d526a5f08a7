// A slow, direct likelihood that shares nothing with the E-step, and tests to run it on.
import { isParametric } from '../../../../server/engine/analysis/methods.js';
import { METHODS } from '../../../../server/engine/analysis/settings.js';
import { fitEm } from '../../../../server/engine/estimation/fit-em.js';
import { parseTest } from '../../../../server/engine/language/parse-test.js';
import { randomStream } from '../../../../server/engine/numeric/random.js';
import { quietly } from '../../../../server/engine/numeric/threads.js';
import { ABSENT, BLANK, evidenceOf, NOT_KEY } from '../../../../server/engine/responses/coded.js';
import { drawResponses } from '../../../../server/engine/simulation/draw.js';
import { plausibleModel } from '../../../../server/engine/simulation/generating.js';

export const MODELS = METHODS.filter(isParametric);

const items = (n) => `
item P${n} in story\n*A a\nB -\nC -
item Q${n} in story\nA a\n*B b\nC -
item R${n} in story\nA -\nB c\nC a\n*D a c\nE -
item U${n}\n*A c\n*B c\nC -\nD -
item V${n}\nA c\nB c\n*C b c
item S${n} on correct needs b c
item T${n} on marks needs c
item W${n} on marks needs b`;

/** Every kind of item, a prerequisite, a testlet, two keys, and distractors that share a vector. */
export const mixedText = (copies = 1) => `attribute a
attribute b requires a
attribute c
scale correct 0 1
scale marks 0 1 2 3
testlet story${Array.from({ length: copies }, (_, n) => items(n)).join('')}
`;
export const mixed = (copies = 1, more = '') => parseTest(mixedText(copies) + more);

export const settingsOf = (method, more = {}) => ({ method, estimator: 'map', profiles: 'free', seed: 1, ...more });
export const fitted = (test, evidence, method, more = {}) => fitEm(test, evidence, settingsOf(method, more), quietly);

export function drawn(test, method, examinees, { seed = 1, blanks = 0, ...plausible } = {}) {
  const random = randomStream(seed);
  const truth = plausibleModel(test, settingsOf(method), plausible);
  const responses = drawResponses(truth, examinees, random);
  responses.codes.set(responses.codes.map((code) => (random() < blanks ? BLANK : code)));
  return { ...evidenceOf(test, responses), profiles: responses.profiles, truth };
}

function chance(test, item, j, table, profile, code) {
  if (code >= ABSENT) return 1;
  const from = (item.groupOf(profile) * table.length) / item.groups.length;
  if (code !== NOT_KEY) return table[from + item.outcomes[code]];
  const wrong = new Set(item.outcomes.filter((_, h) => !test.items[j].options[h].key));
  return [...wrong].reduce((sum, outcome) => sum + table[from + outcome], 0);
}

/** Share × likelihood for each profile. */
export function joint(test, model, { items, codes }, examinee) {
  return [...model.profiles].map((profile, p) => {
    const testlets = new Map();
    let product = model.weights[p];
    model.items.forEach((item, j) => {
      const of = (table) => chance(test, item, j, table, profile, codes[examinee * items + j]);
      const { testlet } = item;
      if (!testlet) product *= of(item.probabilities);
      else {
        const sofar = testlets.get(testlet.index) ?? testlet.weights;
        testlets.set(
          testlet.index,
          sofar.map((value, q) => value * of(testlet.probabilities[q])),
        );
      }
    });
    for (const atNodes of testlets.values()) product *= sum(atNodes);
    return product;
  });
}

export const sum = (values) => values.reduce((a, b) => a + b, 0);

export const deviance = (test, model, evidence) =>
  -2 * sum(Array.from({ length: evidence.examinees }, (_, i) => Math.log(sum(joint(test, model, evidence, i)))));
