import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { textToHtml } from '../../client/report/markup.js';

const PNG = 'data:image/png;base64,AAAA';
const markdown = (text: string) =>
  textToHtml(text, { text: 'markdown', images: { 'a.png': PNG, 'b.png': 'https://example.org/b.png' } });

test('plain text is shown as typed', () => {
  expect(textToHtml('<b>$4</b> & *$5*', { text: 'plain' })).toBe('&lt;b&gt;$4&lt;/b&gt; &amp; *$5*');
});

test('markdown adds emphasis, maths and the figures that were embedded', () => {
  expect(markdown('*a* **b**')).toBe('<em>a</em> <strong>b</strong>');
  expect(markdown('$\\frac{1}{2}$')).toContain('<mfrac><mn>1</mn><mn>2</mn></mfrac>');
  expect(markdown('![a "sail"](a.png)')).toBe(`<img src="${PNG}" alt="a &quot;sail&quot;">`);
  expect(markdown('![b](b.png) ![](constructor)')).toBe('[figure: b] [figure: constructor]');
});

test.each(['- 5', '3. 4', '# of sides', '> 7', '[see](https://example.org)'])(
  '"%s" is no list, heading or link',
  (text) => {
    expect(markdown(text)).toBe(textToHtml(text, { text: 'plain' }));
  },
);

test('no text makes an element that runs or fetches anything', () => {
  const pieces = fc.constantFrom(
    ...['<script>', '<img src=x onerror=f()>', '"', '$', '$$', '*', '`', '![', '](', ')', 'a.png', 'b.png', ' ', '\n'],
    ...['<https://example.org>', '\\href{javascript:f()}{x}', '\\includegraphics{x}', '\\text{<a href=x>}', '\\oops'],
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      new Parser({
        onopentag(name, { src = PNG, ...attributes }) {
          expect(name).toMatch(/^(em|strong|code|img|span|p|semantics|annotation|m[a-z]+)$/);
          expect(src).toBe(PNG);
          expect(Object.keys(attributes).filter((key) => /^on|href/.test(key))).toEqual([]);
        },
      }).end(markdown(parts.join('')));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
