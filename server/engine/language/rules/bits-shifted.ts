import { listed } from '../../wording.js';
import { bitsOf, remapBits } from '../edits/attributes.js';
import { vectorSources } from '../edits/vectors.js';
import type { Analysis } from '../source.js';
import { atName, type Finding, type Rule } from './rule.js';

/** The attributes that a file's bits were written for. Only an editor, which sees the file change, can know them. */
export interface BitOrder {
  names: string[];
  bits: string;
}

const namesOf = ({ test }: Analysis): string[] => test.attributes.map(({ name }) => name);

const shifted = (was: string[], now: string[]): boolean =>
  was.length !== now.length || was.some((name, k) => name !== now[k] && now.includes(name));

/** The order stays as it was while the attribute lines change and the bits do not. */
export function followBitOrder(before: BitOrder | undefined, analysis: Analysis): BitOrder {
  let bits = '';
  for (const item of analysis.items) for (const source of vectorSources(item)) bits += bitsOf(source);
  const names = namesOf(analysis);
  return bits && before?.bits === bits && shifted(before.names, names) ? before : { names, bits };
}

function check([analysis, { names: was }]: [Analysis, BitOrder]): Finding[] {
  const now = namesOf(analysis);
  const edits = now.length && shifted(was, now) ? remapBits(analysis, was, now) : [];
  if (!edits.length) return [];
  const moved = now.findIndex((name, k) => name !== was[k]);
  const message = `The rows of bits were written for ${listed(was, 'and', 20)}, in that order, and no longer mean what they did. Rewrite them with the quick fix.`;
  const fixes: Finding['fixes'] = () => [
    { title: 'Rewrite the bits so that they keep their meaning', edits, safe: true },
  ];
  return [{ ...atName(analysis.attributes.at(moved) ?? analysis.attributes[0]), message, fixes }];
}

export const bitsShifted: Rule<[Analysis, BitOrder]> = {
  code: 'bits-shifted',
  severity: 'warning',
  when: 'In the editor, an `attribute` line was added, removed or moved by hand while the rows of bits stayed as they were.',
  why: 'Bits follow the order of those lines, so after a move every row is still valid and names other attributes.',
  remedy:
    'Apply the quick fix before you edit any bits, which ends the warning. The refactorings on an `attribute` line do both steps at once.',
  check,
};
