import { figure } from '../../wording.js';
import type { Design, Verdict } from '../design.js';
import { named } from '../phrases.js';
import { atName, type Finding, type Rule } from './rule.js';

function check([{ analysis, doubtful }, { keys }]: [Design, Verdict]): Finding[] {
  const hidden = keys?.witnesses.reduce((mask, witness, k) => (witness ? mask | (1 << k) : mask), 0) ?? 0;
  if (!keys || !hidden || hidden & doubtful) return [];
  const message =
    `The test is complete only through its distractors. Scored right/wrong it would tell apart ${figure(keys.distinct)} of ${figure(keys.profiles.length)} profiles, ` +
    `and leave ${named(hidden, analysis.test.attributes)} undecided for some students. Record which option each student chose.`;
  return [{ ...atName(analysis.attributes[keys.witnesses.findIndex(Boolean)]), message }];
}

export const keysIncomplete: Rule<[Design, Verdict]> = {
  code: 'keys-incomplete',
  severity: 'information',
  when: 'The test is complete, but would not be if answers were only scored right or wrong.',
  why: 'Methods that see only right and wrong, such as npc and dina, lose profiles on it.',
  remedy:
    'Record the chosen options and use a method that reads them. Or add, for each attribute, an item whose key needs only that one.',
  example: 'attribute add\nattribute simplify\n\nitem Q1\n *A add simplify\n  B add\n  C simplify',
  check,
};
