// The test on paper, and its key in a page of its own. Neither runs or fetches anything.
import { labelsOf, namesIn, type Item, type Option, type ScoredItem, type Test } from '../qmatrix/test.js';
import { escaped } from './banks/tree.js';

type ToHtml = (text: string) => string;

/** An item as one form shows it. A shuffled item keeps its labels in place, and its options move among them. */
interface Printed {
  item: Item;
  options: (Option & { printed: string })[];
}

// Chromium draws no root sign unless it is given a maths font by name.
const STYLE = `
@page { margin: 18mm }
body { font: 11pt/1.45 system-ui, sans-serif; color: #000; background: #fff; max-width: 46em; margin: 2em auto; padding: 0 1em }
@media print { body { max-width: none; margin: 0; padding: 0 } }
@media screen { section + section { margin-top: 4em } }
section + section { break-before: page }
header { display: flex; justify-content: space-between; align-items: baseline; gap: 2em; border-bottom: 2px solid; margin-bottom: 1.2em }
h1 { font-size: 1.5em; margin: 0 0 .2em }
header b { white-space: nowrap }
.text { white-space: pre-line; overflow-wrap: anywhere; unicode-bidi: plaintext }
math { font-family: 'Cambria Math', 'STIX Two Math', 'Latin Modern Math', 'Noto Sans Math', 'DejaVu Math TeX Gyre', math; math-style: normal }
img { max-width: 100%; vertical-align: middle }
.who { display: flex; gap: .6em; margin: 1.8em 0 }
.line { flex: 1; border-bottom: 1px solid }
.passage { border: 1px solid #777; padding: .7em 1em; margin: 1.4em 0 1em; break-inside: avoid; break-after: avoid }
.question { display: grid; grid-template-columns: 2.4em minmax(0, 1fr); margin: 0 0 1em; break-inside: avoid }
.question .line { display: block; height: 2.2em }
ul { list-style: none; margin: .3em 0 0; padding: 0; display: grid; gap: .25em 1.5em }
ul.short { grid-template-columns: repeat(auto-fill, minmax(8em, 1fr)) }
li { display: flex; align-items: baseline; gap: .5em }
.mark { flex: none; box-sizing: border-box; min-width: 1.7em; padding: 0 .3em; border: 1px solid; border-radius: 1em; font-size: .85em; line-height: 1.6; text-align: center }
table { border-collapse: collapse; width: 100%; font-size: .92em }
th, td { text-align: start; vertical-align: top; padding: .3em .6em .3em 0; border-bottom: 1px solid #bbb }
tr { break-inside: avoid }
`;

const page = (title: string, sections: string[]): string => `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
</head>
<body>
${sections.map((section) => `<section>\n${section}\n</section>\n`).join('')}</body>
</html>
`;

function formsOf({ items, forms }: Test): { name?: string; printed: Printed[] }[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  function print({ id, order }: { id: string; order?: string[] }): Printed {
    const item = byId.get(id)!;
    if (item.kind === 'scored') return { item, options: [] };
    const options = order?.map((label) => item.options.find((option) => option.label === label)!) ?? item.options;
    return { item, options: options.map((option, h) => ({ ...option, printed: labelsOf(item)[h] })) };
  }
  return forms.length
    ? forms.map(({ name, items: listed }) => ({ name, printed: listed.map(print) }))
    : [{ printed: items.map(print) }];
}

/** A reversed scale is shown as the first scale with its labels is, so that the page does not give it away. */
function shownScale({ scale }: ScoredItem, { scales }: Test): string[] {
  const backwards = scale.labels.toReversed().join('\n');
  return (
    scales.find((other) => other.name === scale.name || other.labels.join('\n') === backwards)?.labels ?? scale.labels
  );
}

export function printable(test: Test, toHtml: ToHtml): { paper: string; key: string } {
  const text = (written = ''): string => `<span class="text" dir="auto">${toHtml(written)}</span>`;
  const title = test.title ?? 'Test';
  const header = (heading: string, form?: string): string =>
    `<header><h1>${heading}</h1>${form === undefined ? '' : `<b>Form ${escaped(form)}</b>`}</header>`;
  const passages = new Map(test.testlets.map((testlet) => [testlet.name, testlet.text]));

  function answers({ item, options }: Printed): string {
    const scale = item.kind === 'scored' ? shownScale(item, test) : [];
    // Marks from 0 are the teacher's to give: the student writes an answer.
    if (scale[0] === '0' && scale.every((label) => /^[\d.]+$/.test(label))) return '<span class="line"></span>';
    const entries = [
      ...scale.map((label) => ({ mark: '&nbsp;', html: escaped(label), length: label.length })),
      ...options.map(({ printed, text: said }) => ({
        mark: escaped(printed),
        html: text(said),
        length: said?.replace(/\\[a-z]+|[${}]/g, '').length ?? 0,
      })),
    ];
    const list = entries.map(({ mark, html }) => `<li><span class="mark">${mark}</span>${html}</li>`);
    return `<ul${entries.every(({ length }) => length <= 12) ? ' class="short"' : ''}>${list.join('')}</ul>`;
  }

  function question(entry: Printed, index: number, all: Printed[]): string {
    const { testlet, text: stem } = entry.item;
    const passage = testlet !== undefined && testlet !== all[index - 1]?.item.testlet && passages.get(testlet);
    return `${passage ? `<div class="passage">${text(passage)}</div>\n` : ''}<div class="question"><b>${index + 1}.</b><div>${text(stem)}${answers(entry)}</div></div>`;
  }

  function keyRow({ item, options }: Printed, index: number): string {
    const names = (vector: number): string => escaped(namesIn(vector, test.attributes).join(', '));
    const keys = options.filter(({ key }) => key);
    const needs = item.kind === 'scored' ? item.needs : (keys[0]?.vector ?? 0);
    const telling = options.flatMap(({ key, printed, vector, shows }) => {
      const lacks = vector && needs & ~vector ? `lacks ${names(needs & ~vector)}` : vector && `has ${names(vector)}`;
      const signs = [lacks, shows.length && `shows ${escaped(shows.join(', '))}`].filter(Boolean);
      return key || !signs.length ? [] : [`<b>${escaped(printed)}</b> ${signs.join('; ')}`];
    });
    const answer =
      item.kind === 'scored'
        ? `highest: ${escaped(item.scale.labels.at(-1)!)}`
        : keys.map(({ printed, text: said }) => `<b>${escaped(printed)}</b> ${text(said)}`).join('<br>');
    const cells = [
      String(index + 1),
      escaped(item.id) + (item.omit ? ' (not analysed)' : ''),
      answer,
      names(needs),
      telling.join('<br>'),
    ];
    return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  }

  const forms = formsOf(test);
  const who =
    '<p class="who">Name <span class="line" style="flex: 2"></span> ID <span class="line"></span> Date <span class="line"></span></p>';
  const columns =
    '<thead><tr><th>No.</th><th>Item</th><th>Key</th><th>Needs</th><th>What a wrong answer tells</th></tr></thead>';
  const legend = [...test.attributes, ...test.misconceptions].flatMap(({ name, text: said }) =>
    said ? [`<li><b>${escaped(name)}</b>${text(said)}</li>`] : [],
  );
  return {
    paper: page(
      title,
      forms.map(({ name, printed }) => [header(text(title), name), who, ...printed.map(question)].join('\n')),
    ),
    key: page(
      `Key: ${title}`,
      forms.map(({ name, printed }) =>
        [
          header(`Key: ${text(title)}`, name),
          `<table>${columns}`,
          ...printed.map(keyRow),
          `</table><ul>${legend.join('')}</ul>`,
        ].join('\n'),
      ),
    ),
  };
}
