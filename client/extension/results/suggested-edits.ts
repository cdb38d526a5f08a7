import { recodeItem, setVector, type TextEdit } from '../../../server/engine/language/edits.js';
import type { Analysis, ItemSource } from '../../../server/engine/language/source.js';
import type { Span } from '../../../server/engine/language/tokens.js';
import { fromBits } from '../../../server/engine/qmatrix/mask.js';
import type { Item } from '../../../server/engine/qmatrix/test.js';
import { vectorsOf, withKey, withVectors } from '../../../server/engine/review/alternatives.js';
import type { Suggestion } from '../../../server/engine/review/result.js';

const sourceOf = ({ names }: Analysis, item: string): ItemSource => names.item.get(item)!;

/** The option that a suggestion is about, or a scored item's line. */
export function placeOf(analysis: Analysis, { item, option }: Suggestion): Span {
  const source = sourceOf(analysis, item);
  return source.options.find((own) => own.option.label === option) ?? source;
}

function corrected(item: Item, suggestion: Suggestion): Item {
  const options = item.kind === 'choice' ? item.options : [];
  const at = options.findIndex(({ label }) => label === suggestion.option);
  if (suggestion.kind === 'key') return withKey(item, at);
  // Accepted answers share one vector.
  const meant = (h: number): boolean => at < 0 || h === at || (options[h].key && options[at].key);
  return withVectors(
    item,
    vectorsOf(item).map((vector, h) => (meant(h) ? fromBits(suggestion.vector) : vector)),
  );
}

/** The edits that carry out suggestions in order. Those for one item are combined first, since they may overlap. */
export function editsFor(analysis: Analysis, suggestions: Suggestion[]): TextEdit[] {
  return [...new Set(suggestions.map(({ item }) => item))].flatMap((id) => {
    const source = sourceOf(analysis, id);
    const item = suggestions.filter((suggestion) => suggestion.item === id).reduce(corrected, source.item);
    return item.kind === 'scored'
      ? setVector(analysis, source, undefined, item.needs)
      : recodeItem(analysis, source, item.options);
  });
}
