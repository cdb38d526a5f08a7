// XML and HTML as one small tree. No entity is ever expanded and nothing is fetched.
import { Parser } from 'htmlparser2';
import { InputError, UsageError } from '../../errors.js';
import { figure } from '../../wording.js';

export interface Element {
  /** In lower case, without prefix or hyphens: QTI 3's `qti-simple-choice` is QTI 2's `simpleChoice`. */
  name: string;
  /** Named likewise, except in HTML. */
  attributes: Record<string, string | undefined>;
  children: Node[];
}
export type Node = Element | string;

const DEEPEST = 200;
const MOST_ELEMENTS = 2_000_000;

const plainName = (name: string): string =>
  name
    .slice(name.indexOf(':') + 1)
    .replace(/^qti-|-/g, '')
    .toLowerCase();

function parse(source: string, xmlMode: boolean, path?: string): Element {
  const open: Element[] = [{ name: '', attributes: {}, children: [] }];
  let elements = 0;
  const refuse = (message: string, at = parser.startIndex): never => {
    throw new InputError({
      ...(path && { path }),
      message,
      line: xmlMode ? source.slice(0, at).split('\n').length : undefined,
    });
  };
  const parser: Parser = new Parser(
    {
      onopentag(name, written) {
        if (open.length > DEEPEST) refuse(`Elements are nested past the limit of ${DEEPEST} levels.`);
        if (++elements > MOST_ELEMENTS) refuse(`This is past the limit of ${figure(MOST_ELEMENTS)} elements.`);
        const attributes: Element['attributes'] = xmlMode ? {} : written;
        if (xmlMode) for (const key in written) attributes[plainName(key)] = written[key];
        const element = { name: plainName(name), attributes, children: [] };
        open.at(-1)!.children.push(element);
        open.push(element);
      },
      ontext(text) {
        const { children } = open.at(-1)!;
        if (typeof children.at(-1) === 'string') children.push((children.pop() as string) + text);
        else children.push(text);
      },
      onclosetag(name, implied) {
        if (xmlMode && implied && source[parser.endIndex - 1] !== '/')
          refuse(`This XML is damaged: <${name}> is never closed.`);
        // A tag that the text cuts short is closed without having been opened.
        if (open.length > 1) open.pop();
      },
      onprocessinginstruction(_, declaration) {
        if (/!ENTITY\s+\S+\s+["']/.test(declaration))
          refuse('This XML declares entities, which could expand without limit. Export the bank again without them.');
      },
    },
    { xmlMode },
  );
  parser.write(source);
  if (xmlMode && open.length > 1)
    refuse(`This file is cut short: it ends inside <${open.at(-1)!.name}>. Export or copy it again.`, source.length);
  parser.end();
  return open[0];
}

export const parseHtml = (html: string): Element => parse(html, false);

/** The root element. */
export function parseXml(bytes: Uint8Array, path: string): { root: Element; source: string } {
  const declaration = String.fromCharCode(...bytes.subarray(0, 99));
  const source = decoded(bytes, path, /^<\?xml[^>]*encoding=["']((?:iso|windows)-[\d-]+)/i.exec(declaration)?.[1]);
  const root = parse(source, true, path).children.find((node) => typeof node !== 'string');
  if (!root) throw new InputError({ path, message: 'This XML file holds no element. It may be cut short.' });
  return { root, source };
}

export function decoded(bytes: Uint8Array, path: string, encoding = 'UTF-8'): string {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch (error) {
    if (error instanceof RangeError) throw new UsageError(`No encoding is named ${encoding}.`);
  }
  const message = `This file is not ${encoding} text. Save it as UTF-8, or name its encoding: --encoding windows-1252, or --encoding utf-16.`;
  throw new InputError({ path, message });
}

export const elementsIn = (parent: Element | undefined, name?: string): Element[] =>
  (parent?.children ?? []).filter((node): node is Element => typeof node !== 'string' && (!name || node.name === name));

export const child = (parent: Element | undefined, name: string): Element | undefined => elementsIn(parent, name)[0];

/** The outermost elements of these names below a parent, in order. */
export function findAll(parent: Element | undefined, names: string | RegExp, found: Element[] = []): Element[] {
  for (const node of parent?.children ?? []) {
    if (typeof node === 'string') continue;
    if (typeof names === 'string' ? node.name === names : names.test(node.name)) found.push(node);
    else findAll(node, names, found);
  }
  return found;
}

export const find = (parent: Element | undefined, names: string | RegExp): Element | undefined =>
  findAll(parent, names)[0];

export const rawText = (node: Node | undefined): string =>
  typeof node === 'string' ? node : (node?.children.map(rawText).join('') ?? '');

export const textIn = (node: Node | undefined): string => rawText(node).trim();

/** What XML 1.0 cannot hold at all. */
export const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\n': '&#10;' };

/** Text for XML or HTML, on one line, in content or in a double-quoted attribute. */
export const escaped = (text: string): string =>
  text.replace(UNWRITABLE, '\uFFFD').replace(/[&<>"\n]/g, (character) => ENTITIES[character]);
