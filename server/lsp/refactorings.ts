import {
  addAttribute,
  convertNotation,
  moveAttribute,
  removeAttribute,
  setOmitted,
  swapKey,
  type TextEdit,
} from '../engine/language/edits.js';
import { vectorSources } from '../engine/language/edits/vectors.js';
import { freeName } from '../engine/language/rules/duplicate-name.js';
import { itemAt, lineAt, type Analysis, type ItemSource } from '../engine/language/source.js';
import { LIMITS } from '../engine/limits.js';

export interface Refactoring {
  title: string;
  /** Some touch every item, so they are worked out only when chosen. */
  edits(): TextEdit[];
}

function onAttribute(analysis: Analysis, k: number): Refactoring[] {
  const { attributes } = analysis.test;
  const { name } = attributes[k];
  const taken = new Set(analysis.names.attribute.keys());
  const added = taken.has('skill') ? freeName('skill', taken) : 'skill';
  return [
    k > 0 && { title: `Move ${name} up`, edits: () => moveAttribute(analysis, k, -1) },
    k < attributes.length - 1 && { title: `Move ${name} down`, edits: () => moveAttribute(analysis, k, 1) },
    attributes.length < LIMITS.attributes && {
      title: `Add an attribute below ${name}`,
      edits: () => addAttribute(analysis, added, k),
    },
    { title: `Remove ${name} from the test`, edits: () => removeAttribute(analysis, k) },
  ].filter((refactoring) => refactoring !== false);
}

const NOTATIONS = { names: 'with names', bits: 'with bits', lacks: 'with what each distractor lacks' } as const;

function onItem(analysis: Analysis, source: ItemSource, offset: number): Refactoring[] {
  const { id, omit } = source.item;
  const found: Refactoring[] = [];
  const convert = (to: keyof typeof NOTATIONS) => (item: ItemSource) => convertNotation(analysis, item, to);
  for (const [to, manner] of Object.entries(NOTATIONS) as [keyof typeof NOTATIONS, string][]) {
    const own = convert(to)(source);
    if (!own.length) continue;
    found.push({ title: `Write ${id} ${manner}`, edits: () => own });
    if (analysis.items.length > 1)
      found.push({ title: `Write every item ${manner}`, edits: () => analysis.items.flatMap(convert(to)) });
  }
  const h = source.options.findIndex(({ statement }) => statement.line === lineAt(analysis, offset));
  const option = source.options[h]?.option;
  if (option && !option.key && vectorSources(source).every(({ readable }) => readable)) {
    const key = source.options.find((other) => other.option.key)?.option;
    const title = `Make ${option.label} the key, swapping its attributes with ${key?.label}`;
    if (key) found.push({ title, edits: () => swapKey(analysis, source, h) });
  }
  return [
    ...found,
    { title: omit ? `Include ${id} again` : `Omit ${id} from analyses`, edits: () => setOmitted(source, !omit) },
  ];
}

export function refactoringsAt(analysis: Analysis, offset: number): Refactoring[] {
  const source = itemAt(analysis, offset);
  if (source) return onItem(analysis, source, offset);
  const k = analysis.attributes.findIndex(({ statement }) => statement.line === lineAt(analysis, offset));
  return k < 0 ? [] : onAttribute(analysis, k);
}
