import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Examinee } from '../../../server/engine/analysis/result.js';
import { misconceptionFinder } from '../findings/student.js';
import { belongsTo, standingOn } from '../findings/teaching.js';
import { cautionOn, IDENTITY_FIELDS, nameOf, verdictOn } from '../findings/verdicts.js';
import { Picker, Section, Table } from '../parts/layout.js';
import { useListing, type Column } from '../parts/listing.js';
import { LongTable, Stepper } from '../parts/long-table.js';
import { useRoom } from '../parts/room.js';
import { whole } from '../words.js';
import { CutNote } from './advice.js';
import { CohortPicker } from './class.js';
import { Badge, BadgeKey, Marked } from './names.js';
import { StudentPage } from './student.js';
import { MOST_SHEETS, studentPage, useReading, type Filter, type Reading } from './view.js';

const WORDY_COLUMN = 7.8;

const CAUTION: Column<Examinee> = {
  title: 'Caution',
  width: 10,
  spare: true,
  cell: (student) => <span class="flag">{cautionOn(student)}</span>,
  value: (student) => cautionOn(student) || null,
};

/** `brief` shows signs without their words. */
function columnsOf({ examinees, attributes }: Reading['result'], brief: boolean): Column<Examinee>[] {
  const has = (field: keyof Examinee): boolean => examinees.some((student) => student[field]);

  const text = (title: string, field: 'id' | 'group' | 'occasion', width: number): Column<Examinee> => ({
    title,
    width,
    spare: field !== 'occasion',
    cell: (student) => <bdi title={student[field]}>{student[field]}</bdi>,
    value: (student) => student[field],
  });
  return [
    {
      title: 'Student',
      width: has('name') ? 12 : 8,
      grow: true,
      cell: (student) => <Marked name={nameOf(student)} remark={cautionOn(student)} />,
      value: nameOf,
    },
    ...(has('name') ? [text('ID', 'id', 6.5)] : []),
    ...(has('group') ? [text('Group', 'group', 6)] : []),
    ...(has('occasion') ? [text('Occasion', 'occasion', 7)] : []),
    ...attributes.map((title, k): Column<Examinee> => ({
      title,
      width: brief ? 2.6 : WORDY_COLUMN,
      class: brief ? 'upright' : 'verdict',
      cell: (student) => student.profile !== null && <Badge verdict={verdictOn(student, k)} brief={brief} />,
      // By verdict, and within one by how likely mastery is.
      value: (student) =>
        student.profile === null ? null : '0-?1'.indexOf(verdictOn(student, k)) + (student.mastery[k] ?? 0) / 2,
    })),
    {
      title: 'Answered',
      width: 7,
      spare: true,
      class: 'number',
      cell: ({ answered }) => whole(answered),
      value: ({ answered }) => answered,
    },
    ...(examinees.some(cautionOn) ? [CAUTION] : []),
  ];
}

function testFor({ result, prerequisites }: Reading, filter?: Filter): (student: Examinee) => boolean {
  if (!filter) return () => true;
  if ('caution' in filter) return (student) => !!cautionOn(student);
  if ('pattern' in filter) return ({ profile, verdicts }) => profile !== null && verdicts === filter.pattern;
  if ('misconception' in filter) {
    const find = misconceptionFinder(result);
    return (student) => find(student)[filter.misconception].repeated;
  }
  const { skill, standing } = filter;
  return (student) =>
    standing === 'not-yet' ? verdictOn(student, skill) === '0' : standingOn(student, skill, prerequisites) === standing;
}

interface Listing {
  columns: Column<Examinee>[];
  listed: number[];
}

/** The students whom the table lists, which are also those whose sheets are printed. */
export function useStudentListing(reading: Reading): Listing {
  const { result, view } = reading;
  const brief = useRoom() < 12 + WORDY_COLUMN * result.attributes.length;
  const columns = useMemo(() => columnsOf(result, brief), [result, brief]);
  const keep = useMemo(() => {
    const cohort = result.summary.cohorts[view.cohort ?? -1] ?? {};
    const passes = testFor(reading, view.filter);
    return (student: Examinee): boolean => belongsTo(student, cohort) && passes(student);
  }, [result, view.filter, view.cohort]);
  const textOf = (student: Examinee): string => IDENTITY_FIELDS.map((field) => student[field]).join(' ');
  return { columns, listed: useListing(result.examinees, columns, view.students ?? {}, textOf, keep) };
}

const STANDINGS = {
  mastered: 'mastered',
  'not-yet': 'not yet',
  ready: 'ready to learn it',
  later: 'not ready for it',
  unsure: 'not sure',
  undetermined: 'cannot tell',
} as const;

function FilterPicker(): JSX.Element {
  const { result, view, change, prerequisites } = useReading();
  const option = (filter: Filter, label: string): [string, string] => [JSON.stringify(filter), label];
  const value = view.filter ? JSON.stringify(view.filter) : '';
  const options = [
    ['', 'Any result'] as const,
    ...(view.filter && 'pattern' in view.filter ? [option(view.filter, 'One profile')] : []),
    option({ caution: true }, 'With a caution'),
    ...result.attributes.flatMap((name, skill) =>
      (Object.keys(STANDINGS) as (keyof typeof STANDINGS)[])
        .filter((standing) => standing !== 'later' || prerequisites[skill].length)
        .map((standing) => option({ skill, standing }, `${name}: ${STANDINGS[standing]}`)),
    ),
    ...result.test.misconceptions.map(({ name }, misconception) => option({ misconception }, `Habit: ${name}`)),
  ];
  return (
    <Picker
      label="Result"
      value={value}
      options={options}
      pick={(filter) => change({ filter: filter ? (JSON.parse(filter) as Filter) : undefined })}
    />
  );
}

export function StudentsTab({ columns, listed }: Listing): JSX.Element {
  const { result, view, change } = useReading();
  const open = (student?: number): void => change(student === undefined ? { open: false } : studentPage(student));
  if (view.open)
    return (
      <>
        <Stepper noun="student" listed={listed} current={view.student!} open={open} />
        <StudentPage student={result.examinees[view.student!]} />
      </>
    );
  return (
    <>
      <CutNote />
      <LongTable
        {...{ listed, columns, open }}
        noun="student"
        rows={result.examinees}
        query={view.students ?? {}}
        ask={(students) => change({ students })}
        last={view.student}
        filters={[<FilterPicker />, <CohortPicker everyone="Everyone" />]}
      />
      <BadgeKey />
    </>
  );
}

/** The table of students, for the teacher's printed pages. */
export function Roster({ listed }: Pick<Listing, 'listed'>): JSX.Element {
  const { result } = useReading();
  const { length } = result.attributes;
  const columns = columnsOf(result, length > 5).filter(({ spare }) => !spare || length < 10);
  return (
    <Section title="Students">
      <BadgeKey />
      <Table label="Students" rows={listed.map((i) => result.examinees[i])} fields={columns} first={MOST_SHEETS} />
    </Section>
  );
}
