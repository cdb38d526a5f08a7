import { contains } from '../../qmatrix/mask.js';
import type { Design } from '../design.js';
import { recodeItem } from '../edits/vectors.js';
import { named } from '../phrases.js';
import type { OptionSource } from '../source.js';
import { eachItem, uncode, type Distractors } from './distractors.js';
import { atCoding, type Finding, type Fix, type Rule } from './rule.js';

function fault({ attributes, key, coded }: Distractors, own: OptionSource): string | undefined {
  const { vector } = own.option;
  if (own.statement.vector?.notation === 'lacks' && vector === key)
    return `lacks ${named(own.written, attributes)}, which the key does not need, so it is coded just as the key is and counts for nobody. Name an attribute of the key.`;
  // A vector is itself a permitted profile, whose ideal response only the key can take from it.
  if (contains(vector, key))
    return `holds all that the key needs (${named(key, attributes)}), so whoever could reach it is expected to answer rightly, and choosing it tells nothing. Remove what its choosers lack.`;
  const twin = coded.find(({ option }) => option.vector === vector);
  if (twin === own) return undefined;
  return `has the same attributes as ${twin?.option.label}, so the two count as one answer and tell nobody apart. Give it other attributes, or leave it uncoded.`;
}

function fixes(item: Distractors, own: OptionSource): Fix[] {
  const { analysis, source, key } = item;
  if (own.option.vector !== key) return [uncode(item, own)];
  const accepted = source.options.map((other) => (other === own ? { key: true, vector: key } : other.option));
  return [
    uncode(item, own),
    { title: `Accept ${own.option.label} as right too`, edits: recodeItem(analysis, source, accepted) },
  ];
}

const check = (item: Distractors): Finding[] =>
  item.coded.flatMap((own) => {
    const reason = fault(item, own);
    if (!reason) return [];
    const message = `Option ${own.option.label} of ${item.source.item.id} ${reason}`;
    return { ...atCoding(own), message, fixes: () => fixes(item, own) };
  });

export const redundantDistractor: Rule<Design> = {
  code: 'redundant-distractor',
  severity: 'warning',
  when: "A coded distractor is no permitted profile's ideal response, or has the attributes of an earlier distractor.",
  why: 'It tells no two profiles apart, yet counts among the coded options, which changes the weight of the item.',
  remedy:
    'Give it attributes of its own, or leave it uncoded. Two different errors with one cause are fine: silence the warning.',
  example: 'attribute add\nattribute simplify\n\nitem Q1\n *A add simplify\n  B add\n  C add',
  check: eachItem(check),
};
