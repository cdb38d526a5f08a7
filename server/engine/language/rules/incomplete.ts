import { toBits } from '../../qmatrix/mask.js';
import type { Design, Verdict } from '../design.js';
import { hasButNot, named } from '../phrases.js';
import { atName, type Finding, type Rule } from './rule.js';

function check([{ analysis, doubtful }, { options }]: [Design, Verdict]): Finding[] {
  const { attributes } = analysis.test;
  return options.witnesses.flatMap((witness, k) => {
    if (!witness || (witness[0] ^ witness[1]) & doubtful) return [];
    const [without, withIt] = witness;
    const bits = (profile: number): string => toBits(profile, attributes.length);
    const other = without ? `only ${named(without, attributes)}` : 'no attribute';
    const message =
      `The test cannot always tell who has ${attributes[k].name}: someone who ${hasButNot(withIt, 0, attributes)} (${bits(withIt)}) ` +
      `is expected to answer just like someone who has ${other} (${bits(without)}), so it stays undecided for such students. ` +
      `Add an item, or code a distractor, that needs just ${named(withIt, attributes)}.`;
    return { ...atName(analysis.attributes[k]), message };
  });
}

export const incomplete: Rule<[Design, Verdict]> = {
  code: 'incomplete',
  severity: 'warning',
  when: 'Two permitted profiles have the same ideal response to every item. Each attribute concerned gets one warning, with such a pair.',
  why: 'No number of students and no method can tell the two apart, so the attribute is undecided for them.',
  remedy:
    'Add an item, or code a distractor, that only one of the two masters; or declare the prerequisite that rules one out. `qmc repair`, also offered as a quick fix, looks for the fewest such changes.',
  example: 'attribute subtract\nattribute borrow\n\nitem Q1\n *A subtract borrow\n  B subtract',
  check,
};
