// A bank's HTML as a test's TEXT. Whether that is plain or markdown is known only when all of it has been seen.
import { texOf } from './mathml.js';
import { elementsIn, parseHtml, type Element, type Node } from './tree.js';

export interface Pen {
  markdown: boolean;
  /** Told of what plain text cannot hold. */
  meet(feature: 'maths' | 'figure' | 'markdown' | 'emphasis' | 'media'): void;
  /** The path to write for a figure. */
  figure(source: string, bytes: Uint8Array | undefined): string;
}

export type Text = (pen: Pen) => string;

/** The bytes of a figure that came with the bank. */
export type Files = (source: string) => Uint8Array | undefined;

export const FIGURE = /!\[((?:\\.|[^[\]\\]){0,999})\]\((<[^>\n]{0,999}>|[^()\s]{0,999})(?:\s[^()]{0,999})?\)/g;

// Marks that no white space of the source survives as: the edge of a block, and of a formula.
const BLOCK = '\v';
const APART = '\f';
const BLOCKS = /^(p|div|h\d|blockquote|pre|table|caption|ul|dl|dt|dd|hr|figure|figcaption|section|prompt)$/;
const UNSEEN = /^(script|style|head|template|simplechoice|inlinechoice|feedback(inline|block)|templateblock|rp)$/;
const MEDIA = /^(audio|video|iframe|embed|object|svg|include)$/;
// A formula never holds its own opener, which keeps the search linear.
const TEX = /\\\(((?:(?!\\\()[^])+?)\\\)|\\\[((?:(?!\\\[)[^])+?)\\\]|\$\$([^]+?)\$\$/g;
const SCRIPTS = {
  sup: ['^', '0123456789+-−=()n', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ'],
  sub: ['_', '0123456789+-−=()', '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎'],
};

const escapeMarkdown = (text: string): string => text.replace(/[\\*_`$]|!(?=\[)/g, '\\$&');

function maths(tex: string, pen: Pen): string {
  pen.meet('maths');
  return pen.markdown ? `${APART}$${tex.replace(/\s+/g, ' ').trim()}$${APART}` : tex;
}

function prose(text: string, pen: Pen, escape = escapeMarkdown): string {
  let written = '';
  let done = 0;
  for (const match of text.matchAll(TEX)) {
    written += escape(text.slice(done, match.index)) + maths(match[1] ?? match[2] ?? match[3], pen);
    done = match.index + match[0].length;
  }
  return pen.markdown ? written + escape(text.slice(done)) : text;
}

const spaced = (text: string): string => text.replace(/(?<=\w)\f|\f(?=\w)/g, ' ').replaceAll(APART, '');

function fromDataUrl(source: string): Uint8Array | undefined {
  return /^data:[^,]*;base64,/.test(source) ? fromBase64(source.slice(source.indexOf(',') + 1)) : undefined;
}

export function fromBase64(text: string): Uint8Array | undefined {
  try {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    return bytes;
  } catch {
    return undefined;
  }
}

/** A file's path as a URL gives it. */
export function pathIn(url: string): string {
  const path = url.replace(/[?#].*/s, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

interface Reading {
  files?: Files;
  /** Line breaks in the source count. */
  lines?: boolean;
  escape?: (text: string) => string;
}

function image({ attributes }: Element, pen: Pen, files?: Files): string {
  const equation = attributes['data-equation-content'];
  if (equation) return maths(equation, pen);
  pen.meet('figure');
  if (!pen.markdown) return '';
  const source = attributes.src ?? attributes.data ?? '';
  const description = (attributes.alt ?? '').replace(/\s+/g, ' ').replace(/[[\]\\]/g, '\\$&');
  return `![${description}](${pen.figure(source, fromDataUrl(source) ?? files?.(source))})`;
}

function emphasised(text: string, mark: string, pen: Pen): string {
  const core = text.trim();
  if (core) pen.meet('emphasis');
  if (!core || !pen.markdown || /[\n\v]/.test(core)) return text;
  return text.replace(core, () => mark + core + mark);
}

function shifted(text: string, kind: 'sup' | 'sub', pen: Pen): string {
  const [mark, normal, small] = SCRIPTS[kind];
  const characters = text.trim().split('');
  if (characters.every((character) => normal.includes(character)))
    return characters.map((character) => small[normal.indexOf(character)]).join('');
  return kind === 'sup' && /^(st|nd|rd|th)$/.test(text) ? text : `${prose(mark, pen)}(${text.trim()})`;
}

function write(node: Node, pen: Pen, reading: Reading): string {
  if (typeof node === 'string')
    return prose(node.replace(reading.lines ? /[^\S\n]/g : /\s+/g, ' '), pen, reading.escape);
  const { name, attributes, children } = node;
  const inner = (how = reading): string => children.map((part) => write(part, pen, how)).join('');
  const each = (parts: Element[]): string[] => parts.map((part) => write(part, pen, reading).trim());
  if (UNSEEN.test(name) || (name === 'rubricblock' && !attributes.view?.includes('candidate'))) return '';
  if (name === 'img' || (name === 'object' && attributes.type?.startsWith('image/')))
    return image(node, pen, reading.files);
  if (MEDIA.test(name)) {
    pen.meet('media');
    return '';
  }
  switch (name) {
    case 'br':
      return '\n';
    case 'math':
      return maths(texOf(node), pen);
    case 'b':
    case 'strong':
      return emphasised(inner(), '**', pen);
    case 'i':
    case 'em':
    case 'u':
      return emphasised(inner(), '*', pen);
    case 'sup':
    case 'sub':
      return shifted(inner(), name, pen);
    case 'pre':
      // Indentation is kept as spaces that do not collapse.
      return BLOCK + inner({ ...reading, lines: true }).replace(/^ +/gm, (gap) => '\u00A0'.repeat(gap.length)) + BLOCK;
    case 'tr':
      return BLOCK + each(elementsIn(node)).join(' | ') + BLOCK;
    case 'ol':
    case 'ul':
      return each(elementsIn(node)).reduce(
        (list, entry, index) => `${list}${name === 'ol' ? `${index + 1}.` : '•'} ${entry}${BLOCK}`,
        BLOCK,
      );
    case 'inlinechoiceinteraction':
      return prose('_____', pen);
    default:
      return BLOCKS.test(name) ? BLOCK + inner() + BLOCK : inner();
  }
}

function gapFor(space: string): string {
  if (space.includes(BLOCK)) return '\n';
  return '\n'.repeat(Math.min(2, space.split('\n').length - 1)) || ' ';
}

export const fromElement =
  (element: Element, reading: Reading = {}): Text =>
  (pen) =>
    spaced(write(element, pen, reading))
      .replace(/[ \n\v]+/g, gapFor)
      .trim();

export const fromPlain =
  (text: string): Text =>
  (pen) =>
    spaced(prose(text.replace(/\r\n?/g, '\n').trim(), pen));

/** Without a closing bracket there is no tag, and "x<y" is what it seems. */
export function fromHtml(html: string, reading?: Reading): Text {
  const tagged = html.lastIndexOf('>') + 1;
  return fromElement(parseHtml(html.slice(0, tagged) + html.slice(tagged).replaceAll('<', '&lt;')), reading);
}

const HAS_HTML = /<\/\w+>|<(br|img|hr|p)\b|&(\w{2,8}|#\d+);/i;

/** A text in one of Moodle's formats. Its default, `moodle`, is plain text in which HTML may be used. */
export function fromMoodle(text: string, format: string, files?: Files): Text {
  if (format === 'html') return fromHtml(text, { files });
  if (format.startsWith('plain')) return fromPlain(text);
  if (format !== 'markdown') return HAS_HTML.test(text) ? fromHtml(text, { files, lines: true }) : fromPlain(text);
  const html = (HAS_HTML.test(text) ? text : text.replaceAll('<', '&lt;'))
    .replace(/\\(\\[()[\]])/g, '$1')
    .replace(
      FIGURE,
      (_, description: string, source: string) =>
        `<img src="${source}" alt="${description.replaceAll('"', '&quot;')}">`,
    );
  const written = fromHtml(html, { files, lines: true, escape: (part) => part.replaceAll('$', '\\$') });
  return (pen) => {
    if (/[*`]\S|\b_\S/.test(text)) pen.meet('markdown');
    return written(pen);
  };
}

/** Several texts, a line each. */
export const joined =
  (texts: Text[]): Text =>
  (pen) =>
    texts
      .map((text) => text(pen))
      .filter(Boolean)
      .join('\n');
