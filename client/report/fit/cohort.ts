// The part of the class that the Class page is about.
import { useMemo } from 'preact/hooks';
import type { AttributeSummary, Summary } from '../../../server/engine/analysis/result.js';
import { belongsTo, tallies, teachingGroups, type TeachingGroup } from '../findings/teaching.js';
import { cautionOn } from '../findings/verdicts.js';
import { useReading, type Filter, type Reading, type View } from './view.js';

export interface Portrait extends Pick<Summary, 'students' | 'attributes' | 'profiles' | 'misconceptions'> {
  groups: TeachingGroup[];
  /** Positions of the students whose results deserve a second look. */
  doubtful: number[];
  /** The view that lists these students. */
  listing: (filter: Filter) => Partial<View>;
}

/** A group too small for an estimate still has its students to teach. */
const countsOf = ({ mastered, ready, later, unsure, undetermined }: TeachingGroup): AttributeSummary => ({
  mastered: mastered.length,
  notYet: ready.length + later.length,
  unsure: unsure.length,
  undetermined: undetermined.length,
  ready: ready.length,
  share: null,
  interval: null,
});

/** The positions of the students in the chosen cohort. */
export function membersOf({ result: { summary, examinees }, view }: Reading): number[] {
  const cohort = summary.cohorts[view.cohort ?? -1] ?? summary;
  return [...examinees.keys()].filter((i) => belongsTo(examinees[i], cohort));
}

export function usePortrait(): Portrait {
  const reading = useReading();
  const { result, view } = reading;
  return useMemo(() => {
    const { summary, examinees, test } = result;
    const cohort = summary.cohorts[view.cohort ?? -1] ?? summary;
    const members = membersOf(reading);
    const groups = teachingGroups(test, examinees, members);
    // With occasions, the summary is that of the last, and its students are listed as that cohort's.
    const position = summary.cohorts.findIndex(
      ({ group, occasion }) => group === cohort.group && occasion === cohort.occasion,
    );
    const { profiles, misconceptions } =
      cohort === summary
        ? summary
        : tallies(
            result,
            members.map((i) => examinees[i]),
          );
    return {
      students: cohort.students,
      attributes: cohort.small ? groups.map(countsOf) : cohort.attributes,
      profiles,
      misconceptions,
      groups,
      doubtful: members.filter((i) => cautionOn(examinees[i])),
      listing: (filter) => ({
        tab: 'students',
        open: false,
        filter,
        cohort: position,
        students: {},
        student: undefined,
      }),
    };
  }, [result, view.cohort]);
}
