// Repairs and suggested items as edits of the writer's file. What is left to write stays behind as a TODO comment.
import { addComment, appendItem, recodeItem, type TextEdit } from '../language/edits.js';
import type { Analysis } from '../language/source.js';
import { fromBits } from '../qmatrix/mask.js';
import { labelsOf, type ChoiceItem, type Item } from '../qmatrix/test.js';
import { draftItem, nextId, recoded, typicalItem } from './drafts.js';
import type { NextItem } from './next-item.js';
import type { RepairStep } from './repair.js';
import { workableTest } from './workable.js';

const typicalOf = (analysis: Analysis): Item | undefined => typicalItem(workableTest(analysis).test);

const newItemEdits = (analysis: Analysis, item: Item, write: string, options: [string, string][]): TextEdit[] =>
  appendItem(analysis, item, [
    `TODO Write ${write}.`,
    ...options.map(([label, brief]) => `TODO As option ${label}, write ${brief}.`),
  ]);

/** Old answers to a rewritten option would be misread without a sign, and old files have no column for a new item. */
const unlinkings = ({ links, text }: Analysis): TextEdit[] =>
  links.map(({ start, end }) => ({
    start,
    end,
    text: `# Given before the repair: ${text.slice(start, end).replaceAll('\n', '\n# ')}`,
  }));

/** Any of the steps may be left out. One that codes an option of an item that is not added is left out with it. */
export function repairEdits(analysis: Analysis, steps: readonly RepairStep[]): TextEdit[] {
  const codingsOf = (id: string): RepairStep[] => steps.filter(({ kind, item }) => kind === 'code' && item === id);
  const withCodings = <Kind extends Item>(item: Kind): Kind | ChoiceItem =>
    codingsOf(item.id).reduce<Kind | ChoiceItem>(
      (coded, { option, vector }) => recoded(coded as ChoiceItem, option!, fromBits(vector)),
      item,
    );

  const recodings = [...new Set(steps.map((step) => step.item))].flatMap((id) => {
    const source = analysis.names.item.get(id);
    if (source?.item.kind !== 'choice') return [];
    const reminders = codingsOf(id).map(({ option: label, write }) => {
      const { statement, option } = source.options.find((one) => one.option.label === label)!;
      return addComment(statement.line, `TODO ${option.text ? 'Rewrite as' : 'Write'} ${write}.`);
    });
    return [...recodeItem(analysis, source, withCodings(source.item).options), ...reminders];
  });
  const typical = typicalOf(analysis);
  const additions = steps
    .filter(({ kind }) => kind === 'add')
    .flatMap(({ item: id, vector, write }) => {
      const options = codingsOf(id).map((step): [string, string] => [step.option!, step.write]);
      return newItemEdits(analysis, withCodings(draftItem(typical, id, fromBits(vector))), write, options);
    });
  const changes = [...recodings, ...additions];
  return changes.length ? [...changes, ...unlinkings(analysis)] : [];
}

export function nextItemEdits(analysis: Analysis, { vector, write, distractors }: NextItem): TextEdit[] {
  const vectors = distractors.map((distractor) => fromBits(distractor.vector));
  const item = draftItem(typicalOf(analysis), nextId(analysis.test.items), fromBits(vector), vectors);
  const options = distractors.map((distractor, d): [string, string] => [labelsOf(item)[d + 1], distractor.write]);
  return newItemEdits(analysis, item, write, options);
}
