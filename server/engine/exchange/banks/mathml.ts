import { elementsIn, findAll, textIn, type Element } from './tree.js';

const SHAPES: Record<string, (parts: string[]) => string> = {
  mfrac: ([above, below]) => `\\frac{${above}}{${below}}`,
  msqrt: (parts) => `\\sqrt{${parts.join(' ')}}`,
  mroot: ([base, degree]) => `\\sqrt[${degree}]{${base}}`,
  msup: ([base, above]) => `{${base}}^{${above}}`,
  msub: ([base, below]) => `{${base}}_{${below}}`,
  msubsup: ([base, below, above]) => `{${base}}_{${below}}^{${above}}`,
  mover: ([base, above]) => `\\overset{${above}}{${base}}`,
  munder: ([base, below]) => `\\underset{${below}}{${base}}`,
  munderover: ([base, below, above]) => `\\underset{${below}}{\\overset{${above}}{${base}}}`,
  mtable: (rows) => `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`,
  mtr: (cells) => cells.join(' & '),
  semantics: ([shown]) => shown ?? '',
  mphantom: () => '',
};

const literal = (text: string): string => text.replace(/[\u2061-\u2064]/g, '').replace(/[{}%$#&_]/g, '\\$&');

function convert(element: Element): string {
  const { name, attributes } = element;
  if (name === 'mtext') return `\\text{${literal(textIn(element))}}`;
  if (['mi', 'mn', 'mo'].includes(name)) return literal(textIn(element));
  const parts = elementsIn(element).map(convert);
  if (name === 'mfenced') return literal(attributes.open ?? '(') + parts.join(', ') + literal(attributes.close ?? ')');
  return Object.hasOwn(SHAPES, name) ? SHAPES[name](parts) : parts.join(' ');
}

/** The TeX that a `math` element was made from, or else TeX that looks like it. */
export function texOf(math: Element): string {
  const source = findAll(math, 'annotation').find(({ attributes }) =>
    /tex/i.test(attributes.encoding?.replace('text', '') ?? ''),
  );
  return source ? textIn(source) : convert(math);
}
