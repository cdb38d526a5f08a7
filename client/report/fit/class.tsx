import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { cohortName } from '../findings/teaching.js';
import { VERDICT_WORDS, verdictOn } from '../findings/verdicts.js';
import { Bar } from '../parts/bars.js';
import { Picker, Section, Table } from '../parts/layout.js';
import { PaperContext } from '../parts/paper.js';
import { useRoom } from '../parts/room.js';
import { percent, whole } from '../words.js';
import { Cautions, NextSteps } from './advice.js';
import { usePortrait, type Portrait } from './cohort.js';
import { SideBySide } from './groups.js';
import { Badge, BadgeKey, Titled, TONES } from './names.js';
import { TeachingGroups } from './teaching.js';
import { useReading, type Filter } from './view.js';

type Props = { portrait: Portrait };

/** A number of students, which leads to their names. */
function Count({
  portrait,
  of: count,
  filter,
  label,
}: Props & { of: number; filter: Filter; label: string }): JSX.Element {
  const { change } = useReading();
  return count ? (
    <button class="link" aria-label={`${whole(count)} ${label}`} onClick={() => change(portrait.listing(filter))}>
      {whole(count)}
    </button>
  ) : (
    <span class="muted">0</span>
  );
}

const SEGMENTS = [
  ['1', 'mastered', 'mastered'],
  ['?', 'unsure', 'unsure'],
  ['-', 'undetermined', 'undetermined'],
  ['0', 'notYet', 'not-yet'],
] as const;

function Skills({ portrait }: Props): JSX.Element {
  const { attributes } = useReading().result.test;
  const summaries = portrait.attributes;
  const segments = SEGMENTS.filter(
    ([verdict, count]) => verdict !== '-' || summaries.some((summary) => summary[count]),
  );
  return (
    <Section
      title="Skills"
      hint="How many students have each skill. The estimate counts “not sure” in part. Under it is its margin: the range likely (95%) to hold the share among students like these."
    >
      <Table
        label="Skills"
        rows={[...attributes.keys()]}
        fields={[
          { title: 'Skill', class: 'subject', cell: (k) => <Titled of={attributes[k]} /> },
          {
            title: <span class="visually-hidden">Shares</span>,
            class: 'plot',
            cell: (k) => (
              <span class="stack" aria-hidden="true">
                {segments.map(
                  ([verdict, count]) =>
                    summaries[k][count] > 0 && (
                      <span class={TONES[verdict]} style={{ flexGrow: summaries[k][count] }} />
                    ),
                )}
              </span>
            ),
          },
          ...segments.map(([verdict, count, standing]) => ({
            title: (
              <span class="keyed">
                <span class={`key ${TONES[verdict]}`} />
                {VERDICT_WORDS[verdict]}
              </span>
            ),
            class: 'number',
            cell: (skill: number) => (
              <Count
                portrait={portrait}
                of={summaries[skill][count]}
                filter={{ skill, standing }}
                label={`${VERDICT_WORDS[verdict]}: ${attributes[skill].name}`}
              />
            ),
          })),
          summaries.some(({ share }) => share !== null) && {
            title: 'estimate',
            class: 'number',
            cell: (k) => (
              <>
                <strong>{percent(summaries[k].share)}</strong>
                <span class="gloss">{summaries[k].interval?.map((end) => percent(end)).join(' to ')}</span>
              </>
            ),
          },
        ]}
      />
    </Section>
  );
}

function Misconceptions({ portrait }: Props): JSX.Element | null {
  const { misconceptions } = useReading().result.test;
  const rows = portrait.misconceptions
    .map((tally, position) => ({ ...tally, position }))
    .filter(({ chances }) => chances)
    .sort((a, b) => b.repeated - a.repeated || b.chosen / b.chances - a.chosen / a.chances);
  if (!rows.length) return null;
  return (
    <Section
      title="Misconceptions"
      hint="One such answer may be a slip. It is a habit when a student chose it at least twice, and on half or more of their chances."
    >
      <Table
        label="Misconceptions"
        rows={rows}
        first={10}
        fields={[
          {
            title: 'Misconception',
            class: 'subject',
            cell: ({ position }) => <Titled of={misconceptions[position]} />,
          },
          {
            title: <span class="visually-hidden">Share with the habit</span>,
            class: 'plot',
            cell: ({ repeated }) => <Bar share={repeated / portrait.students} tone="not-yet" />,
          },
          {
            title: 'students with the habit',
            class: 'number',
            cell: ({ repeated, position, name }) => (
              <Count
                portrait={portrait}
                of={repeated}
                filter={{ misconception: position }}
                label={`with the habit: ${name}`}
              />
            ),
          },
          { title: 'at least once', class: 'number', cell: ({ students }) => whole(students) },
          {
            title: 'chosen',
            class: 'number',
            cell: ({ chosen, chances }) => `${whole(chosen)} of ${whole(chances)} chances`,
          },
        ]}
      />
    </Section>
  );
}

function Profiles({ portrait }: Props): JSX.Element {
  const { attributes } = useReading().result;
  const room = useRoom();
  const brief = attributes.length > (useContext(PaperContext) ? 5 : room / 8 - 1);
  return (
    <Section
      title="Common profiles"
      hint="Students in one row have the same result on every skill, and can work together."
    >
      <Table
        label="Common profiles"
        rows={portrait.profiles.slice(0, 10)}
        fields={[
          {
            title: 'Students',
            class: 'tally',
            cell: ({ count, verdicts }) => (
              <>
                <Count portrait={portrait} of={count} filter={{ pattern: verdicts }} label="with this profile" />{' '}
                <span class="muted">({percent(count / portrait.students)})</span>
              </>
            ),
          },
          ...attributes.map((name, k) => ({
            title: name,
            class: brief ? 'upright' : 'verdict',
            cell: (profile: { verdicts: string }) => <Badge verdict={verdictOn(profile, k)} brief={brief} />,
          })),
        ]}
      />
      {brief && <BadgeKey />}
    </Section>
  );
}

export function CohortPicker({ everyone }: { everyone?: string }): JSX.Element | null {
  const { result, view, change } = useReading();
  const { summary } = result;
  if (!summary.cohorts.length) return null;
  const options = summary.cohorts.map((cohort, position) => [String(position), cohortName(cohort)] as const);
  // The last occasion is both the summary and a cohort: it is offered once.
  const same = everyone ? undefined : options.find(([, name]) => name === cohortName(summary));
  const value = view.cohort === undefined || view.cohort < 0 ? (same?.[0] ?? '-1') : String(view.cohort);
  return (
    <Picker
      label="Group or occasion"
      value={value}
      options={same ? options : [['-1', everyone ?? cohortName(summary)], ...options]}
      pick={(cohort) => change({ cohort: +cohort })}
    />
  );
}

export function ClassPage(): JSX.Element {
  const { summary } = useReading().result;
  const portrait = usePortrait();
  return (
    <>
      {summary.cohorts.length > 0 && (
        <div class="filters">
          <span class="muted">Showing</span>
          <CohortPicker />
        </div>
      )}
      <Cautions portrait={portrait} />
      <NextSteps portrait={portrait} />
      <Skills portrait={portrait} />
      <TeachingGroups portrait={portrait} />
      <Misconceptions portrait={portrait} />
      <SideBySide />
      <Profiles portrait={portrait} />
    </>
  );
}
