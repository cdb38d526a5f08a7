// Users' TEXT as HTML that can run nothing and fetch nothing. It needs no DOM, so exports use it too.
import mathsModule from '@vscode/markdown-it-katex';
import markdownIt from 'markdown-it';

/** How a test's TEXT is shown. A result's `test` is one. */
export interface TextStyle {
  text: 'plain' | 'markdown';
  /** Local figures, by their `src` as markdown-it gives it, as data URLs. */
  images?: Record<string, string>;
}

// Bundlers and test runners unwrap a CommonJS default export differently.
const maths = (mathsModule as { default?: typeof mathsModule }).default ?? mathsModule;

// Inline rules only: an option such as "- 5" or "3. 4" must not turn into a list. MathML needs no fonts.
const markdown = markdownIt('zero')
  .enable(['emphasis', 'backticks', 'escape', 'image'])
  .use(maths as never, { output: 'mathml', strict: 'ignore', maxSize: 20 });

const escapeHtml = (text: string): string => markdown.utils.escapeHtml(text);

markdown.renderer.rules.image = (tokens, index, _options, env) => {
  const path = String(tokens[index].attrGet('src'));
  const source: unknown = (env as Pick<TextStyle, 'images'>).images?.[path];
  const description = escapeHtml(tokens[index].content || path);
  return typeof source === 'string' && source.startsWith('data:image/')
    ? `<img src="${escapeHtml(source)}" alt="${description}">`
    : `[figure: ${description}]`;
};

/** Line breaks are kept as they are: show the HTML under `white-space: pre-line`. */
export const textToHtml = (text: string, { text: style, images }: TextStyle): string =>
  style === 'markdown' ? markdown.renderInline(text, { images }) : escapeHtml(text);
