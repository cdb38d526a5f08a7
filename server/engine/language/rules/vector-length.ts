import { bitsOf, remapBits } from '../edits/attributes.js';
import { vectorSources, writeVector } from '../edits/vectors.js';
import { itemAt, type Analysis, type Fault } from '../source.js';
import { cited } from '../spelling.js';
import { faultsWith, type Fix, type Rule } from './rule.js';

function fixes(analysis: Analysis, { statement, start }: Fault, onlySafe = false): Fix[] {
  const item = itemAt(analysis, start);
  const source = item && vectorSources(item).find((own) => own.statement === statement);
  if (!source) return [];
  const bits = bitsOf(source);
  if (!bits.includes('1'))
    return [{ title: 'Write - for uncoded', edits: writeVector(analysis, source, '-'), safe: true }];
  const names = analysis.test.attributes.map(({ name }) => name);
  if (onlySafe || bits.length !== names.length - 1) return [];
  // Which attribute the bits leave out cannot be told from them.
  return names.toReversed().map((name) => ({
    title: `Add a 0 for ${cited(name)} to every row of ${bits.length} bits`,
    edits: remapBits(analysis, names.toSpliced(names.indexOf(name), 1), names),
  }));
}

export const vectorLength: Rule<Analysis> = {
  code: 'vector-length',
  severity: 'error',
  when: 'A row of bits does not have one bit for each attribute.',
  why: 'Bits follow the order of the `attribute` lines. With one too few or too many, it is unknown which is which.',
  remedy:
    'Write one bit for each attribute, or use names. After you add or remove an attribute, a quick fix rewrites every row. `--fix` turns a row of zeros into `-`.',
  example: 'attribute add\nattribute simplify\n\nitem Q1\n *A 110\n  B -',
  check: faultsWith('vector-length', fixes),
};
