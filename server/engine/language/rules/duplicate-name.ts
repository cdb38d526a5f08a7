import { removeLine, removeToken, replace } from '../edits/text.js';
import { itemAt, type Analysis, type Fault } from '../source.js';
import { cited, spellName } from '../spelling.js';
import type { Statement } from '../syntax.js';
import { faultsWith, type Fix, type Rule } from './rule.js';

/** The next name in the series: Q7 after Q6, E after D. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  const [, stem, digits] = /^(.*?)(\d{0,9})$/su.exec(name) ?? [];
  for (let step = 1; ; step++) {
    const letter = String.fromCharCode(name.charCodeAt(0) + step);
    const numbered = stem + String(Number(digits || 1) + step).padStart(digits.length, '0');
    const next = /^[a-z]{2}$/i.test(name + letter) ? letter : numbered;
    if (!taken.has(next)) return next;
  }
}

const wording = ({ line }: Statement): string => JSON.stringify(line.tokens.map(({ value }) => value));

function fixes(analysis: Analysis, { token, statement }: Fault, onlySafe = false): Fix[] {
  if (!token || !statement) return [];
  const { kind, line, name } = statement;
  if (kind === 'responses' || (kind === 'form' && token.role === 'item')) return [];
  if (token.role === 'label' && token !== name)
    return [{ title: `Remove this ${cited(token.value)}`, edits: [removeToken(line, token)] }];
  if (kind === 'item' || kind === 'option') {
    if (onlySafe) return [];
    const item = kind === 'option' ? itemAt(analysis, token.start) : undefined;
    const free = freeName(token.value, new Set((item?.options ?? analysis.items).map((source) => source.name.value)));
    return [{ title: `Call it ${cited(free)}`, edits: [replace(token, spellName(free))] }];
  }
  const first =
    kind in analysis.names
      ? analysis.names[kind as keyof Analysis['names']].get(token.value)?.statement
      : analysis.statements.find((other) => other.kind === kind);
  const safe = !!first && wording(first) === wording(statement);
  return [{ title: 'Remove this line', edits: [removeLine(analysis, line)], safe }];
}

export const duplicateName: Rule<Analysis> = {
  code: 'duplicate-name',
  severity: 'error',
  when: 'A name, an option label, a setting or a clause is given twice, or a form lists an item twice.',
  why: 'Responses are matched by these names, so two of one name could not be told apart.',
  remedy: 'Rename or remove one. `--fix` removes a declaration or setting that repeats an earlier one word for word.',
  example: 'attribute add\n\nitem Q1\n *A add\n  A -',
  check: faultsWith('duplicate-name', fixes),
};
