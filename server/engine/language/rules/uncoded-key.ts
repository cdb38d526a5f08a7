import { setOmitted } from '../edits/statements.js';
import { setVector, vectorSources } from '../edits/vectors.js';
import { named } from '../phrases.js';
import type { Analysis, ItemSource } from '../source.js';
import { atCoding, type Finding, type Fix, type Rule } from './rule.js';

function fixes(analysis: Analysis, source: ItemSource): Fix[] {
  const { attributes } = analysis.test;
  const all = source.options.reduce((union, { option }) => union | option.vector, 0);
  const codings = (all ? [all] : attributes.map((_, k) => 1 << k)).map((vector) => ({
    title: `A right answer needs ${named(vector, attributes)}`,
    edits: setVector(analysis, source, undefined, vector),
  }));
  return [...codings, { title: `Omit ${source.item.id} for now`, edits: setOmitted(source, true) }];
}

function check(analysis: Analysis, source: ItemSource): Finding[] {
  const keys = vectorSources(source).filter(({ statement }) => statement.star ?? statement.scored);
  if (source.item.omit || !keys.length || keys.some((key) => key.written || !key.readable || key.statement.slip))
    return [];
  const subject = source.item.kind === 'scored' ? `Item ${source.item.id}` : `The key of ${source.item.id}`;
  const first = analysis.attributes.length ? '' : ' Declare them first, as in “attribute add”.';
  const message = `${subject} has no attribute, so a right answer would tell nothing about a student. Name the attributes that it needs.${first}`;
  return [{ ...atCoding(keys[0]), message, fixes: (onlySafe) => (onlySafe ? [] : fixes(analysis, source)) }];
}

export const uncodedKey: Rule<Analysis> = {
  code: 'uncoded-key',
  severity: 'error',
  when: 'A key, or a scored item, has no attribute.',
  why: 'Everybody would be expected to get the item right. After a question bank is imported, these errors list what is left to code.',
  remedy: 'Name the attributes that a right answer needs, or write `omit` after the ID of the item.',
  example: 'item Q1 "1/4 + 1/4 = ?"\n *A - "1/2"\n  B - "2/8"',
  check: (analysis) => analysis.items.flatMap((source) => check(analysis, source)),
};
