import { recodeItem, setVector, type TextEdit } from '../../../server/engine/language/edits.js';
import type { Analysis, ItemSource } from '../../../server/engine/language/source.js';
import type { Span } from '../../../server/engine/language/tokens.js';
import { fromBits } from '../../../server/engine/qmatrix/mask.js';
import type { Suggestion } from '../../../server/engine/review/result.js';

const sourceOf = ({ names }: Analysis, item: string): ItemSource => names.item.get(item)!;

/** The option that a suggestion is about, or a scored item's line. */
export function placeOf(analysis: Analysis, { item, option }: Suggestion): Span {
  const source = sourceOf(analysis, item);
  return source.options.find((own) => own.option.label === option) ?? source;
}

/** The edits that carry out suggestions in order. Those for one item are combined first, since they may overlap. */
export function editsFor(analysis: Analysis, suggestions: Suggestion[]): TextEdit[] {
  return [...new Set(suggestions.map(({ item }) => item))].flatMap((id) => {
    const source = sourceOf(analysis, id);
    let options = source.options.map(({ option }) => option);
    for (const suggestion of suggestions.filter(({ item }) => item === id)) {
      const target = options.find(({ label }) => label === suggestion.option);
      if (suggestion.kind === 'recode') {
        const vector = fromBits(suggestion.vector);
        if (!target) return setVector(analysis, source, undefined, vector);
        // Accepted answers share one vector.
        options = options.map((option) =>
          option === target || (option.key && target.key) ? { ...option, vector } : option,
        );
      } else if (target) {
        const { vector } = options.find(({ key }) => key)!;
        options = options.map((option) =>
          option === target
            ? { ...option, key: true, vector }
            : option.key
              ? { ...option, key: false, vector: target.vector }
              : option,
        );
      }
    }
    return recodeItem(analysis, source, options);
  });
}
