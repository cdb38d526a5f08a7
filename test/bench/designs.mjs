import { readFileSync } from 'node:fs';

export const deLaTorre = readFileSync(new URL('../../samples/studies/de-la-torre.qmc', import.meta.url), 'utf8');

/** A small seeded generator, uniform on [0, 1). */
export { randomLcg as seeded } from 'd3-random';

/** A test of four-option items: each attribute alone, then keys of two and three attributes with nested distractors. */
export function nestedTest(attributes, items, random) {
  const lines = Array.from({ length: attributes }, (_, k) => `attribute A${k + 1}`);
  for (let j = 0; j < items; j++) {
    const needs = new Set([j % attributes]);
    const size = j < Math.max(attributes, items / 3) ? 1 : Math.min(attributes, 2 + (j % 2));
    while (needs.size < size) needs.add(Math.floor(random() * attributes));
    const names = [...needs].map((k) => `A${k + 1}`);
    const vector = (h) => (h < size ? names.slice(0, size - h).join(' ') : '-');
    lines.push(`item I${j + 1}`, ...[0, 1, 2, 3].map((h) => `${h ? ' ' : '*'}${'ABCD'[h]} ${vector(h)}`));
  }
  return `${lines.join('\n')}\n`;
}
