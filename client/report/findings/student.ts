// What one student's answers say, for the views and the workbook.
import type {
  Described,
  Examinee,
  FitResult,
  ItemResult,
  OptionResult,
} from '../../../server/engine/analysis/result.js';
import { skillsOf } from '../words.js';
import { verdictOn, type Verdict } from './verdicts.js';

export type TestParts = Pick<FitResult, 'test' | 'items'>;

export interface Answer {
  item: ItemResult;
  /** None for a blank. */
  option?: OptionResult;
  /** 1 for the key and 0 otherwise; on a scale, the category's rank from 0. */
  points: number;
  most: number;
}

export interface Score {
  points: number;
  most: number;
  /** Some of its items are on a scale of three or more, so points are not right answers. */
  graded: boolean;
}

export interface SkillFinding {
  verdict: Verdict;
  /** On the items that need the skill. */
  subscore: Score;
  /** The subscore points the other way. It is `explained` when the items missed need skills that the student lacks. */
  conflict?: 'contradicts' | 'explained';
  /** Answers that take the skill, and answers that fall short of it, the most telling first. */
  showing: Answer[];
  lacking: Answer[];
}

export interface MisconceptionFinding {
  misconception: Described;
  /** The items on which it was chosen, and how many answered items offered it. */
  shown: string[];
  chances: number;
  /** At least twice, and on half of the chances or more. */
  repeated: boolean;
}

const optionChosen = (item: ItemResult, answers: string, position: number): OptionResult | undefined =>
  item.options[answers.charCodeAt(position) - 'a'.charCodeAt(0)];

/** Every item that the student was given. */
export function answersOf({ items }: TestParts, { answers }: Examinee): Answer[] {
  const given: Answer[] = [];
  items.forEach((item, position) => {
    if (answers[position] === '_') return;
    const option = optionChosen(item, answers, position);
    const scored = item.kind === 'scored';
    const points = !option ? 0 : scored ? item.options.indexOf(option) : +option.key;
    given.push({ item, option, points, most: scored ? item.options.length - 1 : 1 });
  });
  return given;
}

/** A blank says nothing, unless the test counts it as wrong. */
export const counting = ({ test }: TestParts, answers: Answer[]): Answer[] =>
  test.blanks === 'wrong' ? answers : answers.filter(({ option }) => option);

export function scoreOf(answers: Answer[]): Score {
  const score = { points: 0, most: 0, graded: false };
  for (const { points, most } of answers) {
    score.points += points;
    score.most += most;
    score.graded ||= most > 1;
  }
  return score;
}

export const needing = (answers: Answer[], skill: number): Answer[] =>
  answers.filter(({ item }) => item.needs[skill] === '1');

/** A wrong option that is coded with the skills of those who choose it. */
export const isCodedDistractor = ({ item, option }: Answer): boolean =>
  item.kind === 'choice' && !!option && !option.key && option.vector.includes('1');

/** `answers` are those that need the skill. */
export function conflictOn(student: Examinee, skill: number, answers: Answer[]): SkillFinding['conflict'] {
  const verdict = verdictOn(student, skill);
  const { points, most } = scoreOf(answers);
  if (verdict === '0') return most > 1 && 2 * points > most ? 'contradicts' : undefined;
  if (verdict !== '1' || 2 * points >= most) return undefined;
  const withinReach = ({ item }: Answer): boolean => skillsOf(item.needs).every((k) => verdictOn(student, k) === '1');
  const fair = scoreOf(answers.filter(withinReach));
  return 2 * fair.points < fair.most ? 'contradicts' : 'explained';
}

export function skillFinding(student: Examinee, skill: number, counted: Answer[]): SkillFinding {
  const answers = needing(counted, skill);
  const shows = (answer: Answer): boolean =>
    isCodedDistractor(answer) ? answer.option!.vector[skill] === '1' : 2 * answer.points > answer.most;
  // The fewer skills a coded distractor lacks, the more it says about this one. Other answers keep their order.
  const doubt = (answer: Answer): number =>
    isCodedDistractor(answer)
      ? skillsOf(answer.item.needs).length - skillsOf(answer.option!.vector).length
      : student.verdicts.length;
  return {
    verdict: verdictOn(student, skill),
    subscore: scoreOf(answers),
    conflict: conflictOn(student, skill, answers),
    showing: counted.filter(
      (answer) => (isCodedDistractor(answer) || answer.item.needs[skill] === '1') && shows(answer),
    ),
    lacking: answers
      .filter((answer) => !shows(answer) && 2 * answer.points < answer.most)
      .sort((a, b) => doubt(a) - doubt(b)),
  };
}

/** Gives, for any student, a finding on each of the test's misconceptions. */
export function misconceptionFinder({ test, items }: TestParts): (student: Examinee) => MisconceptionFinding[] {
  const offers = test.misconceptions.map(({ name }) =>
    items.flatMap(({ options }, position) => (options.some(({ shows }) => shows.includes(name)) ? [position] : [])),
  );
  return ({ answers }) =>
    test.misconceptions.map((misconception, m) => {
      const shown: string[] = [];
      let chances = 0;
      for (const position of offers[m]) {
        const option = optionChosen(items[position], answers, position);
        if (option) chances++;
        if (option?.shows.includes(misconception.name)) shown.push(items[position].id);
      }
      return { misconception, shown, chances, repeated: shown.length > 1 && 2 * shown.length >= chances };
    });
}

export const scoreText = ({ points, most, graded }: Score): string =>
  `${points} of ${most} ${graded ? 'points' : 'right'}`;
