/** The same items, in testlets of so many. */
export function inTestlets(text, size) {
  let j = 0;
  const items = text.replace(/^item \S+/gm, (head) => `${head} in T${Math.floor(j++ / size)}`);
  return items + Array.from({ length: Math.ceil(j / size) }, (_, t) => `\ntestlet T${t}`).join('');
}

/** A parsed test's items, as scales of four labels. */
export function onScales({ attributes, items }) {
  const needs = (item) => attributes.filter((_, k) => (item.options.find((option) => option.key).vector >> k) & 1);
  return [
    ...attributes.map(({ name }) => `attribute ${name}`),
    'scale four 0 1 2 3',
    ...items.map(
      (item) =>
        `item ${item.id} on four needs ${needs(item)
          .map(({ name }) => name)
          .join(' ')}`,
    ),
  ].join('\n');
}
