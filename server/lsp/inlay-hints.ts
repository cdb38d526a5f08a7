import type { InlayHint } from 'vscode-languageserver';
import { isUsable, keyVector, type Analysis, type ItemSource, type VectorSource } from '../engine/language/source.js';
import { indexAt, type Span } from '../engine/language/tokens.js';
import { codingOf } from '../engine/qmatrix/levels.js';
import type { Mask } from '../engine/qmatrix/mask.js';
import { namesIn } from '../engine/qmatrix/test.js';
import type { OpenTest } from './open-test.js';

type Hint = [offset: number, label: string];

/** Says what a vector holds, where the line itself does not. Only bits get it beside them, so that texts stay aligned. */
function besideVector(
  { test }: Analysis,
  { statement: { vector }, readable, written, end }: VectorSource,
  held: Mask,
): Hint[] {
  if (!vector || !readable || !held) return [];
  const names = (mask: Mask): string => namesIn(mask, test.attributes).join(', ');
  if (vector.notation === 'bits') return [[vector.end, names(held)]];
  if (vector.notation === 'lacks') return [[end, `has ${names(held)}`]];
  return held === written ? [] : [[end, `+ ${names(held & ~written)}`]];
}

function hintsOn(analysis: Analysis, source: ItemSource): Hint[] {
  const key = keyVector(source.item);
  if (source.item.kind === 'scored') return besideVector(analysis, source, key);
  const levels = isUsable(source) ? codingOf(source.item).levels : undefined;
  return source.options.flatMap((own, h) => {
    const { option, statement, readable, written, end } = own;
    const hints = besideVector(analysis, own, option.vector);
    if (!levels || !readable || statement.slip) return hints;
    const lacks = option.vector && key & ~option.vector;
    const said = statement.vector?.notation === 'lacks' && lacks === written;
    const lacking = lacks && !said ? `, lacks ${namesIn(lacks, analysis.test.attributes).join(', ')}` : '';
    return [...hints, [end, `level ${levels[h]}${lacking}`]];
  });
}

export function inlayHints(test: OpenTest, { start, end }: Span): InlayHint[] {
  const { analysis, document } = test;
  const [first, last] = [start, end].map((offset) => indexAt(analysis.items, offset, (item) => item.start));
  const hints: InlayHint[] = [];
  for (const source of analysis.items.slice(Math.max(0, first), last + 1))
    for (const [offset, label] of hintsOn(analysis, source))
      if (offset >= start && offset <= end)
        hints.push({ position: document.positionAt(offset), label, paddingLeft: true });
  return hints;
}
