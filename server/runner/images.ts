import { dirname, extname, resolve } from 'node:path';
import MarkdownIt from 'markdown-it';
import type { Test } from '../engine/qmatrix/test.js';
import { readBytes, refuseOutside } from './files.js';

const TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.svg': 'image/svg+xml',
};
const FIGURE_BYTES = 5_000_000;

/** The local figures of a markdown test as data URLs, by their `src` as markdown-it gives it, and why any is left out. */
export function embedImages(
  test: Test,
  testPath: string,
  within?: readonly string[],
): { images: Record<string, string>; warnings: string[] } {
  const found = { images: {} as Record<string, string>, warnings: [] as string[] };
  if (test.text !== 'markdown') return found;
  const options = test.items.flatMap((item) => (item.kind === 'choice' ? item.options : []));
  const texts = [test.attributes, test.misconceptions, test.testlets, test.items, options]
    .flat()
    .map(({ text }) => text);
  const markdown = new MarkdownIt();
  const sources = [test.title, ...texts, ...options.map(({ why }) => why)]
    .filter((text) => text?.includes('!['))
    .flatMap((text) => markdown.parse(text!, {}).flatMap((block) => block.children ?? []))
    .flatMap((token) => (token.type === 'image' ? [String(token.attrGet('src'))] : []));

  for (const source of new Set(sources)) {
    const written = markdown.normalizeLinkText(source);
    const path = resolve(dirname(testPath), written);
    const type = TYPES[extname(path).toLowerCase()];
    try {
      // Two leading slashes would name another machine.
      if (!type || /^([a-z]{2,}:|[/\\]{2})/i.test(written))
        throw new Error('It is not a local PNG, JPEG, GIF, WebP or SVG file.');
      refuseOutside(path, within);
      found.images[source] = `data:${type};base64,${readBytes(path, FIGURE_BYTES).toString('base64')}`;
    } catch (error) {
      found.warnings.push(`The figure "${written}" is not shown. ${(error as Error).message.replace(`${path}: `, '')}`);
    }
  }
  return found;
}
