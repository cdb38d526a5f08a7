import { insertAfter } from '../edits/text.js';
import type { Analysis, Declaration, ItemSource } from '../source.js';
import { spellLabel } from '../spelling.js';
import { freeName } from './duplicate-name.js';
import { atName, type Finding, type Rule } from './rule.js';

function checkItem(analysis: Analysis, source: ItemSource): Finding[] {
  const { item, options, broken } = source;
  if (item.kind === 'scored' || item.omit || broken) return [];
  if (options.length > 1 && options.some(({ option }) => !option.key || option.vector !== options[0].option.vector))
    return [];
  const last = options.at(-1);
  if (!last) {
    const message = `Item ${item.id} has no options. List them below it, a line each, or score it with “on SCALE needs …”.`;
    return [{ ...atName(source), message }];
  }
  const fault = options.length === 1 ? 'only one option' : 'no wrong answer';
  const message = `Item ${item.id} has ${fault}, so it cannot tell students apart. List every option, with - for those that are uncoded.`;
  const fixes: Finding['fixes'] = () => {
    const label = spellLabel(freeName(last.option.label, new Set(options.map(({ option }) => option.label))));
    return [{ title: `Add option ${label}`, edits: [insertAfter(analysis, last.statement.line, `  ${label} -`)] }];
  };
  return [{ ...atName(source), message, fixes }];
}

function checkScale(scale: Declaration): Finding[] {
  const { names = [], slip } = scale.statement;
  if (slip || names.length > 1) return [];
  const message = `Scale ${scale.name.value} needs at least two labels after its name, lowest first, as in “scale correct 0 1”.`;
  return [{ ...atName(scale), message }];
}

export const tooFewOptions: Rule<Analysis> = {
  code: 'too-few-options',
  severity: 'error',
  when: 'A choice item has fewer than two options or no wrong one, or a scale has fewer than two labels.',
  why: 'The number of options gives the chance of a guess, so even uncoded options must be listed.',
  remedy: 'List every option that students see.',
  example: 'attribute add\n\nitem Q1\n *A add',
  check: (analysis) => [
    ...analysis.items.flatMap((source) => checkItem(analysis, source)),
    ...[...analysis.names.scale.values()].flatMap(checkScale),
  ],
};
