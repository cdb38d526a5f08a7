import { readFileSync } from 'node:fs';

export const sample = (name) => readFileSync(new URL(`../../../samples/${name}`, import.meta.url), 'utf8');
export const deLaTorre = sample('studies/de-la-torre.qmc');

/** The paths of the numbers in a result that JSON cannot hold. */
export function unfinite(value, path = '') {
  if (typeof value === 'number') return Number.isFinite(value) ? [] : [path];
  return Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, own]) =>
    unfinite(own, `${path}.${key}`),
  );
}

export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

export function pearson(x, y) {
  const [dx, dy] = [x, y].map((values, _, __, centre = mean(values)) => values.map((value) => value - centre));
  const dot = (a, b) => mean(a.map((value, i) => value * b[i]));
  return dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy));
}
