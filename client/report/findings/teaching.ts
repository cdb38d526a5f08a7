// Who lacks what, and what they are ready to learn.
import type { Cohort, Examinee, FitResult, Summary } from '../../../server/engine/analysis/result.js';
import { misconceptionFinder, type TestParts } from './student.js';

type Test = FitResult['test'];

/** For each skill, the positions of its direct prerequisites. */
export const prerequisitesOf = ({ attributes }: Test): number[][] =>
  attributes.map(({ requires }) => requires.map((name) => attributes.findIndex((other) => other.name === name)));

/** `ready`: not yet, with every prerequisite mastered. `later`: not yet, and a prerequisite comes first. */
export type Standing = 'mastered' | 'ready' | 'later' | 'unsure' | 'undetermined';

/** Undefined for someone who answered nothing. */
export function standingOn(
  { profile, verdicts }: Examinee,
  skill: number,
  prerequisites: number[][],
): Standing | undefined {
  if (profile === null) return undefined;
  const verdict = verdicts[skill];
  if (verdict === '0') return prerequisites[skill].every((k) => verdicts[k] === '1') ? 'ready' : 'later';
  return verdict === '1' ? 'mastered' : verdict === '?' ? 'unsure' : 'undetermined';
}

export const skillsAt = (student: Examinee, standing: Standing, prerequisites: number[][]): number[] =>
  prerequisites.flatMap((_, k) => (standingOn(student, k, prerequisites) === standing ? [k] : []));

/** The positions of the students at each standing on a skill. */
export type TeachingGroup = Record<Standing, number[]> & { skill: number };

/** A group for each skill, over the students at `positions`. */
export function teachingGroups(test: Test, examinees: Examinee[], positions: number[]): TeachingGroup[] {
  const prerequisites = prerequisitesOf(test);
  const groups = prerequisites.map((_, skill): TeachingGroup => ({
    skill,
    mastered: [],
    ready: [],
    later: [],
    unsure: [],
    undetermined: [],
  }));
  for (const position of positions) {
    const student = examinees[position];
    for (const group of groups) {
      const standing = standingOn(student, group.skill, prerequisites);
      if (standing) group[standing].push(position);
    }
  }
  return groups;
}

export const belongsTo = (student: Examinee, { group, occasion }: Pick<Cohort, 'group' | 'occasion'>): boolean =>
  (group === undefined || student.group === group) && (occasion === undefined || student.occasion === occasion);

export const cohortName = ({ group, occasion }: Cohort): string =>
  [group, occasion].filter((part) => part !== undefined).join(', ') || 'Everyone';

/** A cohort's own patterns and misconceptions, which the saved summary holds only for everyone together. */
export function tallies(parts: TestParts, students: Examinee[]): Pick<Summary, 'profiles' | 'misconceptions'> {
  const find = misconceptionFinder(parts);
  const patterns = new Map<string, number>();
  const misconceptions = parts.test.misconceptions.map(({ name }) => ({
    name,
    chosen: 0,
    chances: 0,
    students: 0,
    repeated: 0,
  }));
  for (const student of students) {
    if (student.profile !== null) patterns.set(student.verdicts, (patterns.get(student.verdicts) ?? 0) + 1);
    find(student).forEach(({ shown, chances, repeated }, m) => {
      const tally = misconceptions[m];
      tally.chosen += shown.length;
      tally.chances += chances;
      tally.students += +(shown.length > 0);
      tally.repeated += +repeated;
    });
  }
  const profiles = Array.from(patterns, ([verdicts, count]) => ({ verdicts, count }));
  return { profiles: profiles.sort((a, b) => b.count - a.count), misconceptions };
}
