// The steps from a file's tables to its coded responses.
import { InputError } from '../errors.js';
import type { Link } from '../qmatrix/link.js';
import { analysedItems, type Item, type Test } from '../qmatrix/test.js';
import { listed } from '../wording.js';
import { accountOf } from './coding/accounting.js';
import { countedEntries } from './rows/attempts.js';
import type { Responses } from './coded.js';
import { collect } from './rows/collect-long.js';
import { refuseSize } from './rows/collect.js';
import { textTable } from './delimited.js';
import { layoutOf, Unrelated } from './layout/find-layout.js';
import { likelyHeader } from './layout/header.js';
import { encode } from './coding/encode.js';
import { interpret } from './coding/interpret.js';
import { filled, jobOf, mostly, type Job } from './job.js';
import { headOf, type Layout } from './layout/layout.js';
import { IdList } from './rows/id-list.js';
import { pool, type Part } from './pool.js';
import { namesOption } from './coding/options.js';
import { inFile, Mismatch, undecided } from './refusal.js';
import { fold, shown } from './spelling.js';
import { rowsOf, tableOf, type Cell, type Table } from './table.js';
import { KEY_LIKE_ID } from './vocabulary.js';
import { sittingsOf } from './coding/versions.js';

type Found = (headers: string[], layout?: Layout) => void;

function readLayout(job: Job, layout: Layout): Part {
  const collected = collect(job, layout);
  const { roster, slots, strangers } = collected;
  const entries = countedEntries(job, layout, roster);
  if (!entries.length)
    throw new Unrelated({
      message: roster.screen.unfinished.size
        ? 'No attempt in this file is finished.'
        : 'This file has a header, but no students.',
    });
  if (!slots.length)
    throw new Unrelated({
      message: `None of the questions ${listed(strangers.map(shown))} matches an item by id, stem or number.`,
    });
  refuseSize(entries.length, analysedItems(job.test).length);
  const source = { job, layout, collected };
  const interpretation = interpret(source, sittingsOf(job, layout, collected, entries));
  const coded = encode(source, interpretation, entries);
  const kept = (list: string[]): string[] =>
    entries.length === list.length ? list : Array.from(entries, (entry) => list[entry]);
  const ids =
    entries.length === roster.size ? roster.ids : IdList.of(Array.from(entries, (entry) => roster.ids.at(entry)));
  const { roles, headers } = layout;
  const isRight = (item: Item, at: number): boolean => item.kind === 'choice' && item.options[coded.codes[at]]?.key;
  if (roles.ids.length && !roster.keys.size && KEY_LIKE_ID.test(ids.at(0)) && analysedItems(job.test).every(isRight))
    layout.notes.notices.push(
      `Row ${roster.lineOf(entries[0])} has every answer right and ${ids.at(0) ? `the id ${ids.at(0)}` : 'no id'}, and counts as a student. If it is the key, write KEY as its id.`,
    );
  return {
    link: job.link,
    account: accountOf(source, interpretation, coded, entries.length),
    codes: coded.codes,
    items: new Set(interpretation.answers.map(({ item }) => item)),
    ids,
    names: roster.names.length && roles.name !== roles.ids[0] ? kept(roster.names) : undefined,
    groups: roster.groups.length ? kept(roster.groups) : undefined,
    counting: roles.guessed && !headers[roles.ids[0][0]] && [...ids].every((id, student) => +id === student + 1),
  };
}

function readTable(job: Job, table: Table, found: Found): Part {
  const head = headOf(table);
  found(likelyHeader(head));
  const layout = layoutOf(job, table, head);
  found(layout.headers, layout);
  try {
    return readLayout(job, layout);
  } catch (error) {
    if (!layout.locate || !(error instanceof Mismatch) || error instanceof Unrelated) throw error;
    throw new Mismatch(error.problems.map(layout.locate), error.ways);
  }
}

/** Whether a sheet that was refused holds answers all the same, and not scores or something else. */
function holdsAnswers(job: Job, { table, start, questions, pairs }: Layout): boolean {
  const columns = [...questions.map(({ column }) => column), ...pairs.map(({ answer }) => answer)];
  const values = filled(
    job,
    rowsOf(table, start + 30)
      .slice(start)
      .flatMap((row) => columns.map((column) => row[column])),
  );
  return mostly(values, job.isAnswer) && values.some((value) => !/^[01]$/.test(value));
}

function readWorkbook(job: Job, sheets: readonly Table[], found: Found): Part {
  const outcomes = sheets.map((table) => {
    let [headers, layout]: Parameters<Found> = [[]];
    try {
      const part = readTable(job, table, (...own) => ([headers, layout] = own));
      return { table, headers, part, fits: true };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const related = error instanceof Mismatch && !(error instanceof Unrelated);
      return {
        table,
        headers,
        error,
        related,
        laidOut: layout !== undefined,
        fits: related && layout !== undefined && holdsAnswers(job, layout),
      };
    }
  });
  const fitting = outcomes.filter(({ fits }) => fits);
  const names = (some: typeof outcomes): string => listed(some.map(({ table }) => shown(table.sheet!)));
  if (fitting.length > 1)
    throw undecided(
      { message: `The sheets ${names(fitting)} all fit the test. To read several, link the workbook once for each.` },
      fitting.map(({ table: { sheet } }) => ({ description: `Read ${shown(sheet!)}`, clauses: { sheet } })),
    );
  const chosen =
    fitting[0] ??
    outcomes.find(({ related }) => related) ??
    outcomes.find(({ error }) => error instanceof Mismatch) ??
    outcomes[0];
  found(chosen.headers);
  if (!chosen.part) {
    for (const problem of chosen.error.problems)
      problem.message = `Sheet ${shown(chosen.table.sheet!)}: ${problem.message}`;
    throw chosen.error;
  }
  const unclear = outcomes.filter(({ related, laidOut }) => related && !laidOut);
  if (unclear.length)
    chosen.part.account.notices.push(
      `${names(unclear)} may hold responses too, but only ${shown(chosen.table.sheet!)} could be read. Link another sheet with \`sheet\` to see why.`,
    );
  chosen.part.account.decisions.unshift(
    `Of the sheets ${names(outcomes)}, only ${shown(chosen.table.sheet!)} fits the test.`,
  );
  return chosen.part;
}

function checkLink(test: Test, { missing = [], codes = [] }: Link): void {
  for (const code of missing) {
    const item = codes.length ? undefined : analysedItems(test).find((candidate) => namesOption(candidate, code));
    if (item || codes.includes(code))
      throw new Mismatch({
        message: `The missing code ${shown(code)} is also ${item ? `an option of item ${item.id}` : 'one of the codes'}, so answers would be lost. Remove it from \`missing\`, or give blanks another code in the file.`,
      });
  }
  if (new Set(codes.map(fold)).size < codes.length)
    throw new Mismatch({ message: '`codes` gives one code to two options.' });
}

/** Codes one file: a table, or a workbook's sheets. `found` hears of the columns even if the file is then refused. */
export function readFile(test: Test, link: Link, tables: readonly Table[], found: Found = () => {}): Part {
  checkLink(test, link);
  const job = jobOf(test, link);
  if (link.sheet === undefined)
    return tables.length > 1 ? readWorkbook(job, tables, found) : readTable(job, tables[0], found);
  const table =
    tables.find(({ sheet }) => sheet === link.sheet) ??
    tables.find(({ sheet }) => fold(sheet ?? '') === fold(link.sheet!));
  if (table) return readTable(job, table, found);
  if (tables[0].sheet === undefined) throw new Mismatch({ message: '`sheet` is for workbooks, and this is none.' });
  throw undecided(
    { message: `This workbook has no sheet ${shown(link.sheet)}.` },
    tables.map(({ sheet }) => ({ description: `Read ${shown(sheet!)}`, clauses: { sheet } })),
  );
}

/** Responses in memory: rows of cells, header included, or the text of a CSV, TSV or fixed-width file. */
export type ResponseSource = ({ rows: readonly (readonly Cell[])[] } | { text: string }) & { link?: Partial<Link> };

export function codeResponses(test: Test, sources: readonly ResponseSource[]): Responses {
  if (!sources.length) throw new InputError('There are no responses.');
  const parts = sources.map((source, index) => {
    const link = {
      ...source.link,
      path: source.link?.path ?? (sources.length > 1 ? `responses ${index + 1}` : 'responses'),
    };
    try {
      return readFile(test, link, ['text' in source ? textTable(source.text) : tableOf(source.rows)]);
    } catch (error) {
      throw inFile(error, link.path);
    }
  });
  return pool(test, parts);
}
