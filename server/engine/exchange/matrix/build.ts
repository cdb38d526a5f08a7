import { InputError, UsageError } from '../../errors.js';
import { cited } from '../../language/spelling.js';
import { namesIn, testOf, type ChoiceItem, type Item, type Scale } from '../../qmatrix/test.js';
import { LETTERS } from '../../responses/coding/options.js';
import { listed } from '../../wording.js';
import type { Draft } from '../draft.js';
import { categoriesOf, type Observed } from './categories.js';
import { evidentKeys, KeysNeeded, namedKeys, type KeyQuestion } from './keys.js';
import type { MatrixItem, QMatrix } from './read.js';

export interface MatrixSettings {
  /** `F1=B`, every item's key in order, or `first`. */
  key?: string[];
  /** How many options an item has at least. */
  options?: number;
  /** Values in the responses that stand for no answer. */
  missing?: string[];
}

const alike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function choiceItem({ rows, text }: MatrixItem, id: string, labels: string[], named: string[]): ChoiceItem {
  const stray = named.find((key) => rows[0].label && !rows.some(({ label, vector }) => vector && alike(label, key)));
  if (stray !== undefined) {
    const coded = rows.filter(({ vector }) => vector).map(({ label }) => label);
    throw new UsageError(
      `The key of ${id} cannot be ${cited(stray)}. Its coded options are ${listed(coded) || 'none'}.`,
    );
  }
  const keys = named.length || !rows[0].label ? named : evidentKeys(rows).map(({ label }) => label);
  const options = labels.map((label) => {
    const key = keys.some((name) => alike(name, label));
    // A row for the whole item is its key's.
    const row = rows.find((candidate) => (candidate.label ? alike(candidate.label, label) : key));
    return { label, key, vector: row?.vector ?? 0, shows: [], text: row?.text };
  });
  return { kind: 'choice', id, omit: false, text, options };
}

/** R numbers the options that a scanner letters, and letters are never taken for numeric labels unasked. */
function letterCodes(labels: readonly string[][], { values }: Observed): string[] | undefined {
  const numbered = labels.every((own) => own.every((label, at) => +label === at + 1));
  return numbered && values.flat().some((value) => /^[A-Z]$/i.test(value))
    ? LETTERS.slice(0, Math.max(...labels.map(({ length }) => length)))
    : undefined;
}

/** The test that a Q-matrix describes. `ids` are the items' names in the responses, if there are any. */
export function buildTest(
  matrix: QMatrix,
  ids: string[],
  path: string,
  settings: MatrixSettings,
  observed?: Observed,
): Draft {
  const keys = namedKeys(matrix.items, ids, settings.key ?? []);
  const byOption = matrix.level === 'option';
  const numeric = (observed?.values.flat() ?? []).every(
    (value) => !/\p{L}/u.test(value) || settings.missing?.includes(value),
  );
  const scored = !byOption && numeric && keys.every(({ length }) => !length);
  const { labels, missing, notices } = categoriesOf({
    ...settings,
    ids,
    known: matrix.items.map(({ rows }, j) => (byOption ? rows.map(({ label }) => label) : keys[j])),
    whole:
      byOption &&
      !settings.options &&
      matrix.items.every(({ rows }) => rows.length > 1) &&
      matrix.items.some(({ rows }) => rows.some(({ vector }) => !vector)),
    scored,
    observed,
  });

  const attributes = matrix.attributes.map((name) => ({ name, requires: 0 }));
  const scales = new Map<string, Scale>();
  const items = matrix.items.map((item, j): Item => {
    if (!scored) return choiceItem(item, ids[j], labels[j], keys[j]);
    const span = labels[j].join();
    const name = span === '0,1' ? 'correct' : `scale${scales.size + 1}`;
    const scale = scales.get(span) ?? { name, labels: labels[j] };
    scales.set(span, scale);
    return { kind: 'scored', id: ids[j], omit: false, text: item.text, scale, needs: item.rows[0].vector };
  });

  const uncoded = ids.filter((_, j) => matrix.items[j].rows.every(({ vector }) => !vector));
  const questions = items.flatMap((item): KeyQuestion[] => {
    if (item.kind === 'scored' || item.options.some(({ key }) => key) || uncoded.includes(item.id)) return [];
    const options = item.options.filter(({ vector }) => vector || !byOption);
    return [
      {
        item: item.id,
        options: options.map(({ label, vector }) => ({ label, attributes: namesIn(vector, attributes) })),
      },
    ];
  });
  const empty = questions.find(({ options }) => !options.length);
  if (empty)
    throw new InputError({
      path,
      message: `Nobody answered ${empty.item}, so its options are unknown. Name its key: --key ${empty.item}=A.`,
    });
  if (questions.length) throw new KeysNeeded(questions, path);

  if (uncoded.length)
    notices.push(`The Q-matrix gives no attribute for ${listed(uncoded)}. Code or omit what is so marked by a dash.`);
  if (scored && !observed && !settings.options)
    notices.push('The items are taken to be scored 0 or 1. With --responses their scales come from the data.');
  if ([...scales.keys()].some((span) => span !== '0,1'))
    notices.push(
      'The numbers in the responses are taken for ordered scores. If they are the options chosen, give the keys with --key.',
    );
  const links = observed
    ? [{ path: observed.path, missing: missing.length ? missing : undefined, codes: letterCodes(labels, observed) }]
    : [];
  return {
    test: testOf({ attributes, items, scales: [...scales.values()], links }),
    figures: {},
    notices: [...matrix.notices, ...notices],
    comments: [],
  };
}
