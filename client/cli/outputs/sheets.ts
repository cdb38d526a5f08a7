// What the workbook holds, a table a sheet.
import type { Examinee, LazyResult } from '../../../server/engine/analysis/result.js';
import { briefConcerns } from '../../report/findings/item.js';
import { methodParagraph } from '../../report/findings/method.js';
import { remarkOn, subjectOf } from '../../report/findings/parameter.js';
import {
  answersOf,
  conflictOn,
  counting,
  misconceptionFinder,
  needing,
  scoreOf,
} from '../../report/findings/student.js';
import { cohortName, prerequisitesOf, skillsAt } from '../../report/findings/teaching.js';
import { skillsOf } from '../../report/words.js';
import type { Cell } from './csv.js';
import { rounded, studentColumns } from './students.js';

export interface Table {
  name: string;
  headers: string[];
  rows: Pick<Cell[][], 'length' | 'at'>;
}

const namesOf = ({ attributes }: LazyResult, skills: number[]): string => skills.map((k) => attributes[k]).join(', ');

/** The sheets with a row a student, which is made when it is asked for. */
export function studentSheets(result: LazyResult): Table[] {
  const { attributes, test, examinees } = result;
  const columns = studentColumns(result);
  const prerequisites = prerequisitesOf(test);
  const findMisconceptions = misconceptionFinder(result);
  const headers = [
    ...columns.identity,
    'ready to learn',
    'subscore contradicts',
    ...attributes.flatMap((name) => [`${name} score`, `${name} out of`]),
    ...test.misconceptions.flatMap(({ name }) => [`${name} chosen`, `${name} chances`]),
  ];
  function evidence(student: Examinee): Cell[] {
    const counted = counting(result, answersOf(result, student));
    const bySkill = attributes.map((_, k) => needing(counted, k));
    const contradicted = [...bySkill.keys()].filter((k) => conflictOn(student, k, bySkill[k]) === 'contradicts');
    return [
      ...columns.identity.map((field) => student[field]),
      namesOf(result, skillsAt(student, 'ready', prerequisites)),
      namesOf(result, contradicted),
      ...bySkill.map(scoreOf).flatMap(({ points, most }) => [points, most]),
      ...findMisconceptions(student).flatMap(({ shown, chances }) => [shown.length, chances]),
    ];
  }
  const rowsOf = (row: (student: Examinee) => Cell[]): Table['rows'] => ({
    length: examinees.length,
    at: (index) => row(examinees.at(index)!),
  });
  return [
    { name: 'Students', headers: columns.headers, rows: rowsOf((student) => columns.row(student)) },
    { name: 'Evidence', headers, rows: rowsOf(evidence) },
  ];
}

function skills({ summary, attributes }: LazyResult): Table {
  const isWhole = (cohort: (typeof summary.cohorts)[number]): boolean =>
    cohort.group === undefined && cohort.occasion === summary.occasion;
  return {
    name: 'Skills',
    headers: [
      'who',
      'skill',
      'mastered',
      'not sure',
      'cannot tell',
      'not yet',
      'ready to learn',
      'share',
      '95% from',
      '95% to',
    ],
    rows: [summary, ...summary.cohorts.filter((cohort) => !isWhole(cohort))].flatMap((cohort) =>
      cohort.attributes.map(({ mastered, unsure, undetermined, notYet, ready, share, interval }, k) => [
        ...[cohortName(cohort), attributes[k], mastered, unsure, undetermined, notYet, ready],
        ...[share, interval?.[0], interval?.[1]].map(rounded),
      ]),
    ),
  };
}

const misconceptions = ({ summary, test }: LazyResult): Table => ({
  name: 'Misconceptions',
  headers: ['misconception', 'description', 'students with the habit', 'at least once', 'chosen', 'chances'],
  rows: summary.misconceptions.map(({ name, repeated, students, chosen, chances }, m) => [
    name,
    test.misconceptions[m].text,
    repeated,
    students,
    chosen,
    chances,
  ]),
});

const items = (result: LazyResult): Table => ({
  name: 'Items',
  headers: ['item', 'text', 'needs', 'answered', 'blank', 'difficulty', 'discrimination', 'RMSD', 'to look at'],
  rows: result.items.map((item) => [
    ...[item.id, item.text, namesOf(result, skillsOf(item.needs)), item.answered, item.blanks],
    ...[item.difficulty, item.discrimination, item.rmsd].map(rounded),
    briefConcerns(item),
  ]),
});

const options = (result: LazyResult): Table => ({
  name: 'Options',
  headers: ['item', 'option', 'text', 'key', 'coded as having', 'shows', 'chosen by', 'share'],
  rows: result.items.flatMap(({ id, options, answered }) =>
    options.map(({ label, text, key, vector, shows, count }) => [
      ...[id, label, text, key ? 'key' : null, namesOf(result, skillsOf(vector)), shows.join(', ')],
      ...[count, answered ? rounded(count / answered) : null],
    ]),
  ),
});

const latentGroups = ({ items }: LazyResult): Table => ({
  name: 'Latent groups',
  headers: ['item', 'students with', 'how many', 'option', 'share seen', 'share expected'],
  rows: items.flatMap(({ id, options, groups }) =>
    groups.flatMap(({ label, students, observed, expected }) =>
      options.map((option, h) => [id, label, students, option.label, rounded(observed?.[h]), rounded(expected?.[h])]),
    ),
  ),
});

const parameters = ({ parameters, sampling }: LazyResult): Table => ({
  name: 'Parameters',
  headers: [
    'parameter',
    'of',
    'note',
    ...(sampling ? ['mean', 'SD', '2.5%', '97.5%', 'R-hat', 'bulk ESS', 'tail ESS'] : ['estimate', 'SE']),
  ],
  rows: parameters.map((parameter) => {
    const { name, estimate, se, interval, rhat, ess, essTail } = parameter;
    const figures = [estimate, se, ...(sampling ? [interval?.[0], interval?.[1], rhat, ess, essTail] : [])];
    return [name, subjectOf(parameter), remarkOn(parameter), ...figures.map(rounded)];
  }),
});

const method = (result: LazyResult): Table => ({
  name: 'Method',
  headers: ['what', 'detail'],
  rows: [
    ['method', methodParagraph(result)],
    ['test', result.inputs.test.path],
    ...result.inputs.responses.map(({ path }) => ['responses', path]),
    ...result.warnings.map((warning) => ['note', warning]),
  ],
});

export const classSheets = (result: LazyResult): Table[] =>
  [skills, misconceptions, items, options, latentGroups, parameters, method].map((sheet) => sheet(result));
