// Where a file gives a question's text beside its number.
import { groupBy } from '../../lists.js';
import { filled, mostly, nameOf, type Job } from '../job.js';
import { freeColumns, type Columns, type Head, type Question } from './layout.js';
import { undecided } from '../refusal.js';
import { gist, shown, tidy } from '../spelling.js';
import { isAspect, ITEM_TEXT_HEADER, squashed } from '../vocabulary.js';

const LEADING_NUMBER = /^[\p{L}#_ ]{0,10}\d+(?:Q\d+)?(?: ?[-:.)]| |$) */u;

/** R and SPSS write dots or underscores for spaces. */
const spaced = (header: string): string => (header.includes(' ') ? header : header.replace(/[._]+/g, ' '));

/** Moodle lists a question's options under its text, after a colon. */
export const withoutOptions = (text: string): string => text.split('\n: ')[0];

/** Several words, or a few characters of a script that has no spaces. */
const isPhrase = ({ isAnswer }: Job, text: string): boolean =>
  /\S\s+\S|\p{Lo}{4}/u.test(text) && /[\p{L}\p{Sm}]/u.test(text) && !isAspect(text) && !isAnswer(text);

/** Unlike topics or words such as "Student Response(s)" or "Quiz item 3", questions' texts differ from each other. */
function areWordings(job: Job, questions: readonly Question[], textOf: (question: Question) => string): boolean {
  const phrases = questions
    .filter((question) => isPhrase(job, textOf(question)))
    .map((question) => textOf(question).replace(new RegExp(` ${question.number}$`), ''));
  return 2 * new Set(phrases).size > phrases.length;
}

/** Gives the questions their wording: from their headers, else from the first of `rows` that has it by column. */
export function worded(job: Job, questions: Question[], rows: Head): Question[] {
  const answers = questions.filter(({ key }) => !key);
  const source = [
    ({ header }: Question): string => spaced(tidy(header)).replace(LEADING_NUMBER, ''),
    ...rows.map((row) => (question: Question) => row[question.column] ?? ''),
  ].find((textOf, index) => areWordings(job, answers, textOf) && (index === 0 || mostly(answers, textOf)));
  return questions.map((question) =>
    source && !question.key && isPhrase(job, source(question)) ? { ...question, wording: source(question) } : question,
  );
}

/** The column that gives the text of the question which the column `item` names. */
export function wordingColumn(job: Job, columns: Columns, item: number): number | undefined {
  const texts = freeColumns(columns).filter(
    (column) =>
      column !== item &&
      ITEM_TEXT_HEADER.test(squashed(columns.headers[column])) &&
      filled(job, columns.sample(column)).some((text) => isPhrase(job, text)),
  );
  // A title is shorter than the text.
  const length = (column: number): number => columns.sample(column).join('').length;
  return texts.sort((a, b) => length(b) - length(a))[0];
}

/** Where a platform shuffles, a row's number is only the place at which that student met the question. */
export function refuseShuffled({ headers, line }: Columns, rows: Head, item: number, text: number): void {
  const pairs = rows.filter((row) => row[item] && row[text]).map((row) => [row[item], gist(withoutOptions(row[text]))]);
  const torn = (side: number): string[][][] =>
    [...groupBy(pairs, (pair) => pair[side]).values()].filter((same) =>
      same.some((pair) => pair[1 - side] !== same[0][1 - side]),
    );
  if (!torn(0).length || !torn(1).length) return;
  throw undecided(
    {
      line,
      column: item + 1,
      message: `${shown(torn(0)[0][0][0])} in ${shown(headers[item])} is not the same question for every student, and not every question in ${shown(headers[text])} is a stem of the test. Give each item its stem as the file words it.`,
    },
    [{ description: `${shown(headers[item])} names the item all the same`, clauses: { items: nameOf(headers, item) } }],
  );
}
