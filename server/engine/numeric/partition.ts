/** Each element's part, numbered from 0. */
export interface Partition {
  parts: Int32Array;
  count: number;
}

export const onePart = (elements: number): Partition => ({ parts: new Int32Array(elements), count: 1 });

export const singletons = (elements: number): Partition => ({
  parts: new Int32Array(elements).map((_, element) => element),
  count: elements,
});

/** Elements stay together only if they are together in both. Linear, with no hashing. */
export function refine(a: Partition, b: Partition): Partition {
  const heads = new Int32Array(a.count).fill(-1);
  const next = new Int32Array(a.parts.length);
  for (let element = next.length - 1; element >= 0; element--) {
    next[element] = heads[a.parts[element]];
    heads[a.parts[element]] = element;
  }
  const parts = new Int32Array(next.length);
  const latest = new Int32Array(b.count).fill(-1);
  let count = 0;
  for (let part = 0; part < a.count; part++)
    for (let element = heads[part], first = count; element >= 0; element = next[element]) {
      const other = b.parts[element];
      if (latest[other] < first) latest[other] = count++;
      parts[element] = latest[other];
    }
  return { parts, count };
}

/** By part: `valueOf` one of its elements. */
export function byPart({ parts, count }: Partition, valueOf: Int32Array): Int32Array {
  const values = new Int32Array(count);
  for (let element = 0; element < parts.length; element++) values[parts[element]] = valueOf[element];
  return values;
}
