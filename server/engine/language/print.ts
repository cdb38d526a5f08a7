import { CLAUSES, type Link } from '../qmatrix/link.js';
import { toBits, type Mask } from '../qmatrix/mask.js';
import { namesIn, type Attribute, type Form, type Item, type Test } from '../qmatrix/test.js';
import { alignDeclarations, alignOptions } from './layout.js';
import {
  holdsLetter,
  needsQuotes,
  normalised,
  quote,
  spellBlock,
  spellLabel,
  spellName,
  spellText,
} from './spelling.js';
import { LINE_END } from './tokens.js';
import { SETTINGS } from './vocabulary.js';

export interface PrintOptions {
  /** Lines of comment to put first, without their `#`. */
  comments?: string[];
  /** Names by default. */
  notation?: 'names' | 'bits';
}

const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const textOf = (text: string | undefined): string | undefined => (text === undefined ? undefined : spellText(text));
const nameList = (names: readonly string[]): string => names.map((name) => spellName(name)).join(' ');

export function printVector(
  vector: Mask,
  attributes: readonly Attribute[],
  notation: 'names' | 'bits' = 'names',
): string {
  if (!vector) return '-';
  return notation === 'bits' ? toBits(vector, attributes.length) : nameList(namesIn(vector, attributes));
}

export function printLink(link: Link): string {
  const keywords = Object.keys(CLAUSES);
  const clauses = Object.entries(CLAUSES).flatMap(([word, { takes, value }]) => {
    const given = link[word as keyof typeof CLAUSES] as string | string[] | string[][] | undefined;
    const spell = (text: string): string => {
      if (typeof value !== 'string') return text;
      return value === 'text' && holdsLetter(text) ? quote(text) : spellName(text, keywords);
    };
    if (given === undefined) return [];
    const groups = (takes === 'pair' ? given : [[given].flat()]) as string[][];
    return groups.filter((group) => group.length).map((group) => words(word, ...group.map(spell)));
  });
  return words('responses', quote(link.path), ...clauses);
}

/** An item's lines, with no line end after the last. */
export function printItem(
  item: Item,
  { attributes, misconceptions }: Pick<Test, 'attributes' | 'misconceptions'>,
  notation?: 'names' | 'bits',
): string {
  // After a list of names, only triple quotes tell a text from a name that must be quoted.
  const afterNames = (text: string | undefined): string | undefined =>
    text !== undefined &&
    needsQuotes(text) &&
    [...attributes, ...misconceptions].some(({ name }) => name === normalised(text))
      ? spellBlock(text)
      : textOf(text);
  const head = words('item', spellName(item.id), item.omit && 'omit', item.testlet && `in ${spellName(item.testlet)}`);
  if (item.kind === 'scored') {
    const needs = printVector(item.needs, attributes, notation);
    return words(head, 'on', spellName(item.scale.name), 'needs', needs, afterNames(item.text));
  }
  const options = item.options.map(({ key, label, vector, shows, text, why }) => ({
    key,
    label: spellLabel(label),
    coding: words(printVector(vector, attributes, notation), shows.length > 0 && `shows ${nameList(shows)}`),
    rest: words(afterNames(text), why !== undefined && `why ${spellText(why)}`),
  }));
  return [words(head, textOf(item.text)), ...alignOptions(options)].join('\n');
}

function printForm({ name, items }: Form): string[] {
  const lines: string[] = [];
  for (const { id, order } of items) {
    const entry = spellName(id) + (order ? `(${nameList(order)})` : '');
    if (!lines.length || lines[lines.length - 1].length + entry.length >= 100) lines.push(`form ${spellName(name)}`);
    lines[lines.length - 1] += ` ${entry}`;
  }
  return lines;
}

/** A formatted `.qmc` file. The test need not be finished: keys may be uncoded, and there may be no attributes. */
export function printTest(test: Test, { comments = [], notation }: PrintOptions = {}): string {
  const { attributes } = test;
  const declarations = (kind: string, entries: { name: string; text?: string; requires?: Mask }[]): string[] =>
    alignDeclarations(
      entries.map(({ name, text, requires }) => [
        `${kind} ${spellName(name)}`,
        words(textOf(text), !!requires && `requires ${printVector(requires, attributes)}`),
      ]),
    );
  const settings = (Object.keys(SETTINGS) as (keyof typeof SETTINGS)[])
    .filter((setting) => test[setting] !== SETTINGS[setting][0])
    .map((setting) => `${setting} ${test[setting]}`);
  const items: string[][] = [];
  test.items.forEach((item, j) => {
    if (item.kind === 'choice' || test.items[j - 1]?.kind !== 'scored') items.push([]);
    items[items.length - 1].push(printItem(item, test, notation));
  });
  const paragraphs = [
    comments.flatMap((comment) => comment.split(LINE_END)).map((line) => `# ${line}`.trimEnd()),
    [
      'qmc 1',
      ...(test.title === undefined ? [] : [`title ${spellText(test.title)}`]),
      ...settings,
      ...test.links.map(printLink),
    ],
    [...declarations('attribute', attributes), ...declarations('misconception', test.misconceptions)],
    [
      ...test.scales.map(({ name, labels }) => `scale ${spellName(name)} ${nameList(labels)}`),
      ...declarations('testlet', test.testlets),
    ],
    ...items,
    test.forms.flatMap(printForm),
  ];
  return `${paragraphs
    .filter((lines) => lines.length)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
