import type { ComponentChild, JSX } from 'preact';
import type { Standing, TeachingGroup } from '../findings/teaching.js';
import { nameOf } from '../findings/verdicts.js';
import { Section } from '../parts/layout.js';
import { whole } from '../words.js';
import type { Portrait } from './cohort.js';
import { SkillNames, Titled } from './names.js';
import { studentPage, useReading, type Filter } from './view.js';

/** Students by name, each leading to their page. Past `most`, the rest are a click away. */
export function Names({
  portrait,
  of: students,
  most,
  filter,
}: {
  portrait: Portrait;
  of: number[];
  most: number;
  filter: Filter;
}): JSX.Element {
  const { result, change } = useReading();
  const shown = students.length > most + 1 ? students.slice(0, most) : students;
  return (
    <span class="names">
      {shown.map((position) => (
        <button onClick={() => change({ ...portrait.listing(filter), ...studentPage(position) })}>
          <bdi>{nameOf(result.examinees[position])}</bdi>
        </button>
      ))}
      {shown !== students && (
        <button class="link" onClick={() => change(portrait.listing(filter))}>
          and {whole(students.length - most)} more
        </button>
      )}
    </span>
  );
}

function Group({ portrait, group }: { portrait: Portrait; group: TeachingGroup }): JSX.Element {
  const { result, prerequisites } = useReading();
  const { skill } = group;
  const { ready, notYet, unsure } = portrait.attributes[skill];
  // A class is named in full. Of a district, a few names are enough to lead to the list.
  const most = portrait.students > 100 ? 6 : 100;
  const line = (standing: Standing, count: number, label: ComponentChild): ComponentChild =>
    count > 0 && (
      <div class={standing}>
        <dt>
          {label} <span class="muted">({whole(count)})</span>
        </dt>
        <dd>
          <Names portrait={portrait} of={group[standing]} most={most} filter={{ skill, standing }} />
        </dd>
      </div>
    );
  return (
    <div class="card">
      <h3>
        <Titled of={result.test.attributes[skill]} />
      </h3>
      <dl>
        {line('ready', ready, 'Ready to learn it')}
        {line(
          'later',
          notYet - ready,
          <>
            After <SkillNames of={prerequisites[skill]} />
          </>,
        )}
        {line('unsure', unsure, 'Check first')}
      </dl>
    </div>
  );
}

export function TeachingGroups({ portrait }: { portrait: Portrait }): JSX.Element | null {
  const { attributes } = portrait;
  const groups = portrait.groups
    .filter(({ skill }) => attributes[skill].notYet + attributes[skill].unsure)
    .sort((a, b) => attributes[b.skill].ready - attributes[a.skill].ready);
  return groups.length ? (
    <Section
      title="Teaching groups"
      hint="Who has yet to learn each skill. A student is ready for a skill once they have mastered those that it builds on."
    >
      <div class="cards">
        {groups.map((group) => (
          <Group portrait={portrait} group={group} />
        ))}
      </div>
    </Section>
  ) : null;
}
