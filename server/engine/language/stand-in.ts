import type { Link } from '../qmatrix/link.js';
import { labelsOf, testOf, type Item, type Test } from '../qmatrix/test.js';
import type { Inspection } from '../responses/inspection.js';
import type { Analysis, Fault } from './source.js';

/** All of a test that bears on how its linked files are read. It has no errors, and recoding an option leaves it as it is. */
export interface StandIn {
  test: Test;
  /** Whether it has every item, form and clause of the file. If not, a mismatch may come from what it lacks. */
  whole: boolean;
}

const isSound = (name: string, labels: string[]): boolean =>
  labels.length > 1 && new Set(labels).size === labels.length && [name, ...labels].every((word) => word.trim());

function isAnswerable(item: Item): boolean {
  if (!isSound(item.id, labelsOf(item))) return false;
  if (item.kind === 'scored') return isSound(item.scale.name, item.scale.labels);
  return item.options.some(({ key }) => key) && item.options.some(({ key }) => !key);
}

function uncoded(item: Item): Item {
  const { id, omit, text } = item;
  if (item.kind === 'scored') return { kind: 'scored', id, omit, text, scale: item.scale, needs: 1 };
  const options = item.options.map(({ label, key, text }) => ({ label, key, text, vector: Number(key), shows: [] }));
  return { kind: 'choice', id, omit, text, options };
}

/** Errors in vectors do not bear on the files. */
const isInCoding = ({ code, token }: Fault): boolean =>
  code === 'vector-length' ||
  (code === 'unknown-name' && (token?.role === 'attribute' || token?.role === 'misconception'));

/** The other clauses may name a form or an item that is left out. */
const bare = ({ path, sheet, header, encoding }: Link): Link => ({
  path: path.trim() ? path : '.',
  sheet,
  header,
  encoding,
});

export function standInFor({ test, names, faults }: Analysis): StandIn {
  const items = [...names.item.values()]
    .map(({ item }) => item)
    .filter((item) => isAnswerable(item) || (item.omit && item.kind === 'choice' && !faults.length));
  // Printed orders go unchecked while their item is in error.
  const ordersHold = test.forms.every((form) =>
    form.items.every(({ id, order }) => {
      const source = names.item.get(id);
      return !order || !source?.broken || labelsOf(source.item).toSorted().join('\n') === order.toSorted().join('\n');
    }),
  );
  const whole = items.length === test.items.length && faults.every(isInCoding) && ordersHold;
  const parts: Partial<Test> = {
    text: test.text,
    blanks: test.blanks,
    attributes: [{ name: 'any', requires: 0 }],
    scales: test.scales.filter(({ name, labels }) => isSound(name, labels)),
    items: items.map(uncoded),
    forms: whole ? test.forms : [],
    links: whole ? test.links : test.links.map(bare),
  };
  return { test: testOf(parts), whole };
}

/** What the stand-in's inspections say about the file's own links. */
export const inspectionsFor = ({ whole }: StandIn, inspections: Inspection[]): Inspection[] =>
  whole
    ? inspections
    : inspections.map((inspection) => ({
        ...inspection,
        problems: inspection.problems.filter(({ kind }) => kind === 'unreadable'),
        choices: [],
      }));
