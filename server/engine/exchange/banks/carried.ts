// No bank has a place for the coding, so an export leaves the whole test in a comment. A bank may be edited afterwards:
// what its questions show always wins, and the comment only fills in what they cannot hold.
import { analyse } from '../../language/analyse.js';
import { printTest } from '../../language/print.js';
import type { ChoiceItem, Item, Option, Test } from '../../qmatrix/test.js';
import { listed } from '../../wording.js';
import { isQuestion, questionOf } from './outgoing.js';
import { FIGURE } from './text.js';
import { UNWRITABLE } from './tree.js';

/** Links stay behind: they name the writer's own files. An XML comment cannot hold two hyphens in a row. */
export const carriedLines = (test: Test): string[] =>
  printTest({ ...test, links: [] })
    .trimEnd()
    .split('\n')
    .map((line) =>
      `qmc| ${line.replace(/%(?=[\dA-F]{4})|-(?=-)|[\u2028\u2029]|\s$/g, code).replace(UNWRITABLE, code)}`.trimEnd(),
    );

const code = (unit: string): string => `%${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;

export const carriedComment = (test: Test): string => `<!--\n${carriedLines(test).join('\n')}\n-->\n`;

/** The test that an export of ours left in a file, or `damaged`. */
export function carriedIn(source = ''): Test | 'damaged' | undefined {
  const lines = [...source.matchAll(/^(?:\/\/ )?qmc\| ?(.*)$/gm)].map(([, line]) =>
    line.trimEnd().replace(/%([\dA-F]{4})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
  if (!lines.length) return undefined;
  const { test, faults } = analyse(lines.join('\n'));
  return faults.length ? 'damaged' : test;
}

/** What is left of a text after a trip through HTML. */
function essence(text: string | undefined, style: Test['text']): string {
  const kept = (text ?? '').replace(UNWRITABLE, '\uFFFD').normalize();
  return style === 'plain' ? kept.replace(/\s+/g, ' ').trim() : kept.replace(FIGURE, '!').replace(/[\s*_`$\\]/g, '');
}

/** Gives the questions of `read` the coding, labels, testlets and exact texts that `carried` has for them. */
export function restore(read: Test, names: (string | undefined)[], carried: Test): { test: Test; notices: string[] } {
  const same = (a: string | undefined, b: string | undefined): boolean =>
    essence(a, carried.text) === essence(b, carried.text);
  /** The carried text, with its figures where the import has put them. */
  const refigured = (text: string | undefined, paths: string[]): string | undefined =>
    carried.text === 'plain'
      ? text
      : text?.replace(FIGURE, (whole, description: string) =>
          paths.length ? `![${description}](${paths.shift()})` : whole,
        );
  const figuresOf = (text = ''): string[] => [...text.matchAll(FIGURE)].map((match) => match[2]);
  const testlets = new Map(carried.testlets.map((testlet) => [testlet.name, testlet]));
  const moved = new Map(testlets);
  const edited: string[] = [];
  let rearranged = false;

  function merged(now: ChoiceItem, old: ChoiceItem): ChoiceItem {
    const shown = questionOf(old, carried);
    const inPlace =
      now.options.length === old.options.length &&
      now.options.every(({ text }, h) => same(text, shown.options[h].text));
    const options = now.options.map((option, h): Option => {
      const at = inPlace ? h : shown.options.findIndex(({ text }) => same(option.text, text));
      const before = old.options[at] as Option | undefined;
      const label = inPlace ? old.options[h].label : option.label;
      if (before?.key !== option.key) return { ...option, label };
      const why = same(option.why, before.why) ? refigured(before.why, figuresOf(option.why)) : option.why;
      return { ...before, label, text: refigured(before.text, figuresOf(option.text)), why };
    });
    const stemKept = same(now.text, shown.stem.join('\n'));
    rearranged ||= !inPlace;
    if (!stemKept || !inPlace || options.some(({ key }, h) => key !== old.options[h].key)) edited.push(old.id);
    if (!stemKept) return { ...now, id: old.id, omit: old.omit, options };
    const paths = figuresOf(now.text);
    const testlet = old.testlet === undefined ? undefined : testlets.get(old.testlet);
    if (testlet) moved.set(testlet.name, { ...testlet, text: refigured(testlet.text, paths) });
    return { ...old, text: refigured(old.text, paths), options };
  }

  const unclaimed = new Map<string, ChoiceItem[]>();
  // An item that no bank can hold goes back after the question that it followed.
  const followers = new Map<Item | undefined, Item[]>([[undefined, []]]);
  let last: Item | undefined;
  for (const item of carried.items) {
    if (!isQuestion(item)) followers.get(last)!.push(item);
    else {
      const name = essence(item.id, 'plain');
      unclaimed.set(name, [...(unclaimed.get(name) ?? []), item]);
      followers.set((last = item), []);
    }
  }
  const ids = new Set(carried.items.map(({ id }) => id));
  const items = read.items.flatMap((item, j): Item[] => {
    const old = unclaimed.get(essence(names[j], 'plain'))?.shift();
    if (old && item.kind === 'choice') return [merged(item, old), ...followers.get(old)!];
    let { id } = item;
    while (ids.has(id)) id += '-new';
    ids.add(id);
    rearranged = true;
    return [{ ...item, id, testlet: undefined }];
  });
  const deleted = [...unclaimed.values()].flat();
  const formsKept = !rearranged && !deleted.length;
  const test = {
    ...carried,
    testlets: [...moved.values()],
    items: [...followers.get(undefined)!, ...items, ...deleted.flatMap((item) => followers.get(item)!)],
    forms: formsKept ? carried.forms : [],
  };
  const notices = [
    edited.length && `${listed(edited)} changed in the bank after the export. Check the coding there.`,
    !formsKept &&
      carried.forms.length &&
      'The forms are left out, since questions or options changed after the export.',
  ];
  return { test, notices: notices.filter((notice) => typeof notice === 'string') };
}
