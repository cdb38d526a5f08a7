// How far the MC-NPC paper's second study depends on the way that its random tests are drawn, which it leaves open.
import { seeded } from '../designs.mjs';
import { library, table } from '../measure.mjs';
import { mean, rightByLot, short } from './figures.mjs';

const [TESTS, EXAMINEES, TRIES] = [100, 100, 100];
const METHODS = ['mc-npc', 'npc'];

const within = (vector, key) => (vector & key) === vector;
const sizeOf = (vector) => vector.toString(2).replaceAll('0', '').length;

/** Each item's vectors, the key first. */
function drawVectors({ options, attributes, items }, { nested, bySize }, random) {
  const from1 = (most) => 1 + Math.floor(random() * most);
  const anyVector = () => from1(2 ** attributes - 1);
  function anyKey() {
    const size = bySize && from1(attributes);
    let key = anyVector();
    while (size && sizeOf(key) !== size) key = anyVector();
    return key;
  }
  return Array.from({ length: items }, (_, j) => {
    const key = j < attributes ? 1 << j : anyKey();
    const vectors = new Set([key]);
    for (let tries = 0, wanted = from1(options); vectors.size < wanted && tries < TRIES; tries++) {
      const vector = anyVector();
      if (nested ? within(vector, key) : !within(key, vector)) vectors.add(vector);
    }
    return [...vectors];
  });
}

function textOf(vectors, { options, attributes }) {
  const option = (vector, h) => `${h ? ' ' : '*'}${'ABCDE'[h]} ${vector?.toString(2).padStart(attributes, '0') ?? '-'}`;
  return [
    'nesting free',
    ...Array.from({ length: attributes }, (_, k) => `attribute A${k + 1}`),
    ...vectors.flatMap((own, j) => [`item I${j + 1}`, ...Array.from({ length: options }, (_, h) => option(own[h], h))]),
  ].join('\n');
}

/** Each design is `{ options, attributes, items, published }`, the last being its mc-npc and npc figures in thousandths. */
export async function varyRandomTests(designs) {
  const { fit, simulate } = await library();
  const random = seeded(0.5);
  const headers = designs.map(({ options, attributes }) => `${options} options, K = ${attributes}`);
  const row = table('Distractors', 'Keys, equally often', 'Nested', ...headers);
  for (const rule of [{}, { nested: true }, { nested: true, bySize: true }]) {
    const nested = [];
    const figures = designs.map((design) => {
      const accuracies = Array.from({ length: TESTS }, (_, seed) => {
        const vectors = drawVectors(design, rule, random);
        nested.push(...vectors.flatMap(([key, ...others]) => others.map((vector) => +within(vector, key))));
        const test = textOf(vectors, design);
        const { responses, truth } = simulate(test, { examinees: EXAMINEES, seed });
        return METHODS.map((method) => mean(rightByLot(fit(test, responses, { method }).examinees, truth)));
      });
      return METHODS.map((_, m) => short(mean(accuracies.map((own) => own[m])))).join(', ');
    });
    row(
      rule.nested ? 'within the key' : 'any',
      rule.bySize ? 'each size' : 'each vector',
      short(mean(nested)),
      ...figures,
    );
  }
  row(
    'Published',
    '',
    '',
    ...designs.map(({ published }) => published.map((figure) => short(figure / 1000)).join(', ')),
  );
}
