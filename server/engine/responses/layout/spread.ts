// A column for each option, as survey tools can write a choice: `Q1_A`, `Q1_B`…, or a question over its options.
import { filled, mostly, type Job } from '../job.js';
import { bodyOf, recut, type Head } from './layout.js';
import { isBlank, type Table } from '../table.js';
import { TICKED, UNTICKED } from '../vocabulary.js';

/** One question's columns, which stand side by side from `first`. */
interface Spread {
  question: string;
  first: number;
  options: string[];
}

const QUESTION_THEN_OPTION = /^(.*\S)(?:[_. ](\w\w?)| - (.+)| ?\[(.+)\]| \(choice=(.+)\))$/s;

/** `partsOf` gives the question and the option that a column stands for, if it does. */
function spreadsOf(job: Job, width: number, partsOf: (column: number) => (string | undefined)[]): Spread[] {
  const spreads: Spread[] = [];
  for (let column = 0; column < width; column++) {
    const [question, option] = partsOf(column);
    if (!question || !option || !job.isAnswer(option) || !job.refer(question)) continue;
    const last = spreads.at(-1);
    if (last?.question === question && last.first + last.options.length === column) last.options.push(option);
    else spreads.push({ question, first: column, options: [option] });
  }
  return spreads.filter(({ options }) => options.length > 1 && new Set(options).size === options.length);
}

/** Reads a row's answer, if the cells are ticks or their column's own option, and mostly one at a time. */
function answerReader(job: Job, { first, options }: Spread, body: Head): ((row: string[]) => string) | undefined {
  const cellsOf = (row: string[]): string[] => options.map((_, at) => filled(job, [row[first + at]])[0]?.trim() ?? '');
  const echoes = body.every((row) => cellsOf(row).every((cell, at) => !cell || cell === options[at]));
  const isTick = (cell: string, at: number): boolean =>
    TICKED.test(cell.toLowerCase()) || /^x$/i.test(cell) || +cell === at + 1;
  // Anything else is passed on, to be named with its place.
  const marksOf = (row: string[]): string[] =>
    cellsOf(row).flatMap((cell, at) =>
      !cell || (!echoes && UNTICKED.test(cell)) ? [] : !echoes && isTick(cell, at) ? options[at] : cell,
    );
  const marks = body.map(marksOf);
  return mostly(marks, ({ length }) => length < 2) && marks.flat().every((mark) => options.includes(mark))
    ? (row) => marksOf(row).join('; ')
    : undefined;
}

/** The table with each such question's answers in its first column, if the header at `index` has any. */
export function gatheredTable(job: Job, table: Table, head: Head, index: number): Table | undefined {
  const [header, below = []] = [head[index], head[index + 1]].map((row) => row?.map((cell) => cell.trim()));
  const headers = new Set(header);
  // Ticks could not be told from scores.
  const choices = job.test.items.some(({ kind }) => kind === 'choice');
  const named = spreadsOf(job, choices ? header.length : 0, (column) => {
    const [name, option] = QUESTION_THEN_OPTION.exec(header[column])?.slice(1).filter(Boolean) ?? [];
    const [item] = job.refer(header[column])?.items ?? [];
    // Q1_a may be an item itself, or only a dummy beside the column Q1.
    return !name || (item && item !== job.refer(name)?.items[0]) || headers.has(name) ? [] : [name, option];
  });
  let question = '';
  const spanned = spreadsOf(job, header.length, (column) => [(question = header[column] || question), below[column]]);
  // A row of options has no id in it.
  const twoRows = !named.length && (isBlank(below[0]) || spanned[0]?.first === 0);
  const start = index + (twoRows ? 2 : 1);
  const body = bodyOf(head, start);
  const spreads = (twoRows ? spanned : named).flatMap((spread) => {
    const read = answerReader(job, spread, body);
    return read ? [{ ...spread, read }] : [];
  });
  if (!spreads.length) return undefined;
  return recut(table, (row, line) => {
    if (line <= index || row.length < header.length) return row;
    if (line > index + 1 && line <= start) return [''];
    const cells = [...row];
    for (const { question: name, first, options, read } of spreads)
      cells.fill('', first, first + options.length)[first] = line > start ? read(row) : name;
    return cells;
  });
}
