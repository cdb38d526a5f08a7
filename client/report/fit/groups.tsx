import type { JSX } from 'preact';
import type { AttributeSummary, Cohort } from '../../../server/engine/analysis/result.js';
import { cohortName } from '../findings/teaching.js';
import { Whisker } from '../parts/bars.js';
import { Section, Table } from '../parts/layout.js';
import { percent, series, whole } from '../words.js';
import { useReading } from './view.js';

function Share({ of: { share, interval } }: { of: AttributeSummary }): JSX.Element {
  if (share === null) return <span class="muted">cannot tell</span>;
  return (
    <>
      <strong>{percent(share)}</strong>{' '}
      <span class="muted small">{interval?.map((end) => whole(100 * end)).join('–')}</span>
      <Whisker at={share} from={interval?.[0]} to={interval?.[1]} />
    </>
  );
}

/** Groups and occasions. */
export function SideBySide(): JSX.Element | null {
  const { attributes, summary } = useReading().result;
  const { cohorts } = summary;
  if (cohorts.length < 2) return null;
  const small = cohorts.filter((cohort) => cohort.small);
  const kinds = (['group', 'occasion'] as const).filter(
    (kind) => new Set(cohorts.map((cohort) => cohort[kind])).size > 1,
  );
  // Whole occasions first, then each group's occasions together, so that its change is easy to follow.
  const rows = cohorts
    .filter((cohort) => !cohort.small)
    .sort((a, b) => (a.group ?? '').localeCompare(b.group ?? '', undefined, { numeric: true }));
  return (
    <Section
      title={`${kinds.length > 1 ? 'Groups and occasions' : kinds[0] === 'group' ? 'Groups' : 'Occasions'} side by side`}
      hint={
        rows.length > 1 &&
        'The share who have each skill, with its range. Where two ranges overlap much, the difference may be chance.'
      }
    >
      {rows.length > 1 && rows.length <= 6 && (
        <Table
          label="Mastery by group and occasion"
          rows={[...attributes.keys()]}
          fields={[
            {
              title: 'Skill',
              cell: (k) => (
                <strong>
                  <bdi>{attributes[k]}</bdi>
                </strong>
              ),
            },
            ...rows.map((cohort) => ({
              title: `${cohortName(cohort)} (${whole(cohort.students)})`,
              class: 'share',
              cell: (k: number) => <Share of={cohort.attributes[k]} />,
            })),
          ]}
        />
      )}
      {rows.length > 6 && (
        <Table
          label="Mastery by group and occasion"
          rows={rows}
          first={20}
          fields={[
            {
              title: 'Who',
              cell: (cohort) => (
                <strong>
                  <bdi>{cohortName(cohort)}</bdi>
                </strong>
              ),
            },
            { title: 'students', class: 'number', cell: ({ students }) => whole(students) },
            ...attributes.map((name, k) => ({
              title: name,
              class: 'share',
              cell: (cohort: Cohort) => <Share of={cohort.attributes[k]} />,
            })),
          ]}
        />
      )}
      {small.length > 0 && (
        <p class="muted">
          Too few students for a fair comparison:{' '}
          {series(small.map((cohort) => `${cohortName(cohort)} (${cohort.students})`))}.
        </p>
      )}
    </Section>
  );
}
