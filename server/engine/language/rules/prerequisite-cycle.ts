import { membersOf } from '../../qmatrix/mask.js';
import { closure, dependants } from '../../qmatrix/profiles.js';
import { cyclicAttributes } from '../design.js';
import { setPrerequisite } from '../edits/attributes.js';
import { named } from '../phrases.js';
import type { Analysis } from '../source.js';
import { atName, type Finding, type Rule } from './rule.js';

function check(analysis: Analysis): Finding[] {
  const { attributes } = analysis.test;
  return membersOf(cyclicAttributes(analysis)).flatMap((k) => {
    const cycle = closure(1 << k, attributes) & dependants(1 << k, attributes);
    const members = membersOf(cycle);
    if (members[0] !== k) return [];
    const message =
      members.length === 1
        ? `${attributes[k].name} requires itself, so nobody could learn it. Remove it from its own prerequisites.`
        : `${named(cycle, attributes)} require each other, so none could be learnt first. Remove one of these prerequisites.`;
    const fixes: Finding['fixes'] = () =>
      members.flatMap((member) =>
        membersOf(attributes[member].requires & cycle).map((required) => ({
          title: `${attributes[member].name} does not require ${attributes[required].name}`,
          edits: setPrerequisite(analysis, member, required, false),
          safe: member === required,
        })),
      );
    return [{ ...atName(analysis.attributes[k]), message, fixes }];
  });
}

export const prerequisiteCycle: Rule<Analysis> = {
  code: 'prerequisite-cycle',
  severity: 'error',
  when: 'An attribute requires itself, directly or through others.',
  why: 'Attributes that require each other are always had together: they are one attribute.',
  remedy: 'Remove a prerequisite, or merge the attributes. `--fix` removes an attribute from its own prerequisites.',
  example: 'attribute add requires subtract\nattribute subtract requires add',
  check,
};
