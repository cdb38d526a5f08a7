// Which columns hold the answers, and to which questions.
import { groupBy } from '../../lists.js';
import type { Item } from '../../qmatrix/test.js';
import { listed } from '../../wording.js';
import { Evidence, type Candidate, type Run } from './evidence.js';
import { columnNamed, nameOf, printedLength, type Job } from '../job.js';
import type { Columns, Question } from './layout.js';
import { Mismatch, undecided, type Way } from '../refusal.js';
import { fold, numberInId, shown, wordsOf } from '../spelling.js';
import { aspectOf } from '../vocabulary.js';

interface Claim extends Candidate {
  item: Item;
}

function linkedQuestions({ test, link }: Job, headers: readonly string[]): Question[] {
  return (link.column ?? []).map(([id, name]) => {
    const item = test.items.find((candidate) => candidate.id === id);
    const ids = test.items.map((other) => other.id);
    if (!item) throw new Mismatch({ message: `\`column\` names the item ${id}, and the test has ${listed(ids)}.` });
    const column = columnNamed(headers, name, 'column');
    return { column, header: headers[column], key: false, item, by: 'link' };
  });
}

/** Items that share a stem take its columns in order, when there are as many and no form reorders them. */
function claimsOf({ test }: Job, candidates: Run): Claim[] {
  const named = candidates.filter(({ by }) => by);
  return [...groupBy(named, ({ items, aspect, by }) => `${by} ${aspect} ${items[0].id}`).values()].flatMap((same) => {
    const [{ items }] = same;
    if (items.length > 1 && (same.length !== items.length || test.forms.length)) return [];
    return same.map((candidate, index) => ({ ...candidate, item: items[index] ?? items[0] }));
  });
}

const runWay = ({ headers }: Columns, column: number): Way => ({
  description: `Read ${shown(headers[column])} and its like`,
  clauses: { answers: nameOf(headers, column) },
});

/** One item's column of answers, if it has any. */
function bestClaim(evidence: Evidence, columns: Columns, rivals: readonly Claim[]): Claim | undefined {
  const { headers, line } = columns;
  const [{ item }] = rivals;
  const usable = rivals.filter((rival) => evidence.mayAnswer([rival], item));
  const likeliest = evidence.likeliest(
    usable.map((rival) => [rival]),
    item,
  );
  const [best] = likeliest.flat() as Claim[];
  const twins = usable.filter(({ column }) => fold(headers[column]) === fold(headers[best.column]));
  if (twins.length < 2 && (likeliest.length < 2 || evidence.haveSameCells(likeliest))) return best;
  const tied = twins.length > 1 ? twins : likeliest.flat();
  throw undecided(
    { line, column: tied[1].column + 1, message: `Item ${item.id} has ${tied.length} columns.` },
    tied.map(({ column, number }) =>
      twins.length < 2 && number === 1
        ? runWay(columns, column)
        : {
            description: `Read column ${column + 1}, ${shown(headers[column])}`,
            clauses: { column: [[item.id, nameOf(headers, column)]] },
          },
    ),
  );
}

/** G1, G2… are more likely the ids of another test's items than this one's questions. */
function refuseForeign(
  items: readonly Item[],
  { headers, line }: Columns,
  [{ aspect, series = '', column }]: Run,
): void {
  const ownPrefix = items.every(
    ({ id }) => numberInId(id) !== undefined && aspectOf(wordsOf(id.replace(/\d+/, ' '))) === 'unknown',
  );
  if (aspect !== 'unknown' || /\s/.test(headers[column]) || !(ownPrefix || /^[a-z]{1,2}$/.test(series))) return;
  throw undecided(
    {
      line,
      column: column + 1,
      message: `No column matches an item: ${shown(headers[column])} and its like may be another test's, since this one has ${listed(items.map(({ id }) => id))}.`,
    },
    [{ description: "They number this test's questions", clauses: { match: 'numbers' } }],
  );
}

function bestRun({ test, link, numbers }: Job, evidence: Evidence, columns: Columns, runs: readonly Run[]): Run {
  const { items } = test;
  const likeliest = evidence.likeliest(
    runs.filter(
      (run) =>
        run.length >= Math.min(2, items.length) &&
        run.some(({ number }) => numbers.has(number)) &&
        evidence.mayAnswer(run),
    ),
  );
  if (likeliest.length === 1 && runs.length === 1 && !link.match) refuseForeign(items, columns, likeliest[0]);
  if (likeliest.length < 2 || evidence.haveSameCells(likeliest)) return likeliest[0] ?? [];
  throw undecided(
    { line: columns.line, message: 'Several runs of columns could hold the answers.' },
    likeliest.map((run) => runWay(columns, run.reduce((a, b) => (b.number! < a.number! ? b : a)).column)),
  );
}

function refuseRepeats({ headers, line }: Columns, run: Run): void {
  for (const [number, same] of groupBy(run, (member) => member.number))
    if (same.length > 1)
      throw undecided(
        { line, column: same[1].column + 1, message: `Question ${number} has ${same.length} columns.` },
        same.map((kept) => ({
          description: `Read column ${kept.column + 1}, ${shown(headers[kept.column])}`,
          clauses: { ignore: same.filter((other) => other !== kept).map(({ column }) => nameOf(headers, column)) },
        })),
      );
}

/** The answers, by name or by number. The two mix only where stems confirm the numbering. */
function answersOf(
  job: Job,
  evidence: Evidence,
  columns: Columns,
  claims: readonly Claim[],
  runs: readonly Run[],
): { named: Claim[]; run: Run } {
  const { test, link } = job;
  if (link.match === 'numbers') return { named: [], run: bestRun(job, evidence, columns, runs) };
  const linked = new Set(link.column?.map(([id]) => id));
  const named = [...groupBy(claims, ({ item }) => item)].flatMap(([{ id }, rivals]) =>
    linked.has(id) ? [] : (bestClaim(evidence, columns, rivals) ?? []),
  );
  const sound = !named.length || (evidence.fits(named) && !evidence.isConstant(named));
  if (sound && named.length + linked.size >= test.items.length) return { named, run: [] };

  const namedBy = new Map(named.map((claim) => [claim.column, claim]));
  const confirms = ({ column, number }: Candidate): boolean =>
    !namedBy.has(column) ||
    (namedBy.get(column)!.by === 'stem' && namedBy.get(column)!.item === test.items[number! - 1]);
  const rivals = named.length
    ? runs.filter(
        (run) =>
          run.every(confirms) &&
          evidence.fits(run) &&
          (2 * run.length > named.length || run.some(({ column }) => namedBy.has(column))),
      )
    : runs;
  const run = bestRun(job, evidence, columns, rivals);
  if (run.some(({ column }) => namedBy.has(column)))
    return { named, run: run.filter(({ column, number }) => !namedBy.has(column) && number! <= test.items.length) };
  return run.length > (sound ? named.length : 0) ? { named: [], run } : { named, run: [] };
}

/** Q3 may also be the third question of a shuffled form, but F3 is only an id. */
const printedNumberOf = ({ by, series, number }: Claim): number | undefined =>
  by === 'id' && wordsOf(series ?? '').every((word) => aspectOf([word]) !== 'unknown') ? number : undefined;

/** `first` is the column where the answers start, if the link says so. */
export function questionsOf(job: Job, columns: Columns, first?: number): Question[] {
  const { headers, references } = columns;
  const linked = linkedQuestions(job, headers);
  const taken = new Set([...columns.taken, ...linked.map(({ column }) => column)]);
  const candidates = references.flatMap((reference, column) =>
    reference && !taken.has(column) ? [{ ...reference, column }] : [],
  );
  const numbered = candidates.filter(({ number }) => number !== undefined);
  const runs = [...groupBy(numbered, ({ series }) => series).values()];
  const claims = claimsOf(job, candidates);
  const evidence = new Evidence(job, columns);
  const byName =
    (key: boolean) =>
    (claim: Claim): Question => ({
      column: claim.column,
      header: headers[claim.column],
      key,
      item: claim.item,
      by: claim.by!,
      number: printedNumberOf(claim),
    });
  const byNumber =
    (key: boolean) =>
    ({ column, number }: Candidate): Question => ({ column, header: headers[column], key, by: 'number', number });

  function answers(): Question[] {
    if (first === undefined) {
      const { named, run } = answersOf(job, evidence, columns, claims, runs);
      refuseRepeats(columns, run);
      return [...named.map(byName(false)), ...run.map(byNumber(false))];
    }
    const run = runs.find((members) => members.length > 1 && members.some(({ column }) => column === first));
    if (run && references[first]?.number === 1) {
      refuseRepeats(columns, run);
      const named = claims.filter(({ column }) => run.some((member) => member.column === column));
      return named.length === run.length && job.link.match !== 'numbers'
        ? named.map(byName(false))
        : run.map(byNumber(false));
    }
    // A column that the link gives to an item keeps its place among the others.
    return [...headers.keys()]
      .filter(
        (column) =>
          column >= first && !columns.taken.has(column) && (!run || references[column]?.series === run[0].series),
      )
      .slice(0, printedLength(job))
      .map((column, index): Question => ({
        column,
        header: headers[column],
        key: false,
        by: 'position',
        number: index + 1,
      }))
      .filter(({ column }) => !taken.has(column));
  }
  const found = [...linked, ...answers()];
  if (!found.length) return [];

  const used = new Set(found.map(({ column }) => column));
  const unused = ({ column }: Candidate): boolean => !used.has(column);
  // A run that gives every student the same letters is the key, whatever it is called.
  const isKey = (run: Run): boolean =>
    run[0].aspect === 'key' ||
    (first === undefined &&
      run.length === found.length &&
      run.length > 2 &&
      run[0].aspect !== 'other' &&
      evidence.isConstant(run) &&
      run.every(({ column }) => /^[A-Z]$/i.test(columns.sample(column)[0] ?? '')) &&
      evidence.fits(run));
  const namedKeys =
    job.link.match === 'numbers' ? [] : claims.filter((claim) => claim.aspect === 'key' && unused(claim));
  for (const { column } of namedKeys) used.add(column);
  const numberedKeys = runs.filter(isKey).flatMap((run) => run.filter(unused));
  return [...found, ...namedKeys.map(byName(true)), ...numberedKeys.map(byNumber(true))].sort(
    (a, b) => a.column - b.column,
  );
}
