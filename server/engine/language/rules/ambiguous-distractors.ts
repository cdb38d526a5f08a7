import { idealLevel } from '../../qmatrix/levels.js';
import { contains, sizeOf } from '../../qmatrix/mask.js';
import type { Design } from '../design.js';
import { hasButNot } from '../phrases.js';
import { eachItem, uncode, type Distractors } from './distractors.js';
import { atName, type Finding, type Rule } from './rule.js';

/** If any profile is torn between two distractors, so is their union: only pairs need trying. */
function check(item: Distractors): Finding[] {
  const { attributes, source, coding, key, coded } = item;
  for (const [h, one] of coded.entries())
    for (const other of coded.slice(h + 1)) {
      const profile = one.option.vector | other.option.vector;
      if (contains(profile, key) || coding.vectors.includes(profile)) continue;
      const level = idealLevel(coding, profile);
      const won = coding.vectors[level];
      const lost = coding.vectors.findLast((vector) => contains(profile, vector) && !contains(won, vector)) ?? 0;
      const [winner, loser] = [won, lost].map((vector) => coded.find(({ option }) => option.vector === vector));
      if (!winner || !loser) continue;
      const reason =
        sizeOf(won) > sizeOf(lost)
          ? 'by size, as it holds more attributes'
          : 'by lexicographic order, only because its attributes are declared earlier';
      const message =
        `In ${source.item.id}, someone who ${hasButNot(profile, key & ~profile, attributes)} could reach both ${winner.option.label} and ${loser.option.label}. ` +
        `${winner.option.label} wins ${reason}, so choosing ${loser.option.label} counts against their true profile. Make one contain the other, or leave one uncoded.`;
      return [{ ...atName(source), message, fixes: () => [uncode(item, loser), uncode(item, winner)] }];
    }
  return [];
}

export const ambiguousDistractors: Rule<Design> = {
  code: 'ambiguous-distractors',
  severity: 'warning',
  when: 'Some permitted profile misses the key and masters several distractors, none of which contains the others.',
  why: 'Such a student is expected to pick the distractor with more attributes, or at equal size the one whose attributes are declared earlier. Real students may well pick the other, and are then classified less well.',
  remedy: 'Make one distractor contain the other, add one that holds both, or leave one uncoded.',
  example:
    'attribute add\nattribute convert\nattribute simplify\n\nitem Q1\n *A add convert simplify\n  B add\n  C convert',
  check: eachItem(check),
};
