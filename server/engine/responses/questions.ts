// Which columns hold the answers, and to which questions.
import type { Item } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import { columnNamed, filled, mostly, nameOf, type Job } from './job.js';
import { lookupsOf } from './options.js';
import type { Reference } from './references.js';
import { Mismatch, undecided } from './refusal.js';
import { groupBy, shown, wordsOf } from './spelling.js';
import { aspectOf, RIGHT_OR_WRONG, type Aspect } from './vocabulary.js';

/** A column of answers, or of the file's own keys. It has an item, a printed number, or both. */
export interface Question {
  column: number;
  header: string;
  key: boolean;
  item?: Item;
  by: 'id' | 'stem' | 'number' | 'position' | 'link';
  number?: number;
}

export interface Columns {
  headers: readonly string[];
  references: readonly (Reference | undefined)[];
  /** Some of a column's values. */
  sample: (column: number) => (string | undefined)[];
  /** Columns that hold something else. */
  taken: ReadonlySet<number>;
  /** The header's row. */
  line?: number;
}

interface Candidate extends Reference {
  column: number;
  /** Its number is its place among the columns, not what its header says. */
  counted?: boolean;
}

const RANKS: Record<Aspect, number> = { answer: 4, plain: 3, unknown: 2, score: 1, key: 0, other: 0 };

/** The columns that share the highest score. */
function best<Thing>(things: readonly Thing[], scoreOf: (thing: Thing) => number): Thing[] {
  const scores = things.length > 1 ? things.map(scoreOf) : [0];
  const top = scores.reduce((a, b) => Math.max(a, b));
  return things.filter((_, index) => scores[index] === top);
}

/** Whether columns hold options, and not scores or something else. Empty ones might. */
function holdAnswers(job: Job, { sample }: Columns, run: readonly Candidate[], item?: Item): boolean {
  const values = filled(
    job,
    run.flatMap(({ column }) => sample(column).slice(0, 30)),
  );
  if (!values.length) return run[0].aspect === 'answer' || run[0].aspect === 'plain';
  if (item?.kind === 'scored')
    return mostly(values, (value) => lookupsOf(item).labels(value).length || lookupsOf(item).numbers(value).length);
  const scores = values.every((value) => RIGHT_OR_WRONG.test(value.toLowerCase()));
  return mostly(values, job.isAnswer) && !(scores && job.test.items.some(({ kind }) => kind === 'choice'));
}

function byName(job: Job, columns: Columns, candidates: readonly Candidate[]): Question[] {
  const { headers, line } = columns;
  const named = candidates.filter(({ by }) => by);
  // Items that share a stem take its columns in order, when there are as many.
  const claims = [...groupBy(named, ({ items, aspect, by }) => `${by} ${aspect} ${items[0].id}`).values()].flatMap(
    (run) =>
      run.flatMap((candidate, index) => {
        const { items } = candidate;
        if (items.length > 1 && run.length !== items.length) return [];
        return [{ ...candidate, item: items[items.length > 1 ? index : 0] }];
      }),
  );
  return [...groupBy(claims, ({ item }) => item)].flatMap(([item, rivals]) => {
    const usable = rivals.filter(
      (rival) =>
        RANKS[rival.aspect] > RANKS.unknown ||
        ((rival.aspect === 'unknown' || (rival.aspect === 'score' && item.kind === 'scored')) &&
          holdAnswers(job, columns, [rival], item)),
    );
    const given = job.link.column?.some(([id]) => id === item.id);
    const chosen = given
      ? []
      : best(usable, (rival) => 10 * +holdAnswers(job, columns, [rival], item) + RANKS[rival.aspect]);
    if (chosen.length > 1)
      throw undecided(
        { line, column: chosen[1].column + 1, message: `Item ${item.id} has ${chosen.length} columns.` },
        chosen.map(({ column }) => ({
          description: `Read column ${column + 1}, ${shown(headers[column])}`,
          clauses: { column: [[item.id, nameOf(headers, column)]] },
        })),
      );
    return [...chosen, ...rivals.filter(({ aspect }) => aspect === 'key')].map(
      ({ column, by, aspect, number, series }): Question => ({
        column,
        header: headers[column],
        key: aspect === 'key',
        item,
        by: by!,
        // Q3 may also be the third question of a shuffled form. F3 is only an id.
        number:
          by === 'id' && series !== undefined && wordsOf(series).every((word) => aspectOf([word]) !== 'unknown')
            ? number
            : undefined,
      }),
    );
  });
}

const numberedQuestion = ({ headers }: Columns, { column, number, aspect, counted }: Candidate): Question => ({
  column,
  header: headers[column],
  key: aspect === 'key',
  by: counted ? 'position' : 'number',
  number,
});

/** The numbered run of columns that holds the answers, such as `Stu1`, `Stu2`… */
function numberedRun(job: Job, columns: Columns, runs: readonly Candidate[][]): Candidate[] {
  const { items } = job.test;
  const fits = (run: Candidate[]): boolean => holdAnswers(job, columns, run);
  const usable = runs.filter(
    (run) =>
      run.some(({ number }) => number! <= items.length || items.some(({ id }) => numberInId(id) === number)) &&
      run.length >= Math.min(2, items.length) &&
      (RANKS[run[0].aspect] > RANKS.unknown ||
        ((run[0].aspect === 'unknown' || (run[0].aspect === 'score' && items.every(({ kind }) => kind === 'scored'))) &&
          fits(run))),
  );
  const chosen = best(usable, (run) => 100 * +fits(run) + 10 * +(run.length >= items.length) + RANKS[run[0].aspect]);
  if (chosen.length > 1)
    throw undecided(
      { line: columns.line, message: 'Several runs of columns could hold the answers.' },
      chosen.map(([{ column }]) => ({
        description: `Read ${shown(columns.headers[column])} and its like`,
        clauses: { answers: nameOf(columns.headers, column) },
      })),
    );
  return chosen[0] ?? [];
}

export function numberInId(id: string): number | undefined {
  const numbers = wordsOf(id).filter((word) => /^\d/.test(word));
  return numbers.length === 1 ? +numbers[0] : undefined;
}

/** From the column that `answers` names: its numbered run, else the columns that follow it. */
function runFrom(job: Job, columns: Columns, runs: readonly Candidate[][], first: number): Candidate[] {
  const run = runs.find((members) => members.length > 1 && members.some(({ column }) => column === first));
  const start = run?.find(({ column }) => column === first)?.number;
  if (run && start === 1) return run.map((member) => ({ ...member, aspect: 'answer' }));
  return (run?.map(({ column }) => column) ?? [...columns.headers.keys()])
    .filter((column) => column >= first && !columns.taken.has(column))
    .slice(0, printedLength(job))
    .map((column, index) => ({ column, number: index + 1, aspect: 'answer', items: [], counted: true }));
}

/** How many questions the students saw, at most. */
export function printedLength({ test, link }: Job): number {
  const forms = test.forms.filter(({ name }) => link.forms !== undefined || name === link.form);
  return forms.length ? Math.max(...forms.map(({ items }) => items.length)) : test.items.length;
}

function refuseRepeats({ headers, line }: Columns, run: readonly Candidate[]): void {
  for (const [number, same] of groupBy(run, (member) => member.number))
    if (same.length > 1)
      throw undecided(
        { line, column: same[1].column + 1, message: `Question ${number} has ${same.length} columns.` },
        same.map(({ column }) => ({
          description: `Read column ${column + 1}, ${shown(headers[column])}`,
          clauses: {
            ignore: same.filter((other) => other.column !== column).map((other) => nameOf(headers, other.column)),
          },
        })),
      );
}

function linkedQuestions({ test, link }: Job, headers: readonly string[]): Question[] {
  return (link.column ?? []).map(([id, name]) => {
    const item = test.items.find((candidate) => candidate.id === id);
    if (!item)
      throw new Mismatch({
        message: `\`column\` names the item ${id}, and the test has ${listed(test.items.map((other) => other.id))}.`,
      });
    const column = columnNamed(headers, name, 'column');
    return { column, header: headers[column], key: false, item, by: 'link' };
  });
}

/** `first` is the column where the answers start, if the link says so. */
export function questionsOf(job: Job, columns: Columns, first?: number): Question[] {
  const { test, link } = job;
  const linked = linkedQuestions(job, columns.headers);
  const taken = new Set([...columns.taken, ...linked.map(({ column }) => column)]);
  const candidates = columns.references.flatMap((reference, column): Candidate[] =>
    reference && !taken.has(column) ? [{ ...reference, column }] : [],
  );
  const numbered = candidates.filter(({ number }) => number !== undefined);
  const runs = [...groupBy(numbered, ({ series }) => series).values()];
  const byNumbers = first !== undefined || link.match === 'numbers';
  const named = byNumbers ? [] : byName(job, columns, candidates);
  const answers = named.filter(({ key }) => !key);
  const namedColumns = new Set(answers.map(({ column }) => column));
  const namedFit = (): boolean =>
    holdAnswers(
      job,
      columns,
      candidates.filter(({ column }) => namedColumns.has(column)),
    );
  const complete = answers.length + linked.length >= test.items.length && (!answers.length || namedFit());

  let run =
    first === undefined
      ? complete && !byNumbers
        ? []
        : numberedRun(job, columns, runs)
      : runFrom(job, columns, runs, first);
  const inRun = answers.filter(({ column }) => run.some((member) => member.column === column));
  let kept = named;
  if (inRun.length) {
    // Where stems confirm the numbering, it also places the questions whose stems were reworded.
    const confirms = ({ by, item, column }: Question): boolean =>
      by === 'stem' && test.items[columns.references[column]!.number! - 1] === item;
    run = inRun.every(confirms)
      ? run.filter(({ column, number }) => !namedColumns.has(column) && number! <= test.items.length)
      : [];
  } else if (run.length && answers.length) {
    if (holdAnswers(job, columns, run) && (run.length > answers.length || !namedFit()))
      kept = named.filter(({ key }) => key);
    else run = [];
  }
  refuseRepeats(columns, run);

  const used = new Set([...kept, ...run].map(({ column }) => column));
  const keys = numbered.filter(({ aspect, column }) => aspect === 'key' && !used.has(column));
  const questions = [...linked, ...kept, ...[...run, ...keys].map((member) => numberedQuestion(columns, member))];
  return questions.some(({ key }) => !key) ? questions.sort((a, b) => a.column - b.column) : [];
}
