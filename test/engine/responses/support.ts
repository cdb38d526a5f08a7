import { expect } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { codeResponses, InputError, parseTest } from '../../../server/engine/index.js';
import { analysedItems, labelsOf } from '../../../server/engine/qmatrix/test.js';
import { ABSENT, BLANK } from '../../../server/engine/responses/coded.js';

export const STEMS = ['Which is a mammal?', 'Half of 3/2 is', 'Water boils at, in °C:', 'Pick the noun'];
export const TEXTS = [
  ['Whale', 'Shark', 'Trout, brown', 'Eel'],
  ['1/2', '3/4', '2/3', '1 1/2'],
  ['0', '37.50', '100', '212'],
  ['run', 'red', 'very', 'a "river"'],
];

/** Four items of four options, whose keys are the first, second, third and fourth. */
export const quiz = ({ ids = ['zoo', 'half', 'boil', 'noun'], labels = 'A B C D', texts = true } = {}) =>
  `attribute a\n${ids
    .map((id, j) => {
      const quoted = (text: string) => (texts ? JSON.stringify(text) : '');
      const options = labels
        .split(' ')
        .map((label, h) => `${h === j ? `*${label} a` : `${label} -`} ${quoted(TEXTS[j][h])}`);
      return `item ${id} ${quoted(STEMS[j])}\n${options.join('\n')}\n`;
    })
    .join('')}`;
export const NUMBERED = quiz({ ids: ['Q1', 'Q2', 'Q3', 'Q4'], texts: false });

/** Each file is its text, or its text and the clauses of its link. */
export function code(source: string, ...files: (string | [string, string])[]) {
  const pairs = files.map((file) => [file].flat());
  const test = parseTest(
    source + pairs.map(([, clauses = ''], at) => `\nresponses "${at + 1}.csv" ${clauses}`).join(''),
  );
  const responses = codeResponses(
    test,
    pairs.map(([text], at) => ({ text, link: test.links[at] })),
  );
  const labels = analysedItems(test).map(labelsOf);
  const answer = (value: number, j: number) => (value === BLANK ? '-' : value === ABSENT ? '_' : labels[j][value]);
  const rows = [...responses.ids].map(
    (id, i) => `${id} ${labels.map((_, j) => answer(responses.codes[i * labels.length + j], j)).join('')}`,
  );
  return { ...responses, rows, account: responses.accounts[0] };
}

/** A student a string: the id, then a label, `-` for a blank or `_` for an item not given. */
export const read = (...args: Parameters<typeof code>) => code(...args).rows;

export function refusal(...args: Parameters<typeof code>): string {
  let outcome;
  try {
    outcome = read(...args);
  } catch (error) {
    outcome = error;
  }
  expect(outcome).toBeInstanceOf(InputError);
  return (outcome as InputError).message;
}

export const workbook = (sheets: Record<string, unknown[][]>) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data })) as never).toBuffer();

export const csv = (rows: unknown[][], separator = ',') =>
  rows
    .map((row) =>
      row
        .map(String)
        .map((cell) => (/["\n]/.test(cell) || cell.includes(separator) ? `"${cell.replaceAll('"', '""')}"` : cell))
        .join(separator),
    )
    .join('\n');
