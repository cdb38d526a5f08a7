// What the writers of question banks share: the items as questions, and TEXT as one line of well-formed HTML.
import type { ChoiceItem, Item, Test } from '../../qmatrix/test.js';
import { texOf } from './mathml.js';
import { escaped, parseHtml, type Node } from './tree.js';

export interface OutgoingQuestion {
  id: string;
  /** The passage, if there is one, and the stem. */
  stem: string[];
  options: { key: boolean; text: string; why?: string }[];
}

interface Target {
  /** Where a figure, given as a data URL, is found in this format. */
  figure(url: string): string;
  /** Otherwise maths is TeX between \( and \), which Moodle typesets. */
  mathml?: boolean;
}

export interface Outgoing {
  test: Test;
  questions: OutgoingQuestion[];
  html: (text: string | string[], target: Target) => string;
}

export const extensionOf = (url: string): string => /^data:image\/(\w+)/.exec(url)?.[1] ?? 'png';

/** Only an omitted choice item can be without a right and a wrong answer. */
export const isQuestion = (item: Item): item is ChoiceItem =>
  item.kind === 'choice' && item.options.some(({ key }) => key) && item.options.some(({ key }) => !key);

/** A bank has no shared passages, and wants a text for every stem and option. */
export function questionOf({ id, text, testlet, options }: ChoiceItem, { testlets }: Test): OutgoingQuestion {
  const passage = testlet && testlets.find(({ name }) => name === testlet)?.text;
  return {
    id,
    stem: [passage, text?.trim() ? text : id].filter((part): part is string => !!part),
    options: options.map(({ key, label, text: said, why }) => ({ key, text: said?.trim() ? said : label, why })),
  };
}

function serialise(node: Node, target: Target, inMaths = false): string {
  if (typeof node === 'string') return inMaths ? escaped(node) : node.split('\n').map(escaped).join('<br/>');
  const { name, attributes, children } = node;
  if (name === 'img')
    return `<img src="${escaped(target.figure(attributes.src!))}" alt="${escaped(attributes.alt ?? '')}"/>`;
  if (attributes.class?.includes('katex-error')) return escaped(`$${attributes.title}$`);
  if (name === 'math' && !target.mathml) return escaped(`\\(${texOf(node)}\\)`);
  const maths = inMaths || name === 'math';
  const inner = children.map((part) => serialise(part, target, maths)).join('');
  if (!maths && !['em', 'strong', 'code'].includes(name)) return inner;
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value!)}"`);
  return `<${name}${written.join('')}>${inner}</${name}>`;
}

export function outgoing(test: Test, toHtml: (text: string) => string): Outgoing {
  return {
    test,
    questions: test.items.filter(isQuestion).map((item) => questionOf(item, test)),
    html: (texts, target) =>
      [texts]
        .flat()
        .map(
          (text) => `<p>${serialise(test.text === 'plain' ? text.trim() : parseHtml(toHtml(text.trim())), target)}</p>`,
        )
        .join(''),
  };
}
