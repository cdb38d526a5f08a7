// A row a student, under a header that names the questions.
import { groupBy } from '../../lists.js';
import { frameAt } from './header.js';
import { columnNamed, filled, mostly, noNotes, type Job } from '../job.js';
import { columnsOf, type Columns, type Head, type Layout, type Pair, type Question } from './layout.js';
import { questionsOf } from './questions.js';
import type { Reference } from './references.js';
import { Mismatch } from '../refusal.js';
import { rolesOf } from './roles.js';
import { gist, shown } from '../spelling.js';
import { isBlank, type Table } from '../table.js';
import { ITEM_TEXT_HEADER, squashed } from '../vocabulary.js';
import { withoutOptions, worded } from './wording.js';

type References = Columns['references'];

/** Stems outrank a platform's own names for questions, whose numbers may count one such as "Your name". */
function withStems(references: References, stems: References): References {
  const conflict = stems.some(
    (stem, column) => stem && references[column]?.by && !stem.items.includes(references[column].items[0]),
  );
  return references.map((reference, column): Reference | undefined => {
    const stem = stems[column];
    if (!stem) return conflict ? undefined : reference;
    const { aspect } = reference && reference.aspect !== 'unknown' ? reference : stem;
    return { ...reference, items: stem.items, by: 'stem', aspect };
  });
}

/** Each answer with the column beside it that gives its question, if all have one. */
function pairsOf(job: Job, { references, headers, sample, taken }: Columns, questions: readonly Question[]): Pair[] {
  const answers = questions.filter(({ key }) => !key);
  if (answers.some(({ by }) => by !== 'number')) return [];
  const isStems = (column: number): boolean =>
    !taken.has(column) &&
    ITEM_TEXT_HEADER.test(squashed(references[column]?.series ?? '')) &&
    filled(job, sample(column)).some((text) => /\D \D/.test(text));
  const stems = groupBy([...headers.keys()].filter(isStems), (column) => references[column]!.number);
  if (!answers.every(({ number }) => stems.has(number))) return [];
  const keys = groupBy(
    questions.filter(({ key }) => key),
    ({ number }) => number,
  );
  return answers.map(({ column, number }) => ({
    item: stems.get(number)![0],
    answer: column,
    key: keys.get(number)?.[0].column,
  }));
}

/** Whether the stems say which item each answer is to. Students may then have met the questions in any order. */
function goesByStems(job: Job, { headers, sample, line }: Columns, pairs: readonly Pair[]): boolean {
  const wordings = (column: number): string[] => filled(job, sample(column));
  const isStem = (text: string): boolean => job.refer(text)?.by === 'stem' && job.refer(text)?.items.length === 1;
  if (pairs.every(({ item }) => wordings(item).every(isStem))) return pairs.length > 0;

  const varying = pairs.find(({ item }) => new Set(wordings(item).map((text) => gist(text.split('\n')[0]))).size > 1);
  if (!varying) return mostly(pairs, ({ item }) => isStem(wordings(item)[0]));
  throw new Mismatch({
    line,
    column: varying.item + 1,
    message: `${shown(headers[varying.item])} is not the same question for every student, and not every question in it is a stem of the test. Give each item its stem as the file words it.`,
  });
}

export function wideLayout(job: Job, table: Table, head: Head, index: number): Layout | undefined {
  const { stems, ...frame } = frameAt(job, head, index);
  const found = columnsOf(job, frame);
  const columns = { ...found, references: withStems(found.references, stems) };
  const { answers } = job.link;
  const questions = questionsOf(
    job,
    columns,
    answers === undefined ? undefined : columnNamed(frame.headers, answers, 'answers'),
  );
  if (!questions.length) return undefined;
  const rest = { ...columns, taken: new Set([...columns.taken, ...questions.map(({ column }) => column)]) };
  const pairs = pairsOf(job, rest, questions);
  const byStems = goesByStems(job, rest, pairs);
  const beside: string[] = [];
  for (const { item, answer } of pairs) beside[answer] = withoutOptions(filled(job, rest.sample(item))[0]);
  const below = frame.start > index + 1 || isBlank(head[index + 1]?.[0]) ? head[index + 1] : undefined;
  return {
    ...frame,
    kind: 'wide',
    table,
    roles: rolesOf(job, rest),
    questions: byStems ? [] : worded(job, questions, [beside, below ?? [], head[index - 1] ?? []]),
    pairs: byStems ? pairs : [],
    notes: noNotes(),
  };
}
