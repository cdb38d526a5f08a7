import { InputError } from '../../errors.js';
import { cited, isName } from '../../language/spelling.js';
import { LIMITS } from '../../limits.js';
import { testOf, type ChoiceItem, type Test, type Testlet } from '../../qmatrix/test.js';
import { counted, figure, listed } from '../../wording.js';
import type { Draft } from '../draft.js';
import { carriedIn, restore } from './carried.js';
import { DESCRIPTION, type Bank, type ChoiceQuestion, type Question } from './question.js';
import type { Pen, Text } from './text.js';

const SIGNATURES: [string, RegExp][] = [
  ['png', /^.PNG/s],
  ['jpg', /^\xFF\xD8/],
  ['gif', /^GIF8/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['svg', /<svg/],
];

interface Numbered {
  question: ChoiceQuestion;
  id: string;
}

/** Why a question cannot be a choice item. */
function obstacle(question: Question): string | undefined {
  if ('type' in question) return question.type;
  const { choices } = question;
  if (choices.length < 2) return 'fewer than two options';
  if (choices.length > LIMITS.options) return `more than ${LIMITS.options} options`;
  return undefined;
}

/** The choice questions under their own names if all of those are short words, else under their numbers in the bank. */
function sorted({ questions }: Bank): { kept: Numbered[]; skipped: string[] } {
  const pen: Pen = { markdown: false, meet() {}, figure: () => '' };
  const kept: Numbered[] = [];
  const skipped: string[] = [];
  let number = 0;
  for (const question of questions) {
    const reason = obstacle(question);
    if (reason !== DESCRIPTION) number++;
    if (!reason) kept.push({ question: question as ChoiceQuestion, id: `Q${number}` });
    else {
      const name = question.name?.match(/^question$/i) ? '' : question.name;
      skipped.push(
        `${reason === DESCRIPTION ? 'text' : `question ${number}`} ${cited(name || question.stem?.(pen) || '')} (${reason})`,
      );
    }
  }
  const names = kept.map(({ question }) => question.name?.trim().normalize() ?? '');
  const usable =
    names.every((name) => isName(name) && name.length <= 24) &&
    new Set(names.map((name) => name.toLowerCase())).size === names.length;
  return { kept: usable ? kept.map((entry, j) => ({ ...entry, id: names[j] })) : kept, skipped };
}

/** The questions as items in one style, with the ids of those in which each feature was met. */
function written(
  kept: Numbered[],
  style: Test['text'],
  folder: string,
): Pick<Draft, 'test' | 'figures'> & { met: Map<string, Set<string>> } {
  const met = new Map<string, Set<string>>();
  const figures: Draft['figures'] = {};
  const known = new Map<number, string[]>();
  const testlets = new Map<unknown, Testlet>();
  let count = 0;
  function store(bytes: Uint8Array): string | undefined {
    const start = String.fromCharCode(...bytes.subarray(0, 2000));
    const extension = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
    const alike = known.get(bytes.length) ?? [];
    const twin = alike.find((path) => figures[path].every((byte, at) => byte === bytes[at]));
    if (twin || !extension) return twin;
    const path = `${folder}/figure-${++count}.${extension}`;
    figures[path] = bytes;
    known.set(bytes.length, [...alike, path]);
    return path;
  }
  const items = kept.map(({ question: { stem, choices, passage }, id }): ChoiceItem => {
    const meet = (feature: string): void => void met.set(feature, (met.get(feature) ?? new Set<string>()).add(id));
    const pen: Pen = {
      markdown: style === 'markdown',
      meet,
      figure(source, bytes) {
        const path = bytes && store(bytes);
        if (!path) meet('absent');
        const target = path ?? (source.startsWith('data:') ? '' : source.replace(/[<>\n]/g, ''));
        return /[\s()]/.test(target) ? `<${target}>` : target;
      },
    };
    const say = (text: Text | undefined): string | undefined => text?.(pen).replace(/[^\P{Cc}\t\n]/gu, '') || undefined;
    if (passage && !testlets.has(passage))
      testlets.set(passage, { name: `passage${testlets.size + 1}`, text: say(passage.text) });
    const best = Math.max(...choices.map(({ score }) => score));
    if (best <= 0) meet('keyless');
    const text = say(stem);
    const options = choices.map((choice, h) => ({
      label: String.fromCharCode(65 + h),
      key: best > 0 && choice.score === best,
      vector: 0,
      shows: [],
      text: say(choice.text),
      why: say(choice.why),
    }));
    return { kind: 'choice', id, omit: false, testlet: testlets.get(passage)?.name, text, options };
  });
  return { test: testOf({ text: style, items, testlets: [...testlets.values()] }), figures, met };
}

export function assemble(bank: Bank, path: string, figureFolder: string): Draft {
  const { kept, skipped } = sorted(bank);
  if (!kept.length)
    throw new InputError({
      path,
      message: `This bank has no multiple-choice question.${skipped.length ? ` It holds ${listed(skipped)}.` : ''}`,
    });
  if (kept.length > LIMITS.items)
    throw new InputError({
      path,
      message: `This bank has ${figure(kept.length)} questions, and the limit for a test is ${figure(LIMITS.items)}. Export a part of it.`,
    });

  const found = carriedIn(bank.source);
  const carried = found === 'damaged' ? undefined : found;
  // Plain text is matched best to the answers that platforms export, so emphasis alone does not turn markdown on.
  let read = written(kept, carried?.text ?? 'plain', figureFolder);
  if (!carried && ['maths', 'figure', 'markdown'].some((feature) => read.met.has(feature)))
    read = written(kept, 'markdown', figureFolder);
  const { test, figures, met } = read;
  const about = (feature: string, words: (ids: string) => string): string[] =>
    met.has(feature) ? [words(listed([...met.get(feature)!]))] : [];
  const notices = [
    ...(bank.notice ? [bank.notice] : []),
    ...(skipped.length
      ? [`Skipped ${counted(skipped.length, 'entry', 'entries')} of other types: ${listed(skipped)}.`]
      : []),
    ...about('keyless', (ids) => `The bank marks no right answer for ${ids}. Put a star before it.`),
    ...about(
      'absent',
      (ids) => `The figures of ${ids} are not in the bank. Save them beside the test and mend their paths.`,
    ),
    ...about('media', (ids) => `Sound, video or drawings in ${ids} are left out.`),
    ...(test.text === 'plain'
      ? about('emphasis', (ids) => `Bold, italics or underlining in ${ids} became plain text.`)
      : []),
    ...(test.text === 'plain'
      ? about('figure', (ids) => `The figures of ${ids} are left out, since the test is plain text.`)
      : []),
    ...(found === 'damaged' ? ['The coding in the comment of this bank is damaged, and was not read.'] : []),
  ];
  const comments = skipped.map((entry) => `Skipped: ${entry}`);
  if (!carried) {
    const toDo =
      'To do: declare the attributes, then replace the dash of each key, and of each telling distractor, with its attributes.';
    return { test: { ...test, title: bank.title || undefined }, figures, notices, comments: [toDo, ...comments] };
  }
  const restored = restore(
    test,
    kept.map(({ question }) => question.name),
    carried,
  );
  return { test: restored.test, figures, notices: [...notices, ...restored.notices], comments };
}
