import { codingOf } from '../qmatrix/levels.js';
import type { ChoiceItem } from '../qmatrix/test.js';
import { logit, logitRow, type Column, type Draft, type Entry } from './draft.js';
import { byMatch } from './groups.js';
import { SHARED, TESTLET_SD, type LogitRow, type TestletModel } from './model.js';

/** In standard deviations: how far the grid of a testlet effect reaches. */
const REACH = 4.5;
const MOST_NODES = 41;

/** Ozaki (2015): one slip rate for the item (mc-s-dina1), or one for each coded option (mc-s-dina2). */
export function addSlips(draft: Draft, entry: Entry<ChoiceItem>, per: 'item' | 'option'): void {
  draft.logits(() => addItem(draft, entry, per)([]));
}

/** Guo, Zhou and Li (2023): the items' slip logits move together, by a normal effect for each examinee. */
export function addTestlet(draft: Draft, name: string, entries: Entry<ChoiceItem>[], variance: number): void {
  const testlet = draft.testlets.push({ name, ...normalGrid(entries.length) }) - 1;
  draft.logits(() => {
    const rowsOf = entries.map((entry) => addItem(draft, entry, 'item', testlet));
    const sd = draft.value(Math.sqrt(variance), TESTLET_SD, SHARED, 0);
    draft.quantities.push(() => [
      { label: { name: 'testlet-variance', testlet: name }, terms: [[sd, 1]], squared: true },
    ]);
    return rowsOf.flatMap((rows) => rows([sd]));
  });
}

/**
 * Even steps converge faster than Gauss–Hermite once the effect's posterior is narrow, which it is in a long testlet.
 * A step is about 1.3 posterior standard deviations at a variance of 1.5.
 */
function normalGrid(items: number): Pick<TestletModel, 'nodes' | 'weights'> {
  const step = Math.min(0.9, 1.3 / Math.sqrt(1 + 0.25 * items));
  const half = Math.min(Math.ceil(REACH / step), (MOST_NODES - 1) / 2);
  const nodes = Float64Array.from({ length: 2 * half + 1 }, (_, q) => (REACH * (q - half)) / half);
  const heights = nodes.map((node) => Math.exp((-node * node) / 2));
  const total = heights.reduce((a, b) => a + b);
  return { nodes, weights: heights.map((height) => height / total) };
}

/** Adds the item's own values now, and its rows once the index of the testlet's standard deviation is known. */
function addItem(
  draft: Draft,
  entry: Entry<ChoiceItem>,
  per: 'item' | 'option',
  testlet?: number,
): (sd: number[]) => LogitRow[] {
  const { item, index, hitRate } = entry;
  const coding = codingOf(item);
  const grouping = byMatch(coding, draft.attributes);
  const at = draft.place(entry, grouping, { testlet });
  const width = item.options.length;
  const nodes = testlet === undefined ? [0] : [...draft.testlets[testlet].nodes];
  const atRandom = new Float64Array(width).fill(1 / width);

  function addSlip(level?: number): number {
    const slip = draft.value(logit(1 - hitRate), 'slip-logit', index);
    const option = level && {
      category: item.options[coding.levels.indexOf(level)].label,
      attributes: draft.names(coding.vectors[level]),
    };
    draft.quantities.push(() => [
      { label: { name: 'slip-logit', item: item.id, ...(option || {}) }, terms: [[slip, 1]] },
    ]);
    return slip;
  }

  let common: number | undefined;
  const matches = grouping.levels.map((level) => {
    const missed = coding.levels.map((other) => +(other !== level));
    const others = missed.reduce((a, b) => a + b);
    if (!level || !others) return undefined;
    const offsets = Float64Array.from(missed, (miss) => -Math.log(miss ? others : width - others));
    return { missed, offsets, slip: per === 'item' ? (common ??= addSlip()) : addSlip(level) };
  });

  return (sd) =>
    nodes.flatMap((node, q) =>
      matches.flatMap((match, group) => {
        const cell = at + (q * matches.length + group) * width;
        if (!match) draft.constants.push([cell, atRandom]);
        if (!match) return [];
        const effect = sd.map((value): Column => [value, (h) => node * match.missed[h]]);
        return logitRow(cell, match.offsets, [[match.slip, (h) => match.missed[h]], ...effect]);
      }),
    );
}
